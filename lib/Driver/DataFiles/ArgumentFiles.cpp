//===- ArgumentFiles.cpp - A kernel's arguments, from the command line ----===//

#include "ArgumentFiles.h"
#include "Arrangement.h"
#include "Errors.h"
#include "FFT/Data/Number.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "FFT/Support/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using namespace fftc;
using data::ScalarType;
using mlir::fft::ParameterAttr;

ScalarType fftc::getScalarType(ParameterAttr type) {
  mlir::Type scalar = type.getScalarType();
  if (scalar.isBF16() || (scalar.isF16() && type.isComplex()))
    return {ScalarType::Float, sizeof(float)};
  return {scalar.isUnsignedInteger() ? ScalarType::Unsigned
          : scalar.isInteger()       ? ScalarType::Signed
                                     : ScalarType::Float,
          static_cast<unsigned>(mlir::fft::getScalarBytes(scalar))};
}

static bool holds(ParameterAttr type, Real value) {
  if (type.getScalarType().isInteger())
    return getScalarType(type).holds(value);
  return !std::isfinite(value) ||
         std::isfinite(
             roundTo(type.getScalarType(), static_cast<double>(value)));
}

/// Says why `type` does not hold `value`.
static std::string describeMisfit(Real value, ParameterAttr type) {
  ScalarType scalar = getScalarType(type);
  if (!scalar.isInteger())
    return "the value is too large for " + describe(type);
  return formatv(
      "expected a whole number from {0} to {1} for {2}, but found {3}",
      static_cast<int64_t>(scalar.getMin()),
      static_cast<int64_t>(scalar.getMax()), describe(type),
      spellShortest(static_cast<double>(value)));
}

//===----------------------------------------------------------------------===//
// Matching inputs to arguments
//===----------------------------------------------------------------------===//

/// Returns the input of each argument. Those with no name go to the remaining
/// arrays, in order.
static Expected<SmallVector<const Input *>>
matchInputs(const KernelInterface &kernel, ArrayRef<Input> inputs) {
  ArrayRef<ParameterAttr> types = kernel.signature.getArguments();
  SmallVector<StringRef> names =
      map_to_vector(types, [](ParameterAttr type) { return type.getName(); });
  SmallVector<const Input *> matched(types.size()), unnamed;
  for (const Input &input : inputs) {
    if (input.name.empty()) {
      unnamed.push_back(&input);
      continue;
    }
    size_t position = find(names, input.name) - names.begin();
    if (position == names.size())
      return usageError("kernel '" + kernel.name + "' has no argument " +
                        quote(input.name) + suggest(input.name, names));
    if (std::exchange(matched[position], &input))
      return usageError("the argument '" + input.name + "' is given twice");
  }

  SmallVector<size_t> open;
  for (auto [position, type] : enumerate(types)) {
    if (matched[position])
      continue;
    if (type.isScalar())
      return usageError(formatv("kernel '{0}' needs a value for {1}; give it "
                                "as {2}=NUMBER",
                                kernel.name, describe(type), type.getName()));
    open.push_back(position);
  }
  if (open.size() != unnamed.size()) {
    SmallVector<ParameterAttr> arrays = kernel.signature.getArrayArguments();
    return usageError(formatv(
        "kernel '{0}' takes a data file for each of its arrays ({1}), but got "
        "{2}",
        kernel.name,
        arrays.empty() ? "none" : join(map_to_vector(arrays, describe), ", "),
        arrays.size() - open.size() + unnamed.size()));
  }
  for (auto [position, input] : zip_equal(open, unnamed))
    matched[position] = input;
  return matched;
}

//===----------------------------------------------------------------------===//
// Filling arguments
//===----------------------------------------------------------------------===//

static Expected<HostArray> readScalar(const Input &input, ParameterAttr type) {
  std::optional<data::Number> number = data::parseNumber(input.text);
  if (!number || number->isComplex || number->mark == ',')
    return usageError("expected a real number such as 0.01 for " +
                      describe(type) + ", but got " + quote(input.text));
  double value = number->value.real();
  if (number->overflows || !holds(type, value))
    return usageError(describeMisfit(value, type));
  Expected<HostArray> scalar = makeArray(type, 1);
  if (scalar)
    scalar->set(0, value);
  return scalar;
}

