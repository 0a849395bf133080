// A Vulkan loader that passes all on to the real one, but for the fault or the
// limit that $FAULT names.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static PFN_vkGetPhysicalDeviceFeatures2 getFeatures;
static PFN_vkGetPhysicalDeviceProperties2 getProperties;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties getFamilies;
static PFN_vkGetDeviceQueue getQueue;
static PFN_vkCmdDispatch dispatch;

static int has(const char *fault) { return !strcmp(getenv("FAULT"), fault); }

static VkResult loseDevice(void) { return VK_ERROR_DEVICE_LOST; }

static void lowerFeatures(VkPhysicalDevice device,
                          VkPhysicalDeviceFeatures2 *all) {
  getFeatures(device, all);
  all->features.shaderFloat64 &= !has("f64");
  all->features.shaderInt64 &= !has("int64");
}

static void lowerLimits(VkPhysicalDevice device,
                        VkPhysicalDeviceProperties2 *all) {
  getProperties(device, all);
  if (has("blocks"))
    all->properties.limits.maxComputeWorkGroupCount[0] = 3;
  VkPhysicalDeviceMaintenance3Properties *memory = all->pNext;
  if (has("buffer"))
    memory->maxMemoryAllocationSize = 4096;
}

/// Makes three families of lavapipe's one, as a discrete GPU has.
static void addFamilies(VkPhysicalDevice device, uint32_t *count,
                        VkQueueFamilyProperties *all) {
  getFamilies(device, count, all);
  *count = 3;
  all[1] = all[2] = all[0];
  all[1].queueFlags = VK_QUEUE_TRANSFER_BIT;
  all[2].queueFlags = VK_QUEUE_TRANSFER_BIT | VK_QUEUE_COMPUTE_BIT;
}

static void reportFamily(VkDevice device, uint32_t family, uint32_t index,
                         VkQueue *queue) {
  printf("family %u\n", family);
  getQueue(device, family, index, queue);
}

static void checkDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                          uint32_t z) {
  if (has("blocks") && x > 3)
    abort();
  dispatch(commands, x, y, z);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                         const char *name) {
  PFN_vkGetInstanceProcAddr find =
      dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
  PFN_vkVoidFunction real = find(instance, name);
#define WRAP(function, original, wrapper)                                      \
  if (!strcmp(name, #function)) {                                              \
    original = (PFN_##function)real;                                           \
    return (PFN_vkVoidFunction)wrapper;                                        \
  }
  WRAP(vkGetPhysicalDeviceFeatures2, getFeatures, lowerFeatures)
  WRAP(vkGetPhysicalDeviceProperties2, getProperties, lowerLimits)
  WRAP(vkCmdDispatch, dispatch, checkDispatch)
  if (has("families")) {
    WRAP(vkGetPhysicalDeviceQueueFamilyProperties, getFamilies, addFamilies)
    WRAP(vkGetDeviceQueue, getQueue, reportFamily)
  }
  if (has("lost") && !strcmp(name, "vkQueueSubmit"))
    return (PFN_vkVoidFunction)loseDevice;
  return real;
}
