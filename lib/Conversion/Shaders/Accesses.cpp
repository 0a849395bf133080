//===- Accesses.cpp - Loads and stores in the form that shaders take ------===//

#include "Accesses.h"

#include "FFT/Dialect/ScalarBytes.h"
#include "LinearIndex.h"
#include "NarrowTypes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::fft;

namespace {

struct Access {
  Operation *op;
  /// An argument of the function, or null for shared memory.
  Value root;
  Type scalar;
  bool isPair;
  /// Whether a pair may be moved at once.
  bool isAligned;
  /// In scalars, from the start of `root`.
  LinearIndex index;

  bool isStore() const { return op->getNumResults() == 0; }
  int64_t getScalarBytes() const { return fft::getScalarBytes(scalar); }
};

class AccessRewriter {
public:
  AccessRewriter(gpu::GPUFuncOp function, const ShaderMemory &memory)
      : function(function), memory(memory),
        builder(function.getLoc(), function) {}

  FailureOr<int64_t> run();

private:
  LogicalResult add(Operation *op, Value buffer, Value index, bool isAligned);
  FailureOr<int64_t> addSharedMemory();
  Value getView(Value root, Type element);
  Value move(const Access &access, Type element, const LinearIndex &index,
             Value stored);
  void rewrite(const Access &access);
  void rewriteByHalves(const Access &access);

  gpu::GPUFuncOp function;
  const ShaderMemory &memory;
  ImplicitLocOpBuilder builder;
  SmallVector<Access> accesses;
  Value shared;
  DenseMap<std::pair<Value, Type>, Value> views;
};

} // namespace

LogicalResult AccessRewriter::add(Operation *op, Value buffer, Value index,
                                  bool isAligned) {
  Type scalar = cast<MemRefType>(buffer.getType()).getElementType();
  if (scalar.isF64() && !memory.hasF64)
    scalar = builder.getF32Type();
  Access access{op, buffer, scalar, isa<vector::LoadOp, vector::StoreOp>(op),
                isAligned};
  if (auto view = buffer.getDefiningOp<memref::ViewOp>()) {
    access.root = view.getSource();
    access.index = LinearIndex::of(view.getByteShift());
  } else if (auto table = buffer.getDefiningOp<memref::GetGlobalOp>()) {
    access.root = memory.tables;
    access.index.constant = memory.tableOffsets->at(table.getName());
  }
  if (access.root.getDefiningOp<gpu::DynamicSharedMemoryOp>())
    access.root = nullptr;
  else if (!isa<BlockArgument>(access.root))
    return op->emitOpError("accesses memory that a shader cannot name");
  if (failed(access.index.divide(access.getScalarBytes())))
    return op->emitOpError("accesses a misaligned view");
  access.index.add(LinearIndex::of(index));
  access.isAligned &=
      access.isPair && succeeded(LinearIndex(access.index).divide(2));
  accesses.push_back(std::move(access));
  return success();
}

/// Shared memory has one type, so a single scalar makes all accesses scalar.
FailureOr<int64_t> AccessRewriter::addSharedMemory() {
  auto users = llvm::make_filter_range(
      accesses, [](const Access &access) { return !access.root; });
  if (users.empty())
    return 0;
  Type scalar = users.begin()->scalar;
  bool holdsPairs = llvm::all_of(users, std::mem_fn(&Access::isAligned));
  for (Access &access : users) {
    if (access.scalar != scalar || isNarrow(scalar))
      return access.op->emitOpError("gives shared memory a second type");
    access.isAligned = holdsPairs;
  }
  int64_t elementBytes = users.begin()->getScalarBytes() * (holdsPairs ? 2 : 1);
  shared = function.addWorkgroupAttribution(
      MemRefType::get(
          memory.sharedBytes / elementBytes,
          holdsPairs ? VectorType::get(2, scalar) : scalar, AffineMap(),
          builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)),
      function.getLoc());
  return memory.sharedBytes;
}

