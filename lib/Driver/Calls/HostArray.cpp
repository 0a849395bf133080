//===- HostArray.cpp - Arrays for kernels that fftc calls itself ----------===//

#include "HostArray.h"
#include "FFT/Dialect/Overlap.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "FFT/Support/Half.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>
#include <random>

using namespace llvm;
using namespace fftc;
using namespace mlir::fft;

static int countPointers(ParameterAttr type) { return type.getSplit() ? 2 : 1; }

double fftc::getElementBytes(SignatureAttr signature, int64_t batch) {
  double bytes = 0;
  for (ParameterAttr type : concat<const ParameterAttr>(
           signature.getResults(), signature.getArguments())) {
    int64_t itemBytes =
        type.getSize() * getPointeeBytes(type) * countPointers(type);
    bytes += static_cast<double>(itemBytes) *
             static_cast<double>(type.getBatched() ? batch : 1);
  }
  return bytes;
}

double fftc::getArrayBytes(SignatureAttr signature, int64_t batch) {
  double bytes = 0;
  for (ParameterAttr type : concat<const ParameterAttr>(
           signature.getResults(), signature.getArguments()))
    bytes += HostMemory::estimateBytes(type, batch) * countPointers(type);
  return bytes;
}

int64_t fftc::getLargestBatch(SignatureAttr signature) {
  return std::min(getDisjointBatch(signature), getAddressableBatch(signature));
}

Error fftc::checkBatch(StringRef kernel, SignatureAttr signature,
                       int64_t batch) {
  int64_t largest = getLargestBatch(signature);
  if (batch <= largest)
    return Error::success();
  return createStringError(formatv(
      "kernel '{0}' takes a batch of at most {1}, but got {2}: {3}", kernel,
      largest, batch,
      largest == getDisjointBatch(signature) ? "its items would overlap"
                                             : "no memory is that large"));
}

HostArray::HostArray(ParameterAttr type, int64_t batch)
    : type(type), scalarType(type.getScalarType()),
      axes(getArrayAxes(type, batch)),
      elements(type.getSize() * (type.getBatched() ? batch : 1)),
      scalarBytes(getScalarBytes(scalarType)),
      pointeeBytes(getPointeeBytes(type)), parts(type.isComplex() ? 2 : 1) {}

Expected<HostArrays> HostArray::overlay(ArrayRef<ParameterAttr> types,
                                        int64_t batch) {
  HostArrays arrays;
  for (ParameterAttr type : types)
    arrays.push_back({type, batch});
  for (int pointer : {0, 1}) {
    auto hasPointer = [&](ParameterAttr type) {
      return pointer < countPointers(type);
    };
    if (none_of(types, hasPointer))
      continue;
    auto memory =
        HostMemory::allocate(filter_to_vector(types, hasPointer), batch);
    if (!memory)
      return memory.takeError();
    for (HostArray &array : arrays)
      if (hasPointer(array.type))
        array.memories.push_back(*memory);
  }
  return arrays;
}

char *HostArray::locate(int64_t index, int part) const {
  int64_t offset = 0;
  if (!axes.empty()) {
    for (auto [extent, stride] : reverse(drop_begin(axes))) {
      offset += index % extent * stride;
      index /= extent;
    }
    offset += index * axes.front().stride;
  }
  char *origin = memories.size() == 1
                     ? memories.front()->getOrigin() + part * scalarBytes
                     : memories[part]->getOrigin();
  return origin + offset * pointeeBytes;
}

double fftc::saturate(double value, mlir::IntegerType type) {
  double count = std::ldexp(1, static_cast<int>(type.getWidth()));
  double least = type.isUnsigned() ? 0 : -count / 2;
  return std::isnan(value) ? 0 : std::clamp(value, least, least + count - 1);
}

/// Calls `function` with a zero of the C++ type that stands for `scalar`.
template <typename Callable>
static auto withType(mlir::Type scalar, Callable function) {
  if (scalar.isF32())
    return function(float{});
  if (scalar.isF64())
    return function(double{});
  if (scalar.isF16())
    return function(Float16{});
  if (scalar.isBF16())
    return function(BFloat16{});
  if (scalar.isUnsignedInteger(8))
    return function(uint8_t{});
  if (scalar.isInteger(8))
    return function(int8_t{});
  return scalar.isInteger(16) ? function(int16_t{}) : function(int32_t{});
}

double fftc::roundTo(mlir::Type scalar, double value) {
  if (auto integer = dyn_cast<mlir::IntegerType>(scalar))
    return std::nearbyint(saturate(value, integer));
  return withType(scalar, [&]<typename Scalar>(Scalar) -> double {
    return static_cast<Scalar>(value);
  });
}

std::complex<double> HostArray::get(int64_t index) const {
  auto load = [&](int part) {
    return withType(scalarType, [&](auto scalar) -> double {
      std::memcpy(&scalar, locate(index, part), sizeof(scalar));
      return scalar;
    });
  };
  return {load(0), parts == 2 ? load(1) : 0};
}

void HostArray::set(int64_t index, std::complex<double> value) {
  auto store = [&](int part, double number) {
    if (scalarType.isInteger())
      number = roundTo(scalarType, number);
    withType(scalarType, [&]<typename Scalar>(Scalar) {
      auto scalar = static_cast<Scalar>(number);
      std::memcpy(locate(index, part), &scalar, sizeof(scalar));
    });
  };
  store(0, value.real());
  if (parts == 2)
    store(1, value.imag());
}

void HostArray::erase() {
  for (int64_t index = 0; index < elements; ++index)
    for (int part = 0; part < parts; ++part)
      HostMemory::erase(MutableArrayRef(locate(index, part), scalarBytes));
}

Expected<HostArray> fftc::makeArray(ParameterAttr type, int64_t batch) {
  Expected<HostArrays> arrays = HostArray::overlay(type, batch);
  if (!arrays)
    return arrays.takeError();
  return arrays->front();
}

Expected<HostArrays> fftc::makeArrays(ArrayRef<ParameterAttr> types,
                                      int64_t batch) {
  HostArrays arrays;
  for (ParameterAttr type : types) {
    Expected<HostArray> array = makeArray(type, batch);
    if (!array)
      return array.takeError();
    arrays.push_back(*array);
  }
  return arrays;
}

/// Integers stay small enough that their sums seldom saturate a result.
static std::uniform_real_distribution<double> getDistribution(mlir::Type scalar,
                                                              Signs signs) {
  auto integer = dyn_cast<mlir::IntegerType>(scalar);
  if (!integer)
    return std::uniform_real_distribution(signs == Signs::Any ? -1.0 : 0, 1.0);
  constexpr double kLargest = 1000;
  return std::uniform_real_distribution(
      signs == Signs::Any ? saturate(-kLargest, integer) : 1,
      saturate(kLargest, integer));
}

Expected<HostArrays> fftc::makeRandomArrays(ArrayRef<ParameterAttr> types,
                                            int64_t batch, Signs signs) {
  std::mt19937_64 generator; // NOLINT(bugprone-random-generator-seed)
  Expected<HostArrays> arrays = makeArrays(types, batch);
  if (!arrays)
    return arrays;
  for (HostArray &array : *arrays) {
    auto draw = getDistribution(array.getType().getScalarType(), signs);
    for (int64_t index = 0; index < array.size(); ++index)
      array.set(index, {draw(generator), draw(generator)});
  }
  return arrays;
}
