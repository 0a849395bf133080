//===- Prefetch.cpp - Ask for cache lines before a loop needs them --------===//

#include "AffineAccesses.h"
#include "FFT/Dialect/FFTOps.h"
#include "FFT/Planner/Problem.h"
#include "FFT/Transforms/Passes.h"
#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::fft {
#define GEN_PASS_DEF_PREFETCH
#include "FFT/Transforms/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;
using affine::AffineForOp;
using fftc::kCacheLineBytes;

/// Enough to hide a miss, and little enough for rows that share a set.
static constexpr int64_t kAheadBytes = 128, kFarAheadBytes = 256;
/// In a loop that walks no more of each row, the first lines matter.
static constexpr int64_t kShortRunBytes = 1024;

static bool hasLineVectors(const fftc::Machine &machine) {
  return machine.vectorBits == 8 * kCacheLineBytes;
}

namespace {
/// The first access of an iteration to one cache line. Distances are in
/// scalars.
struct Line {
  Operation *access;
  Value memory;
  AffineMap map;
  SmallVector<Value> operands;
  bool isWrite;

  AffineForOp getLoop() const {
    return cast<AffineForOp>(access->getParentOp());
  }
  int64_t getPlace(AffineForOp loop, int64_t iteration) const {
    return evaluateIndex(map, operands, loop, iteration);
  }
  int64_t getStride(AffineForOp loop) const {
    return getPlace(loop, 1) - getPlace(loop, 0);
  }
  int64_t getStrideBytes() const {
    return std::abs(getStride(getLoop())) * getScalarBytes(memory);
  }
  bool isInShortRun() const {
    std::optional<uint64_t> trips = affine::getConstantTripCount(getLoop());
    return trips && getLoop().hasConstantBounds() &&
           static_cast<int64_t>(*trips) * getStrideBytes() <= kShortRunBytes;
  }
};

/// The lines of one array, by their number.
struct Lines {
  llvm::MapVector<int64_t, Line> read, written;
};
} // namespace

template <typename Access>
static void addLine(Lines &lines, Access access, AffineForOp loop) {
  Line line{access, access.getMemRef(), access.getAffineMap(),
            access.getMapOperands(),
            std::is_same_v<Access, affine::AffineVectorStoreOp>};
  int64_t number = llvm::divideFloorSigned(
      line.getPlace(loop, 0) * getScalarBytes(line.memory), kCacheLineBytes);
  if (line.getStride(loop) != 0)
    (line.isWrite ? lines.written : lines.read).try_emplace(number, line);
}

/// Returns about how many bytes of `memory` a call touches, at so many `lines`
/// an iteration.
static double getFootprint(Value memory, AffineForOp loop, size_t lines) {
  auto type = cast<MemRefType>(memory.getType());
  if (type.hasStaticShape())
    return static_cast<double>(countBytes(type));
  // A loop of unknown length is one over a batch.
  auto bytes = static_cast<double>(lines * kCacheLineBytes);
  for (; loop; loop = loop->getParentOfType<AffineForOp>())
    bytes *= static_cast<double>(
        affine::getConstantTripCount(loop).value_or(fftc::kTypicalBatch));
  return bytes;
}

static void prefetch(const Line &line, Operation *before, AffineMap map,
                     ArrayRef<Value> operands) {
  OpBuilder builder(before);
  affine::AffinePrefetchOp::create(builder, line.access->getLoc(), line.memory,
                                   map, operands, line.isWrite,
                                   /*localityHint=*/3, /*isDataCache=*/true);
}

static void prefetchAt(const Line &line, int64_t distance) {
  prefetch(line, line.access,
           AffineMap::get(line.map.getNumDims(), line.map.getNumSymbols(),
                          line.map.getResult(0) + distance),
           line.operands);
}

static int64_t countIterations(const Line &line, int64_t bytes) {
  return llvm::divideCeilSigned(bytes, line.getStrideBytes());
}

static void prefetchAhead(const Line &line, int64_t bytes) {
  prefetchAt(line,
             countIterations(line, bytes) * line.getStride(line.getLoop()));
}

