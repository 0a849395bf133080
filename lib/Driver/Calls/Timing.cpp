//===- Timing.cpp - How long a call takes ---------------------------------===//

#include "Timing.h"
#include "DeviceRuntime.h"

using namespace llvm;
using namespace fftc;

/// Long enough to hide the clock, short enough to slip between interruptions.
static constexpr double kRunSeconds = 200e-6;
/// Long enough that the host's turns between runs leave a GPU hardly idle.
static constexpr double kBusyRunSeconds = 10e-3;

Expected<int64_t> fftc::chooseCount(KernelCall &call) {
  int64_t count = 1;
  // Of two runs, one may well be interrupted.
  for (int longRuns = 0; longRuns < 2;) {
    Expected<double> seconds = call.time(count);
    if (!seconds)
      return seconds.takeError();
    if (*seconds >= (call.dozes() ? kBusyRunSeconds : kRunSeconds)) {
      ++longRuns;
    } else {
      longRuns = 0;
      count *= 2;
    }
  }
  return count;
}

Expected<double> fftc::measure(KernelCall &call, double budget) {
  if (Error error = call.run())
    return error;
  Expected<int64_t> count = chooseCount(call);
  if (!count)
    return count.takeError();
  double least = std::numeric_limits<double>::infinity();
  while (budget > 0) {
    Expected<double> seconds = call.time(*count);
    if (!seconds)
      return seconds;
    least = std::min(least, *seconds);
    budget -= *seconds;
  }
  return least / static_cast<double>(*count);
}

Expected<int64_t> fftc::chooseTimedBatch(mlir::fft::SignatureAttr signature,
                                         const Options &options,
                                         double hostBytes) {
  if (!signature.isBatched())
    return 1;
  double wantedBytes = hostBytes;
  if (options.target != TargetKind::Cpu) {
    Expected<DeviceRuntime &> device = DeviceRuntime::open(options.target);
    if (!device)
      return device.takeError();
    wantedBytes = device->fillingBytes;
  }
  // A GPU allocates the gaps between items too.
  double itemBytes = 0;
  for (mlir::fft::ParameterAttr array : concat<const mlir::fft::ParameterAttr>(
           signature.getResults(), signature.getArguments())) {
    int64_t elements =
        std::max(array.getSize(), std::abs(array.getItemDistance()));
    int64_t bytes = elements * getPointeeBytes(array);
    if (array.getBatched())
      itemBytes += static_cast<double>(array.getSplit() ? 2 * bytes : bytes);
  }
  auto items = static_cast<uint64_t>(std::max(1.0, wantedBytes / itemBytes));
  return options.batch.value_or(std::min(static_cast<int64_t>(bit_floor(items)),
                                         getLargestBatch(signature)));
}
