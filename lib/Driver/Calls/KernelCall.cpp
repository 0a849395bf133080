//===- KernelCall.cpp - A compiled kernel, bound to its arrays ------------===//

#include "KernelCall.h"
#include "DeviceRuntime.h"
#include "fftc_rt.h"

#include <chrono>

using namespace llvm;
using namespace fftc;

namespace {
/// The memory behind one pointer of a call.
struct Parameter {
  HostMemory *memory;
  bool isScalar;
};
} // namespace

static SmallVector<Parameter> getParameters(const CallSite &site) {
  SmallVector<Parameter> parameters;
  for (HostArray &array : concat<HostArray>(MutableArrayRef(site.results),
                                            MutableArrayRef(site.arguments)))
    for (const std::shared_ptr<HostMemory> &memory : array.getMemories())
      parameters.push_back({memory.get(), array.getType().isScalar()});
  return parameters;
}

namespace {

class HostCall : public KernelCall {
public:
  explicit HostCall(const CallSite &site)
      : site(site), workspace(site.workspaceBytes, -1) {
    for (Parameter parameter : getParameters(site))
      pointers.push_back(parameter.memory->getOrigin());
  }

  Error run() override {
    call(1);
    return Error::success();
  }

  Expected<double> time(int64_t count) override {
    using Clock = std::chrono::steady_clock;
    Clock::time_point start = Clock::now();
    call(count);
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  void call(int64_t count) {
    CallContext context{.workspace = workspace.data(),
                        .workspaceBytes = workspace.size(),
                        .threads = site.threads,
                        .parallelFor = fftc_rt_parallel_for,
                        .pool = site.pool};
    if (site.caller(pointers.data(), site.batch, &context, count) != 0)
      reportFatalInternalError("a kernel refused a valid call");
  }

  CallSite site;
  SmallVector<void *> pointers;
  std::vector<char> workspace;
};

class DeviceCall : public KernelCall {
public:
  DeviceCall(CallSite site, DeviceRuntime &device)
      : site(std::move(site)), device(device) {}
  DeviceCall(const DeviceCall &) = delete;
  DeviceCall &operator=(const DeviceCall &) = delete;
  ~DeviceCall() override {
    for (void *copy : make_second_range(copies))
      device.free(copy);
    device.free(workspace);
  }

  Error upload() {
    for (auto [memory, isScalar] : getParameters(site)) {
      if (!isScalar && !copies.contains(memory))
        if (Error error = upload(*memory))
          return error;
      pointers.push_back(isScalar ? memory->getOrigin()
                                  : translate(memory->getOrigin(), *memory));
    }
    return allocate(workspace, site.workspaceBytes);
  }

  Error run() override {
    if (Error error = submit(1, /*seconds=*/nullptr))
      return error;
    for (HostMemory *memory : make_first_range(copies))
      for (MutableArrayRef<char> bytes : memory->getUsed())
        if (Error error = device.check(
                device.copyToHost(bytes, translate(bytes.data(), *memory)),
                "copy from the GPU"))
          return error;
    return Error::success();
  }

  Expected<double> time(int64_t count) override {
    double seconds = 0;
    if (Error error = submit(count, &seconds))
      return error;
    return seconds;
  }

  bool dozes() const override { return device.dozes; }

private:
  Error allocate(void *&memory, size_t bytes) {
    return device.check(device.allocate(&memory, bytes),
                        "allocate " + Twine(bytes) + " bytes on the GPU");
  }
  /// Returns the place on the GPU that stands for `address` in `memory`.
  char *translate(const char *address, HostMemory &memory) const {
    return static_cast<char *>(copies.at(&memory)) +
           (address - memory.getRange().data());
  }
  Error upload(HostMemory &memory) {
    if (Error error = allocate(copies[&memory], memory.getRange().size()))
      return error;
    for (ArrayRef<char> bytes : memory.getUsed())
      if (Error error = device.check(
              device.copyToDevice(translate(bytes.data(), memory), bytes),
              "copy to the GPU"))
        return error;
    return Error::success();
  }
  Error submit(int64_t count, double *seconds) {
    auto enqueue = [&](void *stream) {
      CallContext context{.workspace = workspace,
                          .workspaceBytes = site.workspaceBytes,
                          .stream = stream};
      return site.caller(pointers.data(), site.batch, &context, count);
    };
    return device.check(device.submit(enqueue, seconds),
                        "run '" + site.name + "'");
  }

  CallSite site;
  DeviceRuntime &device;
  /// For each memory of the host, as large a range on the GPU.
  DenseMap<HostMemory *, void *> copies;
  void *workspace = nullptr;
  SmallVector<void *> pointers;
};

} // namespace

KernelCallPtr fftc::makeHostCall(const CallSite &site) {
  return std::make_unique<HostCall>(site);
}

Expected<KernelCallPtr> fftc::makeDeviceCall(const CallSite &site,
                                             DeviceRuntime &device) {
  auto call = std::make_unique<DeviceCall>(site, device);
  if (Error error = call->upload())
    return error;
  return call;
}
