//===- PlaceBuffers.cpp - Scratch on the stack or in the workspace --------===//

#include "FFT/Dialect/FFTOps.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "FFT/Dialect/Sharing.h"
#include "FFT/Support/CInterface.h"
#include "FFT/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::fft {
#define GEN_PASS_DEF_PLACEBUFFERS
#include "FFT/Transforms/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;
using fftc::kVectorAlignment;

namespace {
/// Two positions of a walk over the function.
struct Span {
  int64_t first = std::numeric_limits<int64_t>::max(), last = 0;

  bool meets(Span other) const {
    return first <= other.last && other.first <= last;
  }
};

struct Buffer {
  memref::AllocaOp op;
  int64_t bytes;
  Span life;
  int64_t offset = 0;
};

/// The kernel, or a shared loop, of whose buffers each task has a copy.
struct Scope {
  std::vector<Buffer> buffers;
  SmallVector<Operation *> sharedLoops;
};
} // namespace

using Spans = DenseMap<Operation *, Span>;
using Scopes = llvm::MapVector<Operation *, Scope>;

/// Returns the span of each operation that has regions.
static Spans findSpans(func::FuncOp function) {
  Spans spans;
  int64_t position = 0;
  function->walk([&](Operation *op, const WalkStage &stage) {
    if (op->getNumRegions() == 0)
      return;
    if (stage.isBeforeAllRegions())
      spans[op].first = ++position;
    spans[op].last = ++position;
  });
  return spans;
}

/// A buffer lives from the first operation of its block that uses it, at any
/// depth, to the end of the last.
static std::vector<Buffer> findBuffers(func::FuncOp function,
                                       const Spans &spans) {
  std::vector<Buffer> buffers;
  function.walk([&](memref::AllocaOp op) {
    MemRefType type = op.getType();
    int64_t bytes = countBytes(type);
    Span life;
    for (Operation *user : op->getUsers()) {
      Operation *outer = op->getBlock()->findAncestorOpInBlock(*user);
      Span use = spans.lookup_or(outer, spans.at(function));
      if (auto stage = dyn_cast<StageOp>(outer); stage && stage.getOverwrites())
        use = isa<ReadOp>(user) ? Span{use.first, use.first}
                                : Span{use.last, use.last};
      life = {std::min(life.first, use.first), std::max(life.last, use.last)};
    }
    buffers.push_back({op, bytes + llvm::mod(-bytes, kVectorAlignment), life});
  });
  return buffers;
}

/// Gives each buffer the lowest offset that is free for all of its life.
/// Returns the room that they need together.
static int64_t assignOffsets(MutableArrayRef<Buffer> buffers) {
  int64_t total = 0;
  std::multimap<int64_t, const Buffer *> byOffset;
  for (Buffer &buffer : llvm::reverse(buffers)) {
    for (const Buffer *other : llvm::make_second_range(byOffset))
      if (other->life.meets(buffer.life) &&
          other->offset < buffer.offset + buffer.bytes)
        buffer.offset = std::max(buffer.offset, other->offset + other->bytes);
    byOffset.emplace(buffer.offset, &buffer);
    total = std::max(total, buffer.offset + buffer.bytes);
  }
  return total;
}

/// Adds the workspace as the last argument.
static FailureOr<Value> addWorkspace(func::FuncOp function, int64_t size,
                                     int64_t bytes) {
  Builder builder(function);
  if (failed(function.insertArgument(function.getNumArguments(),
                                     MemRefType::get(size, builder.getI8Type()),
                                     /*argAttrs=*/{}, function.getLoc())))
    return failure();
  function->setAttr(FFTDialect::kWorkspaceAttrName,
                    builder.getI64IntegerAttr(bytes));
  return function.getArguments().back();
}

static void replaceByView(Buffer &buffer, Value memory, Value offset) {
  OpBuilder builder(buffer.op);
  MemRefType type =
      MemRefType::Builder(buffer.op.getType())
          .setMemorySpace(cast<MemRefType>(memory.getType()).getMemorySpace());
  buffer.op->replaceAllUsesWith(memref::ViewOp::create(
      builder, buffer.op.getLoc(), type, memory, offset, ValueRange()));
  buffer.op.erase();
}

static Value getOffset(const Buffer &buffer, int64_t start = 0) {
  OpBuilder builder(buffer.op);
  return arith::ConstantIndexOp::create(builder, buffer.op->getLoc(),
                                        start + buffer.offset);
}

/// The buffers of a launch become views of one, its shared memory.
static void placeInBlock(StageOp launch, MutableArrayRef<Buffer> buffers) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(launch.getLoc(), launch.getBody());
  auto type = MemRefType::get(
      assignOffsets(buffers), builder.getI8Type(), AffineMap(),
      builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  Value shared = memref::AllocaOp::create(builder, type);
  for (Buffer &buffer : buffers)
    replaceByView(buffer, shared, getOffset(buffer));
}

