//===- ScalarBytes.h - How much memory a number takes ---------------------===//

#ifndef FFT_DIALECT_SCALARBYTES_H
#define FFT_DIALECT_SCALARBYTES_H

#include "mlir/IR/TypeUtilities.h"

namespace mlir::fft {

/// `type` is an integer or a float, or a vector or a memref of them.
inline int64_t getScalarBytes(Type type) {
  return getElementTypeOrSelf(type).getIntOrFloatBitWidth() / 8;
}

inline int64_t getScalarBytes(Value value) {
  return getScalarBytes(value.getType());
}

} // namespace mlir::fft

#endif // FFT_DIALECT_SCALARBYTES_H
