//===- Gpu.cpp - The GPU to compile for -----------------------------------===//

#include "Gpu.h"
#include "Errors.h"
#include "fftc_rt.h"
#include "fftc_vulkan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace fftc;

static bool isNative(StringRef name) {
  return name.empty() || name == "native";
}

static Error refuseGpu(StringRef name, StringRef choices) {
  return usageError("cannot compile for the GPU '" + name + "'; choose from " +
                    choices);
}

//===----------------------------------------------------------------------===//
// CUDA
//===----------------------------------------------------------------------===//

namespace {
struct Generation {
  int capability;
  int ptxCapability;
  /// What a block can opt into.
  int64_t sharedKiB;
  /// Of its smaller chips.
  int64_t l2MiB;
};
} // namespace

/// Nothing after sm_90 adds an instruction that kernels use.
static constexpr Generation kGenerations[] = {
    {75, 75, 64, 3},    {80, 80, 163, 24},  {86, 86, 99, 3},
    {87, 87, 163, 2},   {88, 86, 99, 2},    {89, 89, 99, 24},
    {90, 90, 227, 50},  {100, 90, 227, 50}, {101, 90, 227, 24},
    {103, 90, 227, 50}, {110, 90, 227, 24}};
static constexpr Generation kOldest = kGenerations[0];

/// For sm_120 and sm_121, and for any GPU that is newer still.
static constexpr Generation kOthers = {100, 90, 99, 24};

static std::optional<Gpu> describeGpu(int capability) {
  auto describe = [&](const Generation &generation) {
    return Gpu{TargetKind::Cuda,
               spellCapability(capability),
               {.sharedBytes = generation.sharedKiB << 10,
                .matrixDepth = capability < 80 ? 8 : 16,
                .l2Bytes = generation.l2MiB << 20},
               capability,
               generation.ptxCapability};
  };
  for (const Generation &generation : kGenerations)
    if (generation.capability == capability)
      return describe(generation);
  if (capability >= kOthers.capability)
    return describe(kOthers);
  return std::nullopt;
}

std::string fftc::spellCapability(int capability) {
  return "sm_" + std::to_string(capability);
}

static Gpu findLocalGpu() {
  if (fftc_rt_device device; fftc_rt_query_device(&device) == FFTC_RT_SUCCESS)
    if (std::optional<Gpu> gpu = describeGpu(device.compute_capability))
      return *gpu;
  return *describeGpu(kOldest.capability);
}

static Expected<Gpu> selectNvidiaGpu(StringRef name) {
  if (isNative(name))
    return findLocalGpu();
  StringRef digits = name;
  int capability = 0;
  if (digits.consume_front("sm_") && digits.size() <= 3 &&
      to_integer(digits, capability, /*Base=*/10))
    if (std::optional<Gpu> gpu = describeGpu(capability))
      return *gpu;
  return refuseGpu(name, "native, sm_75, sm_80, sm_86, sm_87, sm_88, "
                         "sm_89, sm_90, and sm_100 or newer");
}

//===----------------------------------------------------------------------===//
// ROCm
//===----------------------------------------------------------------------===//

static std::optional<Gpu> describeAmdGpu(StringRef name) {
  AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(name);
  if (!name.starts_with("gfx") || name.contains("generic") ||
      kind == AMDGPU::GK_NONE || AMDGPU::getIsaVersion(name).Major < 9)
    return std::nullopt;
  // Those with short waves pair their compute units, and double their storage.
  bool isPaired = AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32;
  bool hasManyRegisters = isPaired || kind >= AMDGPU::GK_GFX90A;
  return Gpu{TargetKind::Rocm,
             name.str(),
             {.lanes = isPaired ? 32 : 64,
              .registers = hasManyRegisters ? 1 << 17 : 1 << 16,
              .sharedBytes = 64 << 10,
              .sectorBytes = 64,
              .poolBytes = (isPaired ? 128 : 64) << 10,
              .hasRelays = false}};
}

static Expected<Gpu> selectAmdGpu(StringRef name) {
  if (fftc_rt_hip_device device;
      isNative(name) &&
      fftc_rt_hip_query_device(-1, &device) == FFTC_RT_SUCCESS)
    if (std::optional<Gpu> gpu = describeAmdGpu(device.processor))
      return *gpu;
  if (std::optional<Gpu> gpu = describeAmdGpu(isNative(name) ? "gfx90a" : name))
    return *gpu;
  return refuseGpu(
      name, "native, gfx90a, gfx942, gfx1100, and others from gfx900 on");
}

//===----------------------------------------------------------------------===//
// Vulkan and WebGPU
//===----------------------------------------------------------------------===//

/// Neither tells much but the limits of a workgroup. The rest is an H100's,
/// where shaders get less shared memory than CUDA's kernels do.
static std::optional<Gpu> describeShaderGpu(TargetKind kind, StringRef name) {
  Device device{.poolBytes = 100 << 10,
                .hasF64 = kind == TargetKind::Vulkan,
                .hasRelays = false,
                .isExact = false};
  if (name == "portable") {
    device.maxThreads = kind == TargetKind::Vulkan ? 128 : 256;
    device.sharedBytes = 16 << 10;
    device.hasF64 = false;
  } else if (is_contained({"32k", "48k", "64k"}, name)) {
    name.drop_back().getAsInteger(/*Radix=*/10, device.sharedBytes);
    device.sharedBytes <<= 10;
  } else {
    return std::nullopt;
  }
  return Gpu{kind, name.str(), device};
}

Gpu fftc::describeVulkanGpu(const fftc_vulkan_info &info) {
  Gpu best = *describeShaderGpu(TargetKind::Vulkan, "portable");
  for (StringRef name : {"32k", "48k", "64k"})
    if (Gpu gpu = *describeShaderGpu(TargetKind::Vulkan, name);
        gpu.device.sharedBytes <= info.shared_bytes &&
        gpu.device.maxThreads <= info.threads)
      best = gpu;
  best.device.hasF64 = info.has_f64 != 0;
  return best;
}

static Expected<Gpu> selectShaderGpu(TargetKind kind, StringRef name) {
  bool isVulkan = kind == TargetKind::Vulkan;
  if (isVulkan && isNative(name)) {
    if (fftc_vulkan_info info; fftc_vulkan_query(-1, &info) == FFTC_RT_SUCCESS)
      return describeVulkanGpu(info);
    name = "32k";
  }
  if (std::optional<Gpu> gpu =
          describeShaderGpu(kind, name.empty() ? "portable" : name))
    return *gpu;
  return refuseGpu(name, isVulkan ? "native, portable, 32k, 48k and 64k"
                                  : "portable, 32k, 48k and 64k");
}

Expected<Gpu> fftc::selectGpu(TargetKind kind, StringRef name) {
  if (kind == TargetKind::Cuda)
    return selectNvidiaGpu(name);
  return kind == TargetKind::Rocm ? selectAmdGpu(name)
                                  : selectShaderGpu(kind, name);
}
