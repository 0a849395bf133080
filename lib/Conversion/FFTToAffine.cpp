//===- FFTToAffine.cpp - Lower stages to affine loops ---------------------===//

#include "FFT/Conversion/Passes.h"
#include "FFT/Dialect/FFTOps.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "FFT/Dialect/Sharing.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::fft {
#define GEN_PASS_DEF_CONVERTFFTTOAFFINE
#include "FFT/Conversion/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;
using affine::AffineForOp;
using fftc::AxisKind;

namespace {

/// Builds the loops from the outside in, so that an access knows which of its
/// axes are loops and which are constants of an unrolled copy.
class LoopBuilder {
public:
  explicit LoopBuilder(ModuleOp module)
      : builder(module.getLoc(), module.getContext()), symbols(module) {}

  /// Replaces an operation of the fft dialect, and all that it holds.
  LogicalResult replace(Operation *op);

private:
  LogicalResult lower(Operation *op);
  LogicalResult lower(Block &block);
  LogicalResult lowerStage(StageOp stage);
  LogicalResult lowerAxes(StageOp stage, size_t first);
  LogicalResult lowerBatch(BatchOp batch);
  LogicalResult lowerInto(AffineForOp loop, Value axis,
                          function_ref<LogicalResult()> lowerBody);
  Value lowerTable(TableOp table);
  Value lowerBorrow(BorrowOp borrow);
  Value lowerOffset(ValueRange axes, IndexAttr index, Value shift = nullptr);
  Value lowerRead(ReadOp read);
  Value lowerUnmaskedRead(ReadOp read);
  void lowerWrite(WriteOp write);
  void lowerUnmaskedWrite(WriteOp write);
  AffineMap makeMap(ValueRange axes, IndexAttr index,
                    SmallVectorImpl<Value> &operands);

  ImplicitLocOpBuilder builder;
  SymbolTable symbols;
  IRMapping values;
  /// The current point of each unrolled axis.
  DenseMap<Value, int64_t> points;
  DenseMap<Attribute, memref::GlobalOp> globals;
};

} // namespace

AffineMap LoopBuilder::makeMap(ValueRange axes, IndexAttr index,
                               SmallVectorImpl<Value> &operands) {
  AffineExpr sum = builder.getAffineConstantExpr(0);
  int64_t offset = index.getOffset();
  for (auto [axis, step] : llvm::zip_equal(axes, index.getSteps())) {
    if (auto point = points.find(axis); point != points.end()) {
      offset += step.at(point->second, getAxis(axis)->extent);
      continue;
    }
    AffineExpr dim = builder.getAffineDimExpr(operands.size());
    operands.push_back(values.lookup(axis));
    sum = sum + dim * step.stride;
    if (step.lastShift != 0)
      sum = sum + dim.floorDiv(getAxis(axis)->extent - 1) * step.lastShift;
  }
  return AffineMap::get(operands.size(), 0, sum + offset);
}

Value LoopBuilder::lowerOffset(ValueRange axes, IndexAttr index, Value shift) {
  SmallVector<Value> operands;
  AffineMap map = makeMap(axes, index, operands);
  Value offset = affine::AffineApplyOp::create(builder, map, operands);
  if (!shift)
    return offset;
  return arith::AddIOp::create(builder, offset, values.lookupOrDefault(shift));
}

Value LoopBuilder::lowerUnmaskedRead(ReadOp read) {
  Value buffer = values.lookupOrDefault(read.getBuffer());
  auto vector = dyn_cast<VectorType>(read.getType());
  if (read.getShift()) {
    Value offset =
        lowerOffset(read.getAxes(), read.getIndex(), read.getShift());
    if (vector)
      return vector::LoadOp::create(builder, vector, buffer, offset);
    return memref::LoadOp::create(builder, buffer, offset);
  }
  SmallVector<Value> operands;
  AffineMap map = makeMap(read.getAxes(), read.getIndex(), operands);
  if (vector)
    return affine::AffineVectorLoadOp::create(builder, vector, buffer, map,
                                              operands);
  return affine::AffineLoadOp::create(builder, buffer, map, operands);
}

