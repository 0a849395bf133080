//===- DeviceRuntime.h - The GPU on which fftc calls kernels itself -------===//

#ifndef FFT_LIB_DRIVER_CALLS_DEVICERUNTIME_H
#define FFT_LIB_DRIVER_CALLS_DEVICERUNTIME_H

#include "FFT/Driver/Pipelines.h"
#include "llvm/Support/Error.h"

namespace fftc {

/// Turns a status of the runtime into an error that says "cannot `action`".
llvm::Error checkStatus(int status, const llvm::Twine &action);

/// Its functions return a status of the runtime.
class DeviceRuntime {
public:
  using Enqueue = llvm::function_ref<int(void *stream)>;

  /// Returns the device of a target, or says why there is none. It stays open
  /// until the process ends.
  static llvm::Expected<DeviceRuntime &> open(TargetKind kind);
  virtual ~DeviceRuntime() = default;

  virtual int allocate(void **memory, size_t bytes) = 0;
  virtual void free(void *memory) = 0;
  virtual int copyToDevice(char *device, llvm::ArrayRef<char> bytes) = 0;
  virtual int copyToHost(llvm::MutableArrayRef<char> bytes,
                         const char *device) = 0;
  /// Waits for what `enqueue` starts, and times it unless `seconds` is null.
  virtual int submit(Enqueue enqueue, double *seconds) = 0;

  /// As `checkStatus`, with whatever else the device has said.
  virtual llvm::Error check(int status, const llvm::Twine &action) {
    return checkStatus(status, action);
  }

  std::string name;
  bool isSoftware = false;
  /// Whether its driver lowers the clock unless it is kept busy.
  bool dozes = false;
  /// Of a call's arrays: far more than its caches hold.
  double fillingBytes = 512 << 20;
};

} // namespace fftc

#endif // FFT_LIB_DRIVER_CALLS_DEVICERUNTIME_H
