//===- ArrayLayout.cpp - Where the elements of an array lie ---------------===//

#include "FFT/Dialect/ArrayLayout.h"
#include "FFT/Dialect/ScalarBytes.h"

using namespace mlir;
using namespace mlir::fft;

bool fft::areStridesInRange(ArrayRef<int64_t> shape,
                            ArrayRef<int64_t> strides) {
  if (llvm::any_of(strides, [](int64_t stride) {
        return stride < -kMaxStride || stride > kMaxStride;
      }))
    return false;
  int64_t room = kMaxStride;
  for (auto [extent, stride] :
       llvm::zip(llvm::reverse(shape), llvm::reverse(strides))) {
    if (stride != 0 && extent - 1 > room / std::abs(stride))
      return false;
    room -= (extent - 1) * std::abs(stride);
  }
  return true;
}

int64_t fft::getPointeeBytes(ParameterAttr array) {
  int64_t bytes = getScalarBytes(array.getScalarType());
  return array.isComplex() && !array.getSplit() ? 2 * bytes : bytes;
}

SmallVector<ArrayAxis> fft::getArrayAxes(ParameterAttr array, int64_t items) {
  SmallVector<ArrayAxis> axes;
  auto append = [&](int64_t extent, int64_t stride) {
    if (extent == 1)
      return;
    if (!axes.empty() && axes.back().stride == extent * stride)
      extent *= axes.pop_back_val().extent;
    axes.push_back({extent, stride});
  };
  if (array.getBatched())
    append(items, array.getItemDistance());
  SmallVector<int64_t> strides = array.getElementStrides();
  for (auto [extent, stride] : llvm::zip_equal(array.getShape(), strides))
    append(extent, stride);
  return axes;
}

OffsetRange fft::getOffsetRange(ArrayRef<ArrayAxis> axes) {
  OffsetRange range;
  for (auto [extent, stride] : axes)
    if (extent > 0)
      (stride < 0 ? range.least : range.greatest) += (extent - 1) * stride;
  return range;
}

int64_t fft::getAddressableBatch(SignatureAttr signature) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  int64_t batch = kMost;
  for (ParameterAttr array : signature.getArrays()) {
    if (!array.getBatched() || array.getItemDistance() == 0)
      continue;
    OffsetRange item = getOffsetRange(getArrayAxes(array));
    int64_t room =
        kMost / getPointeeBytes(array) - (item.greatest - item.least + 1);
    batch = std::min(batch, room / std::abs(array.getItemDistance()) + 1);
  }
  return batch;
}