Value LoopBuilder::lowerRead(ReadOp read) {
  if (!read.getMask())
    return lowerUnmaskedRead(read);
  Value mask = values.lookupOrDefault(read.getMask());
  Value zero =
      arith::ConstantOp::create(builder, builder.getZeroAttr(read.getType()));
  if (isa<VectorType>(mask.getType()))
    return vector::MaskedLoadOp::create(
        builder, read.getType(), values.lookupOrDefault(read.getBuffer()),
        lowerOffset(read.getAxes(), read.getIndex(), read.getShift()), mask,
        zero);
  auto choice = scf::IfOp::create(builder, read.getType(), mask,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(choice.thenBlock());
  scf::YieldOp::create(builder, lowerUnmaskedRead(read));
  builder.setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(builder, zero);
  return choice.getResult(0);
}

void LoopBuilder::lowerUnmaskedWrite(WriteOp write) {
  Value buffer = values.lookupOrDefault(write.getBuffer());
  Value value = values.lookupOrDefault(write.getValue());
  bool isVector = isa<VectorType>(value.getType());
  unsigned scalarBytes = getScalarBytes(write.getBuffer());
  if (write.getShift() || write.getUnaligned()) {
    Value offset =
        lowerOffset(write.getAxes(), write.getIndex(), write.getShift());
    if (isVector)
      vector::StoreOp::create(
          builder, value, buffer, offset,
          /*nontemporal=*/false,
          llvm::MaybeAlign(write.getUnaligned() ? scalarBytes : 0));
    else
      memref::StoreOp::create(builder, value, buffer, offset);
    return;
  }
  SmallVector<Value> operands;
  AffineMap map = makeMap(write.getAxes(), write.getIndex(), operands);
  if (isVector)
    affine::AffineVectorStoreOp::create(builder, value, buffer, map, operands);
  else
    affine::AffineStoreOp::create(builder, value, buffer, map, operands);
}

void LoopBuilder::lowerWrite(WriteOp write) {
  if (!write.getMask())
    return lowerUnmaskedWrite(write);
  Value mask = values.lookupOrDefault(write.getMask());
  if (isa<VectorType>(mask.getType())) {
    vector::MaskedStoreOp::create(
        builder, values.lookupOrDefault(write.getBuffer()),
        lowerOffset(write.getAxes(), write.getIndex(), write.getShift()), mask,
        values.lookupOrDefault(write.getValue()));
    return;
  }
  auto choice = scf::IfOp::create(builder, mask);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(choice.thenBlock());
  lowerUnmaskedWrite(write);
}

/// Equal tables share one global, across all kernels.
Value LoopBuilder::lowerTable(TableOp table) {
  auto type = cast<MemRefType>(table.getType());
  memref::GlobalOp &global = globals[table.getValue()];
  if (!global) {
    OpBuilder detached(table.getContext());
    global = memref::GlobalOp::create(detached, table.getLoc(), "fftc_table",
                                      detached.getStringAttr("private"), type,
                                      table.getValue(), /*constant=*/true,
                                      /*alignment=*/nullptr);
    symbols.insert(global);
  }
  return memref::GetGlobalOp::create(builder, type, global.getSymName());
}

Value LoopBuilder::lowerBorrow(BorrowOp borrow) {
  Value output = values.lookupOrDefault(borrow.getOutput());
  auto getAddress = [&](Value buffer) {
    return memref::ExtractAlignedPointerAsIndexOp::create(builder, buffer);
  };
  Value outputAddress = getAddress(output);
  Value isInPlace = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::eq, outputAddress,
      getAddress(values.lookupOrDefault(borrow.getInput())));
  auto type = cast<MemRefType>(borrow.getType());
  auto startAt = [&](Value buffer, Value offset) -> Value {
    return memref::ReinterpretCastOp::create(
        builder, buffer, offset, {builder.getIndexAttr(type.getNumElements())},
        {builder.getIndexAttr(1)});
  };
  Value own = startAt(values.lookupOrDefault(borrow.getScratch()),
                      arith::ConstantIndexOp::create(builder, 0));
  Value lent =
      startAt(output, lowerOffset(borrow.getAxes(), borrow.getIndex()));
  return arith::SelectOp::create(builder, isInPlace, own, lent);
}

LogicalResult LoopBuilder::lowerInto(AffineForOp loop, Value axis,
                                     function_ref<LogicalResult()> lowerBody) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  values.map(axis, loop.getInductionVar());
  return lowerBody();
}

/// The iterations of an outer stage share their scratch, and vectorizers cannot
/// be trusted with masks and tables of places.
static bool canWiden(StageOp stage) {
  auto isRegular = [](auto op) { return !op.getMask() && !op.getShift(); };
  return stage.getOps<StageOp>().empty() &&
         llvm::all_of(stage.getOps<ReadOp>(), isRegular) &&
         llvm::all_of(stage.getOps<WriteOp>(), isRegular);
}

static void passOnSharing(Operation *from, AffineForOp outermost) {
  if (Attribute sharing = from->getAttr(Sharing::kAttrName))
    outermost->setAttr(Sharing::kAttrName, sharing);
}

LogicalResult LoopBuilder::lowerAxes(StageOp stage, size_t first) {
  ArrayRef<fftc::Axis> axes = stage.getAxes().getAxes();
  if (first == axes.size())
    return lower(*stage.getBody());
  auto [kind, extent] = axes[first];
  Value axis = stage.getBody()->getArgument(first);
  if (kind == AxisKind::Unrolled) {
    for (int64_t point = 0; point < extent; ++point) {
      points[axis] = point;
      if (failed(lowerAxes(stage, first + 1)))
        return failure();
    }
    return success();
  }
  auto loop = AffineForOp::create(builder, 0, extent);
  if (kind == AxisKind::Loop && canWiden(stage))
    loop->setAttr(FFTDialect::kParallelAttrName, builder.getUnitAttr());
  if (llvm::all_of(axes.take_front(first), [](fftc::Axis outer) {
        return outer.kind == AxisKind::Unrolled;
      }))
    passOnSharing(stage, loop);
  return lowerInto(loop, axis, [&] { return lowerAxes(stage, first + 1); });
}

