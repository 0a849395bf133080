//===- StreamStores.cpp - Store past the caches ---------------------------===//

#include "AffineAccesses.h"
#include "FFT/Dialect/FFTOps.h"
#include "FFT/Dialect/Sharing.h"
#include "FFT/Transforms/Passes.h"
#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::fft {
#define GEN_PASS_DEF_STREAMSTORES
#include "FFT/Transforms/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;
using affine::AffineForOp;
using affine::AffineVectorStoreOp;
using fftc::kCacheLineBytes;
using Stores = SmallVector<AffineVectorStoreOp>;

static constexpr int64_t kMaxUnrolling = 4;

static int64_t getBytes(AffineVectorStoreOp store) {
  return countBytes(store.getVectorType());
}

static bool isReadIn(Value memory, AffineForOp loop) {
  return llvm::any_of(memory.getUsers(), [&](Operation *user) {
    return hasEffect<MemoryEffects::Read>(user) && loop->isAncestor(user);
  });
}

/// Returns the outermost loop around `store` that has a fixed length and does
/// not read its array, or null.
static AffineForOp findWritingNest(AffineVectorStoreOp store) {
  AffineForOp nest;
  for (auto loop = store->getParentOfType<AffineForOp>();
       loop && loop.hasConstantBounds() && !isReadIn(store.getMemRef(), loop);
       loop = loop->getParentOfType<AffineForOp>())
    nest = loop;
  return nest;
}

static int64_t countWrittenBytes(AffineForOp loop, Value memory) {
  int64_t bytes = 0;
  for (auto store : loop.getOps<AffineVectorStoreOp>())
    bytes += store.getMemRef() == memory ? getBytes(store) : 0;
  for (auto inner : loop.getOps<AffineForOp>())
    bytes += countWrittenBytes(inner, memory);
  return bytes *
         static_cast<int64_t>(affine::getConstantTripCount(loop).value_or(0));
}

/// In bytes.
static int64_t getPlace(AffineVectorStoreOp store, int64_t iteration = 0) {
  return evaluateIndex(store.getAffineMap(), store.getMapOperands(),
                       cast<AffineForOp>(store->getParentOp()), iteration) *
         getScalarBytes(store.getMemRef());
}

/// Returns the iterations of `loop` that `store` takes to cross a line, if that
/// divides their number, and else 1.
static int64_t countIterationsOfLine(AffineVectorStoreOp store,
                                     AffineForOp loop) {
  int64_t stride = getPlace(store, 1) - getPlace(store);
  if (stride == 0 || kCacheLineBytes % stride != 0)
    return 1;
  int64_t count = kCacheLineBytes / std::abs(stride);
  bool divides = *affine::getConstantTripCount(loop) % count == 0;
  return divides && count <= kMaxUnrolling ? count : 1;
}

/// Returns a copy of `loop`, before it, that does `factor` iterations in each.
/// Upstream's unrolling would dissolve a loop that is left with one.
static AffineForOp copyUnrolled(AffineForOp loop, int64_t factor) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto trips = static_cast<int64_t>(*affine::getConstantTripCount(loop));
  auto copy = AffineForOp::create(builder, 0, trips / factor);
  builder.setInsertionPointToStart(copy.getBody());
  for (int64_t offset : llvm::seq(factor)) {
    AffineExpr index =
        (builder.getAffineDimExpr(0) * factor + offset) * loop.getStepAsInt() +
        loop.getConstantLowerBound();
    IRMapping mapping;
    mapping.map(loop.getInductionVar(),
                affine::AffineApplyOp::create(builder, ArrayRef(index),
                                              copy.getInductionVar()));
    for (Operation &op : loop.getBody()->without_terminator())
      builder.clone(op, mapping);
  }
  // These fold the new indices into the maps.
  MLIRContext *context = loop.getContext();
  RewritePatternSet patterns(context);
  affine::AffineLoadOp::getCanonicalizationPatterns(patterns, context);
  affine::AffineVectorLoadOp::getCanonicalizationPatterns(patterns, context);
  AffineVectorStoreOp::getCanonicalizationPatterns(patterns, context);
  (void)applyPatternsGreedily(
      copy.getRegion(), std::move(patterns),
      GreedyRewriteConfig().enableFolding(false).enableConstantCSE(false));
  return copy;
}

/// Returns the part of the index that differs between iterations.
static AffineExpr getMovingPart(AffineVectorStoreOp store) {
  AffineMap map = store.getAffineMap();
  return simplifyAffineExpr(
      map.getResult(0) - getPlace(store) / getScalarBytes(store.getMemRef()),
      map.getNumDims(), map.getNumSymbols());
}

