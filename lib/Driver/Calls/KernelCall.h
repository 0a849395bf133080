//===- KernelCall.h - A compiled kernel, bound to its arrays --------------===//

#ifndef FFT_LIB_DRIVER_CALLS_KERNELCALL_H
#define FFT_LIB_DRIVER_CALLS_KERNELCALL_H

#include "FFT/Support/CInterface.h"
#include "HostArray.h"

struct fftc_rt_pool;

namespace fftc {

class DeviceRuntime;

/// What a call is made of. It refers to the arrays, and does not own them.
struct CallSite {
  /// Calls the kernel `count` times, at least once, and returns the last
  /// status. The pointer for a scalar is its address on the host.
  using Caller = int(void *const *pointers, int64_t batch,
                     const CallContext *context, int64_t count);

  std::string name;
  std::function<Caller> caller;
  llvm::MutableArrayRef<HostArray> results, arguments;
  int64_t batch = 0;
  size_t workspaceBytes = 0;
  /// On a CPU, the threads of the context and their pool.
  int threads = 1;
  fftc_rt_pool *pool = nullptr;
};

/// A kernel, bound to its arrays and to a workspace of its own.
class KernelCall {
public:
  virtual ~KernelCall() = default;

  /// Calls the kernel, and leaves all that it wrote in the arrays.
  virtual llvm::Error run() = 0;
  /// Returns the seconds that `count` calls take.
  virtual llvm::Expected<double> time(int64_t count) = 0;
  /// Whether the processor slows down unless it is kept busy.
  virtual bool dozes() const { return false; }
};

using KernelCallPtr = std::unique_ptr<KernelCall>;

KernelCallPtr makeHostCall(const CallSite &site);

/// Copies the arrays to the GPU.
llvm::Expected<KernelCallPtr> makeDeviceCall(const CallSite &site,
                                             DeviceRuntime &device);

} // namespace fftc

#endif // FFT_LIB_DRIVER_CALLS_KERNELCALL_H