static bool isFinite(std::complex<double> value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

static Error fill(HostArray &array, const InputFile &file,
                  const Arrangement &arrangement) {
  ParameterAttr type = array.getType();
  ScalarType scalar = getScalarType(type);
  // An integer argument takes the samples of a sound as they are stored.
  Real scale = 1, silence = 0;
  if (const data::Sound *sound = file.getSound(); sound && scalar.isInteger()) {
    if (sound->bits == 0)
      return fileError(file.getPath(), "expected integer samples for " +
                                           describe(type) +
                                           ", but found floating-point ones");
    scale = std::ldexp(1, static_cast<int>(sound->bits) - 1);
    if (sound->bits == 8 && scalar.kind == ScalarType::Unsigned)
      silence = 128;
  }
  const data::Array &values = file.getValues();
  auto load = [&](int64_t index) {
    std::optional<int64_t> place = arrangement.locate(index);
    Complex value = place ? values.get(*place) : 0;
    if (place && arrangement.isPaired)
      value.imag(values.get(*arrangement.locate(index, 1)).real());
    return scale * value + Complex(silence, silence);
  };

  for (int64_t index = 0; index < array.size(); ++index) {
    Complex value = load(index);
    for (int part : {0, 1})
      if (Real number = part == 0 ? value.real() : value.imag();
          !holds(type, number))
        return file.fault(*arrangement.locate(index, part),
                          describeMisfit(number, type));
    array.set(index, std::complex<double>(value));
  }
  if (type.getStrides().empty())
    return Error::success();

  // Check that no element has overwritten another with a different value.
  for (int64_t index = 0; index < array.size(); ++index) {
    std::optional<int64_t> place = arrangement.locate(index);
    std::complex<double> last = array.get(index);
    array.set(index, std::complex<double>(load(index)));
    std::complex<double> own = array.get(index);
    if (own != last && (isFinite(own) || isFinite(last)))
      return file.fault(place.value_or(values.size() - 1),
                        "the value differs from another that the strides of " +
                            describe(type) + " put in the same place");
  }
  return Error::success();
}

namespace {
/// Reads one array after another, and checks that their files agree.
class ArgumentReader {
public:
  ArgumentReader(const KernelInterface &kernel, const DataOptions &options)
      : kernel(kernel), options(options) {
    arguments.recording.rate = options.rate;
  }
  Expected<Arguments> read(ArrayRef<const Input *> inputs);

private:
  Expected<HostArray> readArray(const Input &input, ParameterAttr type);
  Error noteBatch(StringRef path, int64_t items);
  Error noteRate(StringRef path, int rate);

  const KernelInterface &kernel;
  const DataOptions &options;
  Arguments arguments;
  /// The files that set the batch and the rate.
  std::string firstBatched, firstSound;
  bool hasArray = false;
};
} // namespace

Error ArgumentReader::noteBatch(StringRef path, int64_t items) {
  if (firstBatched.empty()) {
    firstBatched = path;
    arguments.batch = items;
  }
  if (items == arguments.batch)
    return checkBatch(kernel.name, kernel.signature, items);
  return fileError(path,
                   formatv("expected a batch of {0}, as in {1}, but found {2}",
                           arguments.batch, firstBatched, items));
}

Error ArgumentReader::noteRate(StringRef path, int rate) {
  std::optional<double> &known = arguments.recording.rate;
  if (!known) {
    firstSound = path;
    known = rate;
  }
  if (options.rate || rate == known)
    return Error::success();
  return fileError(path, formatv("expected {0:F0} Hz, as in {1}, but found {2} "
                                 "Hz; --rate takes both at one rate",
                                 *known, firstSound, rate));
}

Expected<HostArray> ArgumentReader::readArray(const Input &input,
                                              ParameterAttr type) {
  Expected<InputFile> file = InputFile::read(input, options);
  if (!file)
    return file.takeError();
  Expected<Arrangement> arrangement = arrange(*file, type, options);
  if (!arrangement)
    return arrangement.takeError();
  if (!std::exchange(hasArray, true) ||
      (type.getBatched() && firstBatched.empty())) {
    arguments.recording.itemSize = type.getSize();
    arguments.recording.channels = arrangement->isRecording
                                       ? std::optional(arrangement->signals)
                                       : std::nullopt;
  }
  int64_t items = arrangement->size() / type.getSize();
  if (type.getBatched())
    if (Error error = noteBatch(file->getPath(), items))
      return error;
  if (const data::Sound *sound = file->getSound())
    if (Error error = noteRate(file->getPath(), sound->rate))
      return error;

  if (Error error = checkMemory(HostMemory::estimateBytes(type, items),
                                "the argument " + describe(type)))
    return error;
  Expected<HostArray> array = makeArray(type, items);
  if (array)
    if (Error error = fill(*array, *file, *arrangement))
      return error;
  return array;
}

Expected<Arguments> ArgumentReader::read(ArrayRef<const Input *> inputs) {
  for (auto [input, type] :
       zip_equal(inputs, kernel.signature.getArguments())) {
    Expected<HostArray> array =
        type.isScalar() ? readScalar(*input, type) : readArray(*input, type);
    if (!array)
      return array.takeError();
    arguments.arrays.push_back(std::move(*array));
  }
  return std::move(arguments);
}

Expected<Arguments> fftc::readArguments(const KernelInterface &kernel,
                                        const Options &options) {
  Expected<SmallVector<const Input *>> inputs =
      matchInputs(kernel, options.inputs);
  if (!inputs)
    return inputs.takeError();
  return ArgumentReader(kernel, options.data).read(*inputs);
}
