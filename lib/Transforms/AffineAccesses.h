//===- AffineAccesses.h - Where a loop's loads and stores fall ------------===//

#ifndef FFT_LIB_TRANSFORMS_AFFINEACCESSES_H
#define FFT_LIB_TRANSFORMS_AFFINEACCESSES_H

#include "FFT/Dialect/ScalarBytes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace mlir::fft {

/// Returns the index in one iteration of `loop`, and the first of all others.
inline int64_t evaluateIndex(AffineMap map, ValueRange operands,
                             affine::AffineForOp loop, int64_t iteration) {
  auto point = llvm::map_to_vector(operands, [&](Value operand) {
    return operand == loop.getInductionVar() ? iteration * loop.getStepAsInt()
                                             : 0;
  });
  return map.compose(point).front();
}

} // namespace mlir::fft

#endif // FFT_LIB_TRANSFORMS_AFFINEACCESSES_H
