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

/// Returns the bytes of all scalars of a type whose shape, if any, is static.
inline int64_t countBytes(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return getScalarBytes(type) * (shaped ? shaped.getNumElements() : 1);
}

} // namespace mlir::fft

#endif // FFT_DIALECT_SCALARBYTES_H
