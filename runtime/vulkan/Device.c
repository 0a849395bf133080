//===- Device.c - Making a Vulkan device, or adopting one -----------------===//

#include "Device.h"

#include <stdlib.h>

enum { kMostFamilies = 32 };

static uint32_t listFamilies(const Vulkan *api, VkPhysicalDevice device,
                             VkQueueFamilyProperties *families) {
  uint32_t count = kMostFamilies;
  api->vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  return count;
}

static int describe(fftc_vulkan_device *device) {
  const fftc_vulkan_handles *handles = &device->handles;
  TRY(fftc_load_vulkan(handles->instance, &device->api));
  fftc_describe_physical_device(&device->api, handles->physical_device,
                                &device->info);
  VkQueueFamilyProperties families[kMostFamilies];
  uint32_t count =
      listFamilies(&device->api, handles->physical_device, families);
  if (!device->info.is_usable)
    return FFTC_RT_NO_VULKAN_DEVICE;
  if (handles->queue_family >= count ||
      !(families[handles->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    return FFTC_RT_INVALID_STREAM;

  VkPhysicalDeviceProperties properties;
  device->api.vkGetPhysicalDeviceProperties(handles->physical_device,
                                            &properties);
  uint32_t bits = families[handles->queue_family].timestampValidBits;
  device->tickMask = bits ? UINT64_MAX >> (64 - bits) : 0;
  device->tickSeconds = properties.limits.timestampPeriod * 1e-9;
  return FFTC_RT_SUCCESS;
}

static int createLayout(fftc_vulkan_device *device) {
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               device->info.push_bytes};
  VkPipelineLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &range};
  return VULKAN(device, vkCreatePipelineLayout, &info, NULL, &device->layout);
}

int fftc_vulkan_adopt(const fftc_vulkan_handles *handles,
                      fftc_vulkan_device **result) {
  if (!result)
    return FFTC_RT_NULL_POINTER;
  *result = NULL;
  if (!handles || !handles->instance || !handles->physical_device ||
      !handles->device || !handles->queue)
    return FFTC_RT_NULL_POINTER;
  fftc_vulkan_device *device = malloc(sizeof *device);
  if (!device)
    return FFTC_RT_OUT_OF_MEMORY;
  *device = (fftc_vulkan_device){.launch = fftc_launch_on_stream,
                                 .prepare = fftc_prepare_device,
                                 .handles = *handles,
                                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                                 .loadingMutex = PTHREAD_MUTEX_INITIALIZER};
  int status = describe(device);
  if (!status)
    status = createLayout(device);
  if (status)
    free(device);
  else
    *result = device;
  return status;
}

/// Prefers a family that cannot draw: on NVIDIA's GPUs, its kernels get twice
/// the shared memory of a multiprocessor.
static bool chooseFamily(const Vulkan *api, VkPhysicalDevice physical,
                         uint32_t *chosen) {
  VkQueueFamilyProperties families[kMostFamilies];
  uint32_t count = listFamilies(api, physical, families);
  const uint32_t masks[] = {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT,
                            VK_QUEUE_COMPUTE_BIT};
  for (size_t i = 0; i < sizeof masks / sizeof *masks; ++i)
    for (*chosen = 0; *chosen < count; ++*chosen)
      if ((families[*chosen].queueFlags & masks[i]) == VK_QUEUE_COMPUTE_BIT)
        return true;
  return false;
}

/// Fills in all handles but the instance.
static int createDevice(const Vulkan *api, int index,
                        fftc_vulkan_handles *handles) {
  VkPhysicalDevice physical;
  fftc_vulkan_info has;
  TRY(fftc_find_physical_device(api, handles->instance, index, &physical));
  fftc_describe_physical_device(api, physical, &has);
  uint32_t family;
  if (!has.is_usable || !chooseFamily(api, physical, &family))
    return FFTC_RT_NO_VULKAN_DEVICE;

  Features features;
  fftc_chain_features(&features);
  features.addresses.bufferDeviceAddress = true;
  features.core.features.shaderInt64 = true;
  features.core.features.shaderFloat64 = has.has_f64;
  features.halves.storageBuffer16BitAccess = has.has_narrow_storage;
  features.bytes.storageBuffer8BitAccess = has.has_narrow_storage;
  const float priority = 1;
  VkDeviceQueueCreateInfo queueInfo = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = family,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &features.core,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queueInfo};
  VkDevice device;
  VkQueue queue;
  TRY(fftc_translate_vulkan(
      api->vkCreateDevice(physical, &info, NULL, &device)));
  api->vkGetDeviceQueue(device, family, 0, &queue);
  *handles =
      (fftc_vulkan_handles){handles->instance, physical, device, queue, family};
  return FFTC_RT_SUCCESS;
}

static void destroyHandles(const Vulkan *api,
                           const fftc_vulkan_handles *handles) {
  if (handles->device)
    api->vkDestroyDevice(handles->device, NULL);
  api->vkDestroyInstance(handles->instance, NULL);
}

int fftc_vulkan_open(int index, fftc_vulkan_device **device) {
  if (!device)
    return FFTC_RT_NULL_POINTER;
  *device = NULL;
  Vulkan api;
  VkInstance instance;
  TRY(fftc_create_instance(&instance, &api));
  fftc_vulkan_handles handles = {.instance = instance};
  int status = createDevice(&api, index, &handles);
  if (!status)
    status = fftc_vulkan_adopt(&handles, device);
  if (status)
    destroyHandles(&api, &handles);
  else
    (*device)->ownsHandles = true;
  return status;
}

void fftc_vulkan_close(fftc_vulkan_device *device) {
  if (!device)
    return;
  fftc_free_pipelines(device);
  fftc_free_buffers(device);
  ON_DEVICE(device, vkDestroyPipelineLayout, device->layout, NULL);
  if (device->ownsHandles)
    destroyHandles(&device->api, &device->handles);
  free(device);
}

const fftc_vulkan_handles *fftc_vulkan_get_handles(fftc_vulkan_device *device) {
  return device ? &device->handles : NULL;
}

const fftc_vulkan_info *fftc_vulkan_get_info(fftc_vulkan_device *device) {
  return device ? &device->info : NULL;
}