/// Asks, before the loop, for the lines that `prefetchAhead` skips.
static void prefetchStart(const Line &line, int64_t bytes) {
  AffineForOp loop = line.getLoop();
  Builder builder(loop);
  for (int64_t iteration : llvm::seq(countIterations(line, bytes))) {
    AffineExpr point = builder.getAffineConstantExpr(
        loop.getConstantLowerBound() + iteration * loop.getStepAsInt());
    SmallVector<AffineExpr> replacements;
    SmallVector<Value> operands;
    for (Value operand : line.operands) {
      bool isFixed = operand == loop.getInductionVar();
      replacements.push_back(
          isFixed ? point : builder.getAffineDimExpr(operands.size()));
      if (!isFixed)
        operands.push_back(operand);
    }
    ArrayRef<AffineExpr> all = replacements;
    unsigned dims = line.map.getNumDims();
    prefetch(line, loop,
             line.map.replaceDimsAndSymbols(all.take_front(dims),
                                            all.drop_front(dims),
                                            operands.size(), 0),
             operands);
  }
}

/// Returns the distance to the next run of the same item, if there is one.
static std::optional<int64_t> findNextRun(const Line &line) {
  for (auto loop = line.getLoop()->getParentOfType<AffineForOp>();
       loop && loop.hasConstantBounds();
       loop = loop->getParentOfType<AffineForOp>())
    if (int64_t stride = line.getStride(loop))
      return stride;
  return std::nullopt;
}

static void prefetchFarRead(const Line &line, const fftc::Machine &machine) {
  std::optional<int64_t> nextRun = findNextRun(line);
  if (nextRun && machine.hasSlowL3() && line.isInShortRun())
    prefetchAt(line, *nextRun);
  else
    prefetchAhead(line, kFarAheadBytes);
}

/// Stores finish in order, so one that straddles a missing line stops all
/// others. Vectors as long as a line straddle whenever they are misaligned.
static void prefetchWrite(const Line &line, bool isFar,
                          const fftc::Machine &machine) {
  if (hasLineVectors(machine) && line.isInShortRun()) {
    prefetchStart(line, kAheadBytes);
    prefetchAhead(line, kAheadBytes);
  } else {
    prefetchAhead(line, isFar ? kFarAheadBytes : kAheadBytes);
  }
}

static void prefetchIn(AffineForOp loop, const fftc::Machine &machine) {
  llvm::MapVector<Value, Lines> arrays;
  for (auto load : loop.getOps<affine::AffineVectorLoadOp>())
    addLine(arrays[load.getMemRef()], load, loop);
  for (auto store : loop.getOps<affine::AffineVectorStoreOp>())
    addLine(arrays[store.getMemRef()], store, loop);

  for (auto &[memory, lines] : arrays) {
    double footprint = getFootprint(
        memory, loop, std::max(lines.read.size(), lines.written.size()));
    auto exceeds = [&](int64_t bytes) {
      return footprint > static_cast<double>(bytes);
    };
    bool isFar = exceeds(machine.getNearBytes());
    // Only the caller's arrays may be misaligned.
    bool isCallers = isa<BlockArgument>(memory);
    // They share each cache with scratch and tables.
    bool leavesL1 =
        exceeds(machine.l1Bytes / (hasLineVectors(machine) ? 8 : 4));
    bool leavesL2 = exceeds(machine.l2Bytes / (isCallers ? 3 : 1));
    if (machine.hasSlowL3() ? leavesL2 : isFar && isCallers)
      for (const Line &line : llvm::make_second_range(lines.read))
        prefetchFarRead(line, machine);
    if (isFar || (isCallers && leavesL1))
      for (const auto &[number, line] : lines.written)
        if (!lines.read.contains(number))
          prefetchWrite(line, isFar, machine);
  }
}

namespace {
struct PrefetchPass : fft::impl::PrefetchBase<PrefetchPass> {
  void runOnOperation() override {
    fftc::Machine machine = MachineAttr::lookup(getOperation());
    getOperation().walk([&](AffineForOp loop) { prefetchIn(loop, machine); });
  }
};
} // namespace