/// The blocks of a launch are one parallel loop, and so are the threads of each
/// stage in it, and the units of a relay.
LogicalResult LoopBuilder::lowerStage(StageOp stage) {
  auto parent = stage->getParentOfType<StageOp>();
  if (!stage.getThreads() && !stage.getRounds() &&
      !(parent && parent.getThreads()))
    return lowerAxes(stage, 0);
  SmallVector<int64_t> extents;
  for (fftc::Axis axis : stage.getAxes().getAxes())
    if (stage.getRounds() || axis.kind == AxisKind::Block ||
        axis.kind == AxisKind::Thread)
      extents.push_back(axis.extent);
  size_t count = extents.size();
  if (extents.empty())
    extents.push_back(1);
  auto loop = affine::AffineParallelOp::create(
      builder, TypeRange(), ArrayRef<arith::AtomicRMWKind>(), extents);
  if (stage.getThreads()) {
    loop->setAttr(FFTDialect::kThreadsAttrName, stage.getThreadsAttr());
    loop->setAttr(
        FFTDialect::kResidentAttrName,
        builder.getI64IntegerAttr(static_cast<int64_t>(stage.getResident())));
  }
  if (stage.getPlanar())
    loop->setAttr(FFTDialect::kPlanarAttrName, builder.getUnitAttr());
  if (stage.getOverwrites())
    loop->setAttr(FFTDialect::kOverwritesAttrName, builder.getUnitAttr());
  if (stage.getRounds())
    loop->setAttr(FFTDialect::kRoundsAttrName, stage.getRoundsAttr());
  if (stage.getLag() != 0)
    loop->setAttr(FFTDialect::kLagAttrName, stage.getLagAttr());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  values.map(stage.getBody()->getArguments().take_front(count), loop.getIVs());
  return lowerAxes(stage, count);
}

LogicalResult LoopBuilder::lowerBatch(BatchOp batch) {
  auto group = static_cast<int64_t>(batch.getGroup());
  AffineExpr count = builder.getAffineSymbolExpr(0);
  AffineExpr grouped = count.floorDiv(group) * group;
  AffineExpr begin =
      batch.getRest() ? grouped : builder.getAffineConstantExpr(0);
  AffineExpr end = batch.getRest() ? count : grouped;
  auto loop = AffineForOp::create(
      builder, batch.getCount(), AffineMap::get(0, 1, begin), batch.getCount(),
      AffineMap::get(0, 1, end), batch.getRest() ? 1 : group);
  if (batch.getRest())
    loop->setAttr(FFTDialect::kRestAttrName, batch.getGroupAttr());
  passOnSharing(batch, loop);
  return lowerInto(loop, batch.getItem(),
                   [&] { return lower(*batch.getBody()); });
}

LogicalResult LoopBuilder::lower(Block &block) {
  return success(llvm::all_of(
      block, [&](Operation &op) { return succeeded(lower(&op)); }));
}

LogicalResult LoopBuilder::lower(Operation *op) {
  if (!isa<FFTDialect>(op->getDialect()))
    return success(builder.clone(*op, values) != nullptr);
  builder.setLoc(op->getLoc());
  auto define = [&](Value lowered) {
    values.map(op->getResult(0), lowered);
    return success();
  };
  auto refuse = [&]() -> LogicalResult {
    return op->emitOpError("must be converted to floating point first");
  };
  return llvm::TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](StageOp stage) {
        return stage.isCodelet() ? refuse() : lowerStage(stage);
      })
      .Case([&](BatchOp batch) { return lowerBatch(batch); })
      .Case([&](TableOp table) {
        return isa<MemRefType>(table.getType()) ? define(lowerTable(table))
                                                : refuse();
      })
      .Case([&](BorrowOp borrow) {
        return isa<MemRefType>(borrow.getType()) ? define(lowerBorrow(borrow))
                                                 : refuse();
      })
      .Case([&](OffsetOp offset) {
        return define(lowerOffset(offset.getAxes(), offset.getIndex()));
      })
      .Case([&](ReadOp read) { return define(lowerRead(read)); })
      .Case([&](WriteOp write) {
        lowerWrite(write);
        return success();
      })
      .Default([&](Operation *) { return refuse(); });
}

LogicalResult LoopBuilder::replace(Operation *op) {
  builder.setInsertionPoint(op);
  if (failed(lower(op)))
    return failure();
  for (Value result : op->getResults())
    result.replaceAllUsesWith(values.lookup(result));
  op->erase();
  values.clear();
  points.clear();
  return success();
}

namespace {
struct ConvertFFTToAffinePass
    : fft::impl::ConvertFFTToAffineBase<ConvertFFTToAffinePass> {
  void runOnOperation() override {
    SmallVector<Operation *> outermost;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isa<FFTDialect>(op->getDialect()))
        return WalkResult::advance();
      outermost.push_back(op);
      return WalkResult::skip();
    });
    LoopBuilder builder(getOperation());
    for (Operation *op : outermost)
      if (failed(builder.replace(op)))
        return signalPassFailure();
  }
};
} // namespace
