//===- BenchCommand.cpp - fftc bench --------------------------------------===//

#include "Calls/Jit.h"
#include "Calls/Timing.h"
#include "Commands.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fftc;

static constexpr double kDefaultSeconds = 0.2;
/// Leaves a GPU's clock the time to rise.
static constexpr double kWakingSeconds = 1;

static Error benchKernel(const KernelInterface &kernel, int64_t batch, Jit &jit,
                         const Options &options) {
  if (Error error = checkBatch(kernel.name, kernel.signature, batch))
    return error;
  HostArrays arguments, results;
  if (Error error = makeRandomArrays(kernel.signature.getArguments(), batch)
                        .moveInto(arguments))
    return error;
  if (Error error =
          makeArrays(kernel.signature.getResults(), batch).moveInto(results))
    return error;
  Expected<KernelCallPtr> call = jit.bind(kernel, results, arguments, batch);
  if (!call)
    return call.takeError();
  Expected<double> seconds =
      measure(**call, options.seconds.value_or(
                          (*call)->dozes() ? kWakingSeconds : kDefaultSeconds));
  if (!seconds)
    return seconds.takeError();
  double nanoseconds = 1e9 * *seconds;
  double perItem = nanoseconds / static_cast<double>(batch);
  if (options.target == TargetKind::Cpu)
    outs() << formatv("{0}: {1:F1} ns a call, {2:F1} ns an item (batch {3})\n",
                      kernel.name, nanoseconds, perItem, batch);
  else
    outs() << formatv(
        "{0}: {1:F1} ns a call, {2:F3} ns an item (batch {3}), {4:F1} GB/s\n",
        kernel.name, nanoseconds, perItem, batch,
        getElementBytes(kernel.signature, batch) / nanoseconds);
  outs().flush();
  return Error::success();
}

Error fftc::benchCommand(const Options &options) {
  Compilation compilation(options);
  if (Error error = compilation.translate())
    return error;
  if (Error error = compilation.selectKernels())
    return error;
  SmallVector<KernelInterface> kernels = compilation.getInterfaces();
  SmallVector<int64_t> batches;
  for (const KernelInterface &kernel : kernels) {
    if (Error error =
            chooseTimedBatch(kernel.signature, options, /*hostBytes=*/0)
                .moveInto(batches.emplace_back()))
      return error;
    if (Error error =
            checkMemory(getArrayBytes(kernel.signature, batches.back()),
                        "timing '" + kernel.name + "'"))
      return error;
  }
  Jit jit;
  if (Error error = jit.load(compilation))
    return error;

  for (auto [kernel, batch] : zip_equal(kernels, batches))
    if (Error error = benchKernel(kernel, batch, jit, options))
      return error;
  return Error::success();
}
