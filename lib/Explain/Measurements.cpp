//===- Measurements.cpp - The numbers that lowered IR gives ---------------===//

#include "Measurements.h"

#include "FFT/Dialect/ScalarBytes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::fft;
using namespace fftc;
using namespace fftc::explain;

static constexpr llvm::StringLiteral kScratchName = "scratch";

/// A location outlives the operation, as that is lowered.
void explain::markAsScratch(AllocOp buffer) {
  buffer->setLoc(NameLoc::get(
      StringAttr::get(buffer.getContext(), kScratchName), buffer.getLoc()));
}

static bool isScratch(Value buffer) {
  auto name = dyn_cast<NameLoc>(buffer.getLoc());
  return name && name.getName() == kScratchName;
}

static int64_t countScalars(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.getNumElements() : 1;
}

static int64_t countFlops(Operation *op) {
  if (auto product = dyn_cast<nvgpu::MmaSyncOp>(op))
    return 2 * countScalars(product.getType()) *
           product.getMmaShapeAsArray()[2];
  if (isa<math::FmaOp>(op))
    return 2 * countScalars(op->getResult(0).getType());
  if (isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
          math::SqrtOp>(op))
    return countScalars(op->getResult(0).getType());
  return 0;
}

static double countRuns(StageOp codelet) {
  double runs = 1;
  for (StageOp stage = codelet; stage;
       stage = stage->getParentOfType<StageOp>())
    for (Axis axis : stage.getAxes().getAxes())
      runs *= static_cast<double>(axis.extent);
  return runs;
}

Cost explain::measureCost(ArrayRef<StageOp> codelets, int64_t items) {
  Cost cost;
  for (StageOp codelet : codelets) {
    double runs = countRuns(codelet) / static_cast<double>(items);
    auto add = [&](double &total, int64_t each) {
      total += runs * static_cast<double>(each);
    };
    for (Operation &op : *codelet.getBody()) {
      add(cost.flops, countFlops(&op));
      if (auto read = dyn_cast<ReadOp>(op);
          read && !isScratch(read.getBuffer()))
        add(read.getBuffer().getDefiningOp<TableOp>() ? cost.tables : cost.read,
            countBytes(read.getType()));
      if (auto write = dyn_cast<WriteOp>(op);
          write && !isScratch(write.getBuffer()))
        add(cost.written, countBytes(write.getValue().getType()));
    }
  }
  return cost;
}

void explain::measureFunction(Operation *function, Description &description) {
  description.workspaceBytes =
      function->getAttrOfType<IntegerAttr>(FFTDialect::kWorkspaceAttrName)
          .getInt();
  function->walk([&](memref::AllocaOp buffer) {
    description.stackBytes += countBytes(buffer.getType());
  });
}

void explain::measureProgram(ProgramOp program, ArrayRef<PassCode> code,
                             Description &description) {
  description.workspaceBytes = program.getWorkspaceBytesAttr().getInt();
  description.itemWorkspaceBytes = program.getItemWorkspaceBytesAttr().getInt();
  std::vector<Launch> launches;
  for (LaunchOp launch : program.getOps<LaunchOp>()) {
    launches.push_back({launch.getBlocksAttr().getInt(),
                        launch.getThreadsAttr().getInt(),
                        launch.getSharedBytesAttr().getInt()});
    description.leftoverLaunches += launch.getRest() ? 1 : 0;
  }
  for (auto [pass, operations] : llvm::zip_equal(description.passes, code))
    for (size_t position : operations.launches)
      pass.launches.push_back(launches[position]);
}
