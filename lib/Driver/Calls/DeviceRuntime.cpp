//===- DeviceRuntime.cpp - The GPU on which fftc calls kernels itself -----===//

#include "DeviceRuntime.h"
#include "Errors.h"
#include "WebGpu/Device.h"
#include "fftc_rt.h"
#include "fftc_vulkan.h"

using namespace llvm;
using namespace fftc;

Error fftc::checkStatus(int status, const Twine &action) {
  if (status == FFTC_RT_SUCCESS)
    return Error::success();
  return createStringError("cannot " + action + ": " +
                           fftc_rt_error_string(status));
}

namespace {

/// CUDA and HIP have functions of the same types.
template <auto Allocate, auto Free, auto ToDevice, auto ToHost,
          auto Synchronize, auto Time>
class StreamRuntime : public DeviceRuntime {
public:
  int allocate(void **memory, size_t bytes) override {
    return Allocate(memory, bytes);
  }
  void free(void *memory) override { Free(memory); }
  int copyToDevice(char *device, ArrayRef<char> bytes) override {
    return ToDevice(device, bytes.data(), bytes.size());
  }
  int copyToHost(MutableArrayRef<char> bytes, const char *device) override {
    return ToHost(bytes.data(), device, bytes.size());
  }
  int submit(Enqueue enqueue, double *seconds) override {
    auto invoke = [](void *closure) {
      return (*static_cast<Enqueue *>(closure))(nullptr);
    };
    if (seconds)
      return Time(/*stream=*/nullptr, invoke, &enqueue, seconds);
    int status = enqueue(nullptr);
    return status != FFTC_RT_SUCCESS ? status : Synchronize(/*stream=*/nullptr);
  }
};

using CudaRuntime =
    StreamRuntime<fftc_rt_allocate, fftc_rt_free, fftc_rt_copy_to_device,
                  fftc_rt_copy_to_host, fftc_rt_synchronize, fftc_rt_time>;
using HipRuntime =
    StreamRuntime<fftc_rt_hip_allocate, fftc_rt_hip_free,
                  fftc_rt_hip_copy_to_device, fftc_rt_hip_copy_to_host,
                  fftc_rt_hip_synchronize, fftc_rt_hip_time>;

class VulkanRuntime : public DeviceRuntime {
public:
  explicit VulkanRuntime(fftc_vulkan_device *owner) : owner(owner) {
    name = fftc_vulkan_get_info(owner)->name;
    isSoftware = fftc_vulkan_get_info(owner)->is_software != 0;
  }

  int allocate(void **memory, size_t bytes) override {
    return fftc_vulkan_allocate(owner, memory, bytes);
  }
  void free(void *memory) override { fftc_vulkan_free(owner, memory); }
  int copyToDevice(char *device, ArrayRef<char> bytes) override {
    return fftc_vulkan_copy_to_device(owner, device, bytes.data(),
                                      bytes.size());
  }
  int copyToHost(MutableArrayRef<char> bytes, const char *device) override {
    return fftc_vulkan_copy_to_host(owner, bytes.data(), device, bytes.size());
  }
  int submit(Enqueue enqueue, double *seconds) override {
    auto invoke = [](void *closure, fftc_vulkan_stream *stream) {
      return (*static_cast<Enqueue *>(closure))(stream);
    };
    return fftc_vulkan_submit(owner, invoke, &enqueue, seconds);
  }

private:
  fftc_vulkan_device *owner;
};

} // namespace

static Expected<std::unique_ptr<DeviceRuntime>> openAnew(TargetKind kind) {
  if (kind == TargetKind::Wgsl)
    return WebGpuDevice::open();
  if (kind == TargetKind::Vulkan) {
    fftc_vulkan_device *device = nullptr;
    if (Error error = checkStatus(fftc_vulkan_open(-1, &device), "use a GPU"))
      return error;
    return std::make_unique<VulkanRuntime>(device);
  }
  if (kind == TargetKind::Rocm) {
    fftc_rt_hip_device device{};
    if (Error error =
            checkStatus(fftc_rt_hip_query_device(-1, &device), "use a GPU"))
      return error;
    return std::make_unique<HipRuntime>();
  }
  constexpr double kBytesOfMultiprocessor = 4 << 20;
  fftc_rt_device device{};
  if (Error error = checkStatus(fftc_rt_query_device(&device), "use a GPU"))
    return error;
  auto runtime = std::make_unique<CudaRuntime>();
  runtime->fillingBytes = kBytesOfMultiprocessor * device.multiprocessors;
  return runtime;
}

Expected<DeviceRuntime &> DeviceRuntime::open(TargetKind kind) {
  constexpr double kSoftwareBytes = 1 << 20;
  // Drivers may be gone by the time that destructors run.
  static auto &devices = *new std::map<TargetKind, DeviceRuntime *>;
  DeviceRuntime *&device = devices[kind];
  if (device)
    return *device;
  auto opened = openAnew(kind);
  if (!opened)
    return opened.takeError();
  device = opened->release();
  device->dozes = !device->isSoftware &&
                  (kind == TargetKind::Vulkan || kind == TargetKind::Wgsl);
  if (device->isSoftware) {
    device->fillingBytes = kSoftwareBytes;
    note("running on a software adapter, not a GPU: " + device->name);
  }
  return *device;
}