/// All items of a batch run at once, so each has its own part of the workspace.
static LogicalResult placeOnDevice(func::FuncOp function) {
  llvm::MapVector<Operation *, std::vector<Buffer>> byOwner;
  for (const Buffer &buffer : findBuffers(function, findSpans(function)))
    byOwner[buffer.op->getParentOp()].push_back(buffer);
  int64_t bytes = assignOffsets(byOwner[function]), itemBytes = 0;
  for (auto &[owner, buffers] : byOwner)
    if (auto batch = dyn_cast<BatchOp>(owner)) {
      int64_t items =
          batch.getRest() ? 1 : static_cast<int64_t>(batch.getGroup());
      itemBytes = std::max(
          itemBytes,
          kVectorAlignment * llvm::divideCeilSigned(assignOffsets(buffers),
                                                    kVectorAlignment * items));
    }
  FailureOr<Value> workspace =
      addWorkspace(function, ShapedType::kDynamic, bytes);
  if (failed(workspace))
    return failure();
  function->setAttr(FFTDialect::kItemWorkspaceAttrName,
                    Builder(function).getI64IntegerAttr(itemBytes));

  for (auto &[owner, buffers] : byOwner) {
    if (auto launch = dyn_cast<StageOp>(owner)) {
      placeInBlock(launch, buffers);
      continue;
    }
    auto batch = dyn_cast<BatchOp>(owner);
    for (Buffer &buffer : buffers) {
      Value offset = getOffset(buffer, batch ? bytes : 0);
      if (batch) {
        ImplicitLocOpBuilder builder(buffer.op.getLoc(), buffer.op);
        Value stride = arith::ConstantIndexOp::create(builder, itemBytes);
        offset = arith::AddIOp::create(
            builder, arith::MulIOp::create(builder, batch.getItem(), stride),
            offset);
      }
      replaceByView(buffer, *workspace, offset);
    }
  }
  return success();
}

static Operation *findScope(Operation *op) {
  do
    op = op->getParentOp();
  while (!isa<func::FuncOp>(op) && !Sharing::lookup(op));
  return op;
}

/// Lays out the buffers of `owner` from `start` on, and returns their end.
static int64_t layOut(Operation *owner, int64_t start, Scopes &scopes,
                      const Spans &spans) {
  Scope &scope = scopes.find(owner)->second;
  int64_t end = start + assignOffsets(scope.buffers);
  for (Buffer &buffer : scope.buffers)
    buffer.offset += start;
  for (Operation *loop : scope.sharedLoops) {
    int64_t top = start;
    for (const Buffer &buffer : scope.buffers)
      if (buffer.life.meets(spans.at(loop)))
        top = std::max(top, buffer.offset + buffer.bytes);
    Sharing sharing = *Sharing::lookup(loop);
    sharing.bytes = layOut(loop, top, scopes, spans) - top;
    sharing.offset = sharing.bytes > 0 ? top : 0;
    sharing.attachTo(loop);
    end = std::max(end, top + sharing.bytes);
  }
  return end;
}

static LogicalResult placeBuffers(func::FuncOp function, int64_t stackBytes) {
  Spans spans = findSpans(function);
  std::vector<Buffer> buffers = findBuffers(function, spans);
  std::ranges::stable_sort(buffers, {}, &Buffer::bytes);
  MutableArrayRef<Buffer> left = buffers;
  for (; !left.empty() && left.front().bytes <= stackBytes;
       left = left.drop_front()) {
    stackBytes -= left.front().bytes;
    left.front().op.setAlignment(kVectorAlignment);
    left.front().op->moveBefore(&function.front().front());
  }

  Scopes scopes;
  scopes.try_emplace(function);
  function.walk([&](Operation *op) {
    if (!Sharing::lookup(op))
      return;
    scopes.try_emplace(op);
    scopes[findScope(op)].sharedLoops.push_back(op);
  });
  for (const Buffer &buffer : left)
    scopes[findScope(buffer.op)].buffers.push_back(buffer);

  int64_t bytes = layOut(function, 0, scopes, spans);
  FailureOr<Value> workspace = addWorkspace(function, bytes, bytes);
  if (failed(workspace))
    return failure();
  for (auto &[owner, scope] : scopes)
    for (Buffer &buffer : scope.buffers) {
      buffer.op->moveBefore(&owner->getRegion(0).front().front());
      replaceByView(buffer, *workspace, getOffset(buffer));
    }
  return success();
}

namespace {
struct PlaceBuffersPass : fft::impl::PlaceBuffersBase<PlaceBuffersPass> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function->hasAttr(FFTDialect::kSignatureAttrName) &&
          failed(DeviceAttr::lookup(function)
                     ? placeOnDevice(function)
                     : placeBuffers(function, stackBytes)))
        return signalPassFailure();
  }
};
} // namespace