/// Returns the stores of `loop` to `memory` by line, if they move together and
/// fill each line that they touch. So their order does not matter, and no part
/// of a line goes to memory by itself.
static SmallVector<Stores> findWholeLines(AffineForOp loop, Value memory) {
  Stores stores;
  for (auto store : loop.getOps<AffineVectorStoreOp>())
    if (store.getMemRef() == memory)
      stores.push_back(store);
  auto isInLoop = [&](Operation *user) { return loop->isAncestor(user); };
  if (llvm::count_if(memory.getUsers(), isInLoop) != std::ssize(stores))
    return {};

  AffineVectorStoreOp first = stores.front();
  AffineExpr moving = getMovingPart(first);
  if (!moving.isMultipleOf(kCacheLineBytes / getScalarBytes(first.getMemRef())))
    return {};
  llvm::MapVector<int64_t, Stores> lines;
  DenseMap<int64_t, uint64_t> filled;
  for (AffineVectorStoreOp store : stores) {
    int64_t place = getPlace(store), bytes = getBytes(store);
    if (getMovingPart(store) != moving ||
        !llvm::equal(store.getMapOperands(), first.getMapOperands()) ||
        kCacheLineBytes % bytes != 0 || place % bytes != 0)
      return {};
    int64_t line = llvm::divideFloorSigned(place, kCacheLineBytes);
    lines[line].push_back(store);
    filled[line] |= llvm::maxUIntN(bytes) << llvm::mod(place, kCacheLineBytes);
  }
  for (uint64_t bytes : llvm::make_second_range(filled))
    if (bytes != llvm::maxUIntN(kCacheLineBytes))
      return {};
  return llvm::to_vector(llvm::make_second_range(lines));
}

/// Whether threads share out the iterations of `loop` itself. It must then stay
/// in its perfect nest.
static bool isShared(AffineForOp loop) {
  int64_t depth = 1;
  for (; loop; loop = dyn_cast<AffineForOp>(loop->getParentOp()), ++depth)
    if (std::optional<Sharing> sharing = Sharing::lookup(loop))
      return sharing->loops >= depth;
  return false;
}

/// Tests that `nest` gains by streaming to the caller's `array`: it starts on a
/// line, and is not one that the nest reads under another name.
static Value buildTest(BlockArgument array, AffineForOp nest) {
  Block *entry = array.getOwner();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(nest.getLoc(), entry);
  auto getAddress = [&](Value memory) -> Value {
    return memref::ExtractAlignedPointerAsIndexOp::create(builder, memory);
  };
  Value address = getAddress(array);
  Value offset = arith::RemUIOp::create(
      builder, address,
      arith::ConstantIndexOp::create(builder, kCacheLineBytes));
  Value test =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, offset,
                            arith::ConstantIndexOp::create(builder, 0));
  for (BlockArgument other : entry->getArguments())
    if (isa<MemRefType>(other.getType()) && isReadIn(other, nest))
      test = arith::AndIOp::create(
          builder, test,
          arith::CmpIOp::create(builder, arith::CmpIPredicate::ne, address,
                                getAddress(other)));
  return test;
}

/// Runs `streamed` if all `tests` hold, and otherwise `plain`.
static void choose(ArrayRef<Value> tests, AffineForOp streamed,
                   AffineForOp plain) {
  if (tests.empty())
    return plain.erase();
  ImplicitLocOpBuilder builder(plain.getLoc(), plain);
  Value all = tests.front();
  for (Value test : tests.drop_front())
    all = arith::AndIOp::create(builder, all, test);
  auto branch = scf::IfOp::create(builder, all, /*withElseRegion=*/true);
  streamed->moveBefore(branch.thenYield());
  plain->moveBefore(branch.elseYield());
}

/// The parts leave together, since a core holds only a few open lines.
static void stream(Stores &line) {
  ImplicitLocOpBuilder builder(line.back().getLoc(), line.back());
  for (AffineVectorStoreOp store : line) {
    Value index = affine::AffineApplyOp::create(builder, store.getAffineMap(),
                                                store.getMapOperands());
    vector::StoreOp::create(builder, store.getValue(), store.getMemRef(), index,
                            /*nontemporal=*/true, llvm::Align(getBytes(store)));
    store.erase();
  }
}

static void streamStoresOf(AffineForOp loop, int64_t streamBytes) {
  DenseSet<Value> seen;
  llvm::MapVector<Value, AffineForOp> nests;
  int64_t factor = 1;
  for (auto store : loop.getOps<AffineVectorStoreOp>()) {
    Value memory = store.getMemRef();
    AffineForOp nest =
        seen.insert(memory).second ? findWritingNest(store) : nullptr;
    if (!nest || countWrittenBytes(nest, memory) < streamBytes)
      continue;
    nests[memory] = nest;
    factor = std::max(factor, countIterationsOfLine(store, loop));
  }
  if (nests.empty())
    return;

  AffineForOp copy = copyUnrolled(loop, factor);
  bool streams = false;
  SmallVector<Value> tests;
  for (auto [memory, nest] : nests) {
    SmallVector<Stores> lines = findWholeLines(copy, memory);
    llvm::for_each(lines, stream);
    streams |= !lines.empty();
    if (auto array = dyn_cast<BlockArgument>(memory); array && !lines.empty())
      tests.push_back(buildTest(array, nest));
  }
  if (streams)
    choose(tests, copy, loop);
  else
    copy.erase();
}

namespace {
struct StreamStoresPass : fft::impl::StreamStoresBase<StreamStoresPass> {
  void runOnOperation() override {
    int64_t streamBytes = MachineAttr::lookup(getOperation()).streamBytes;
    if (streamBytes == 0)
      return;
    SmallVector<AffineForOp> innermost;
    getOperation().walk([&](AffineForOp loop) {
      if (loop.getOps<AffineForOp>().empty() && !isShared(loop))
        innermost.push_back(loop);
    });
    for (AffineForOp loop : innermost)
      streamStoresOf(loop, streamBytes);
  }
};
} // namespace