Value AccessRewriter::getView(Value root, Type element) {
  if (!root)
    return shared;
  Value &view = views[{root, element}];
  if (!view) {
    auto first = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(),
                                                    &function.front());
    auto type = MemRefType::get(
        std::numeric_limits<int32_t>::max(), element, AffineMap(),
        cast<MemRefType>(root.getType()).getMemorySpace());
    view = memref::ViewOp::create(first, type, root,
                                  arith::ConstantIndexOp::create(first, 0),
                                  ValueRange());
  }
  return view;
}

/// Stores `stored`, or else loads and returns an `element`.
Value AccessRewriter::move(const Access &access, Type element,
                           const LinearIndex &index, Value stored) {
  Value view = getView(access.root, element), place = index.build(builder);
  if (!stored) {
    Value loaded = memref::LoadOp::create(builder, view, place);
    if (isNarrow(element))
      return arith::ExtUIOp::create(builder, builder.getI32Type(), loaded);
    return loaded;
  }
  if (isNarrow(element))
    stored = arith::TruncIOp::create(builder, element, stored);
  memref::StoreOp::create(builder, stored, view, place);
  return nullptr;
}

void AccessRewriter::rewrite(const Access &access) {
  LinearIndex index = access.index;
  int64_t lanes = access.isPair ? 2 : 1;
  (void)index.divide(lanes);
  Type element =
      access.isPair ? VectorType::get(2, access.scalar) : access.scalar;
  if (isNarrow(element))
    element = builder.getIntegerType(8 * lanes * access.getScalarBytes());
  if (Value loaded =
          move(access, element, index,
               access.isStore() ? access.op->getOperand(0) : nullptr))
    access.op->getResult(0).replaceAllUsesWith(loaded);
}

void AccessRewriter::rewriteByHalves(const Access &access) {
  bool isPacked = isNarrow(access.scalar);
  unsigned bits = access.scalar.getIntOrFloatBitWidth();
  Type element = isPacked ? builder.getIntegerType(bits) : access.scalar;
  Value width = arith::ConstantIntOp::create(builder, bits, 32);
  std::array<Value, 2> halves;
  if (access.isStore()) {
    Value pair = access.op->getOperand(0);
    if (isPacked)
      halves = {pair, arith::ShRUIOp::create(builder, pair, width)};
    else
      halves = {vector::ExtractOp::create(builder, pair, 0),
                vector::ExtractOp::create(builder, pair, 1)};
  }
  LinearIndex index = access.index;
  for (Value &half : halves) {
    half = move(access, element, index, half);
    ++index.constant;
  }
  if (access.isStore())
    return;
  Value pair = access.op->getResult(0);
  if (isPacked)
    pair.replaceAllUsesWith(arith::OrIOp::create(
        builder, halves[0], arith::ShLIOp::create(builder, halves[1], width)));
  else
    pair.replaceAllUsesWith(
        vector::FromElementsOp::create(builder, pair.getType(), halves));
}

FailureOr<int64_t> AccessRewriter::run() {
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    // Their operands may have changed type, which named accessors would check.
    if (isa<memref::LoadOp, vector::LoadOp>(op))
      return add(op, op->getOperand(0), op->getOperand(1), /*isAligned=*/true);
    auto pairStore = dyn_cast<vector::StoreOp>(op);
    if (pairStore || isa<memref::StoreOp>(op))
      return add(op, op->getOperand(1), op->getOperand(2),
                 !pairStore || !pairStore.getAlignment());
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  FailureOr<int64_t> sharedBytes = addSharedMemory();
  if (failed(sharedBytes))
    return failure();
  for (const Access &access : accesses) {
    builder.setInsertionPoint(access.op);
    builder.setLoc(access.op->getLoc());
    if (access.isPair && !access.isAligned)
      rewriteByHalves(access);
    else
      rewrite(access);
    access.op->erase();
  }
  return sharedBytes;
}

FailureOr<int64_t> fft::legalizeAccesses(gpu::GPUFuncOp function,
                                         const ShaderMemory &memory) {
  return AccessRewriter(function, memory).run();
}
