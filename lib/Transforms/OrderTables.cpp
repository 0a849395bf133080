//===- OrderTables.cpp - Constant columns in the order they are read ------===//

#include "Codelets/Lanes.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "FFT/Transforms/Passes.h"

namespace mlir::fft {
#define GEN_PASS_DEF_ORDERTABLES
#include "FFT/Transforms/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;
using fftc::AxisKind;

namespace {

/// Lists the places that a load reads, from the innermost axis outwards.
struct Walk {
  /// Repeats all so far for each of `offsets`, and returns the stride of that.
  int64_t repeat(ArrayRef<int64_t> offsets) {
    size_t stride = places.size();
    std::vector<int64_t> inner = std::exchange(places, {});
    places.reserve(stride * offsets.size());
    for (int64_t offset : offsets)
      for (int64_t place : inner)
        places.push_back(place + offset);
    return static_cast<int64_t>(stride);
  }

  std::vector<int64_t> places;
};

} // namespace

static bool runsTogether(Value axis) {
  AxisKind kind = getAxis(axis)->kind;
  return kind == AxisKind::Lane || kind == AxisKind::Thread;
}

/// Returns the scalars at `places`, in blocks as `type` has them.
static DenseElementsAttr pick(TableOp table, BufferType type,
                              ArrayRef<int64_t> places) {
  auto source = cast<DenseElementsAttr>(table.getValue());
  int64_t bytes = getScalarBytes(type.getScalarType());
  int64_t parts = type.isComplex() ? 2 : 1;
  std::vector<char> data;
  data.reserve(places.size() * parts * bytes);
  for (; !places.empty(); places = places.drop_front(type.getBlock()))
    for (int64_t part = 0; part < parts; ++part)
      for (int64_t place : places.take_front(type.getBlock()))
        llvm::append_range(data, source.getRawData().slice(
                                     (place * parts + part) * bytes, bytes));
  return DenseElementsAttr::getFromRawBuffer(
      source.getType().clone(type.getSize() * parts), data);
}

static void orderTable(LoadOp load, TableOp table) {
  StageOp codelet = load.getParentOp();
  LaneAxes lanes(codelet);
  IndexAttr index = load.getIndex();
  SmallVector<fftc::AxisStep> steps(index.getSteps().size());
  Walk walk{{index.getOffset()}};
  auto walkAxes = [&](bool together) {
    for (size_t i : llvm::reverse(llvm::seq(steps.size()))) {
      Value axis = load.getAxes()[i];
      if (runsTogether(axis) != together)
        continue;
      auto [kind, extent] = *getAxis(axis);
      auto offsets = llvm::map_to_vector(llvm::seq(extent), [&](int64_t point) {
        return index.getSteps()[i].at(point, extent);
      });
      if (kind == AxisKind::Lane)
        offsets.resize(llvm::PowerOf2Ceil(extent));
      steps[i] = {walk.repeat(offsets)};
    }
  };
  walkAxes(/*together=*/true);
  int64_t row = walk.repeat(fftc::enumerateOffsets(index.getTile()));
  walkAxes(/*together=*/false);

  auto old = cast<BufferType>(table.getType());
  bool isWhole = lanes.count > 1 && row == lanes.getWidth();
  auto type = BufferType::get(
      load.getContext(), std::ssize(walk.places), old.getElementType(),
      isWhole && old.isComplex() && !codelet.getInterleaved() ? row : 1);
  OpBuilder builder(table);
  load.getBufferMutable().assign(
      TableOp::create(builder, table.getLoc(), type,
                      cast<ElementsAttr>(pick(table, type, walk.places))));
  load.setIndexAttr(builder.getAttr<IndexAttr>(
      steps, 0, fftc::TileStep{index.getTileSize(), row}));
  load.setWholeLanes(isWhole);
  if (table.use_empty())
    table.erase();
}

static bool canOrder(LoadOp load, TableOp table) {
  auto type = dyn_cast<BufferType>(table.getType());
  auto value = dyn_cast<DenseElementsAttr>(table.getValue());
  return type && type.getBlock() == 1 && value && !value.isSplat() &&
         !load.getPlaces() && load.getGuards().empty() &&
         load.getPairDistance() == 0 && llvm::all_of(load.getAxes(), getAxis) &&
         llvm::any_of(load.getAxes(), runsTogether);
}

namespace {
struct OrderTablesPass : fft::impl::OrderTablesBase<OrderTablesPass> {
  void runOnOperation() override {
    SmallVector<LoadOp> loads;
    getOperation().walk([&](LoadOp load) { loads.push_back(load); });
    for (LoadOp load : loads)
      if (auto table = load.getBuffer().getDefiningOp<TableOp>();
          table && canOrder(load, table))
        orderTable(load, table);
  }
};
} // namespace
