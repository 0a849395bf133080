//===- VulkanApi.h - What the runtime uses of Vulkan ----------------------===//
//
// Takes the place of vulkan.h, so that building needs no SDK. Enumerations are
// 32-bit integers, and fields that the runtime never names are `unused`. A test
// compiles the runtime with each of the two headers, and compares the code.
//
//===----------------------------------------------------------------------===//

#ifndef FFTC_RUNTIME_VULKAN_VULKANAPI_H
#define FFTC_RUNTIME_VULKAN_VULKANAPI_H

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming)

typedef struct VkBuffer_T *VkBuffer;
typedef struct VkCommandBuffer_T *VkCommandBuffer;
typedef struct VkCommandPool_T *VkCommandPool;
typedef struct VkDevice_T *VkDevice;
typedef struct VkDeviceMemory_T *VkDeviceMemory;
typedef struct VkFence_T *VkFence;
typedef struct VkInstance_T *VkInstance;
typedef struct VkPhysicalDevice_T *VkPhysicalDevice;
typedef struct VkPipeline_T *VkPipeline;
typedef struct VkPipelineLayout_T *VkPipelineLayout;
typedef struct VkQueryPool_T *VkQueryPool;
typedef struct VkQueue_T *VkQueue;
typedef struct VkShaderModule_T *VkShaderModule;

typedef void (*PFN_vkVoidFunction)(void);

enum { VK_API_VERSION_1_2 = 1U << 22 | 2U << 12 };

typedef enum {
  VK_SUCCESS = 0,
  VK_INCOMPLETE = 5,
  VK_ERROR_OUT_OF_HOST_MEMORY = -1,
  VK_ERROR_OUT_OF_DEVICE_MEMORY = -2,
  VK_ERROR_INITIALIZATION_FAILED = -3,
  VK_ERROR_DEVICE_LOST = -4,
  VK_ERROR_INCOMPATIBLE_DRIVER = -9,
} VkResult;

enum {
  VK_STRUCTURE_TYPE_APPLICATION_INFO = 0,
  VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1,
  VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO = 2,
  VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO = 3,
  VK_STRUCTURE_TYPE_SUBMIT_INFO = 4,
  VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO = 5,
  VK_STRUCTURE_TYPE_FENCE_CREATE_INFO = 8,
  VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO = 11,
  VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO = 12,
  VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO = 16,
  VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO = 18,
  VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO = 29,
  VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO = 30,
  VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO = 39,
  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO = 40,
  VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO = 42,
  VK_STRUCTURE_TYPE_MEMORY_BARRIER = 46,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 = 1000059000,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 = 1000059001,
  VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO = 1000060000,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES = 1000083000,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES = 1000168000,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES = 1000177000,
  VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO = 1000244001,
  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES = 1000257000,

  VK_ACCESS_SHADER_READ_BIT = 0x20,
  VK_ACCESS_SHADER_WRITE_BIT = 0x40,
  VK_ACCESS_HOST_READ_BIT = 0x2000,
  VK_ACCESS_MEMORY_READ_BIT = 0x8000,
  VK_ACCESS_MEMORY_WRITE_BIT = 0x10000,
  VK_BUFFER_USAGE_TRANSFER_SRC_BIT = 0x1,
  VK_BUFFER_USAGE_TRANSFER_DST_BIT = 0x2,
  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT = 0x20,
  VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT = 0x20000,
  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT = 0x2,
  VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT = 0x1,
  VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT = 0x2,
  VK_MEMORY_PROPERTY_HOST_COHERENT_BIT = 0x4,
  VK_MEMORY_PROPERTY_HOST_CACHED_BIT = 0x8,
  VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU = 2,
  VK_PHYSICAL_DEVICE_TYPE_CPU = 4,
  VK_PIPELINE_BIND_POINT_COMPUTE = 1,
  VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT = 0x800,
  VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT = 0x2000,
  VK_PIPELINE_STAGE_HOST_BIT = 0x4000,
  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT = 0x10000,
  VK_QUERY_RESULT_64_BIT = 0x1,
  VK_QUERY_RESULT_WAIT_BIT = 0x2,
  VK_QUERY_TYPE_TIMESTAMP = 2,
  VK_QUEUE_GRAPHICS_BIT = 0x1,
  VK_QUEUE_COMPUTE_BIT = 0x2,
  VK_SHADER_STAGE_COMPUTE_BIT = 0x20,
};

//===----------------------------------------------------------------------===//
// Plain structures
//===----------------------------------------------------------------------===//

typedef struct {
  uint32_t unused0[8], maxPushConstantsSize;
  uint64_t unused1[22];
  uint32_t maxComputeSharedMemorySize, maxComputeWorkGroupCount[3];
  uint32_t maxComputeWorkGroupInvocations, maxComputeWorkGroupSize[3];
  uint64_t unused2[22];
  float timestampPeriod;
  uint64_t unused3[9];
} VkPhysicalDeviceLimits;

typedef struct {
  uint32_t apiVersion, unused0[3], deviceType;
  char deviceName[256], unused1[16];
  VkPhysicalDeviceLimits limits;
  uint32_t unused2[5];
} VkPhysicalDeviceProperties;

typedef struct {
  uint32_t unused0[39], shaderFloat64, shaderInt64, unused1[14];
} VkPhysicalDeviceFeatures;

typedef struct {
  uint32_t memoryTypeCount;
  struct {
    uint32_t propertyFlags, heapIndex;
  } memoryTypes[32];
  uint32_t memoryHeapCount;
  struct {
    uint64_t size, unused;
  } memoryHeaps[16];
} VkPhysicalDeviceMemoryProperties;

typedef struct {
  uint32_t queueFlags, queueCount, timestampValidBits, unused[3];
} VkQueueFamilyProperties;

typedef struct {
  uint64_t size, alignment;
  uint32_t memoryTypeBits;
} VkMemoryRequirements;

typedef struct {
  uint64_t srcOffset, dstOffset, size;
} VkBufferCopy;

typedef struct {
  uint32_t stageFlags, offset, size;
} VkPushConstantRange;

//===----------------------------------------------------------------------===//
// Structures that can be chained
//===----------------------------------------------------------------------===//

#define VK_CHAINED(name, ...)                                                  \
  typedef struct {                                                             \
    uint32_t sType;                                                            \
    const void *pNext;                                                         \
    __VA_ARGS__;                                                               \
  } name // NOLINT(bugprone-macro-parentheses)

// clang-format off
VK_CHAINED(VkApplicationInfo, uint64_t unused[2]; const char *pEngineName;
           uint32_t engineVersion, apiVersion);
VK_CHAINED(VkInstanceCreateInfo, uint32_t flags;
           const VkApplicationInfo *pApplicationInfo; uint64_t unused[4]);
VK_CHAINED(VkPhysicalDeviceProperties2, VkPhysicalDeviceProperties properties);
VK_CHAINED(VkPhysicalDeviceMaintenance3Properties, uint32_t unused;
           uint64_t maxMemoryAllocationSize);
VK_CHAINED(VkPhysicalDeviceFeatures2, VkPhysicalDeviceFeatures features);
VK_CHAINED(VkPhysicalDeviceBufferDeviceAddressFeatures,
           uint32_t bufferDeviceAddress, unused[2]);
VK_CHAINED(VkPhysicalDevice16BitStorageFeatures,
           uint32_t storageBuffer16BitAccess, unused[3]);
VK_CHAINED(VkPhysicalDevice8BitStorageFeatures,
           uint32_t storageBuffer8BitAccess, unused[2]);
VK_CHAINED(VkDeviceQueueCreateInfo, uint32_t flags, queueFamilyIndex, queueCount;
           const float *pQueuePriorities);
VK_CHAINED(VkDeviceCreateInfo, uint32_t flags, queueCreateInfoCount;
           const VkDeviceQueueCreateInfo *pQueueCreateInfos; uint64_t unused[5]);

VK_CHAINED(VkBufferCreateInfo, uint32_t flags; uint64_t size;
           uint32_t usage, sharingMode; uint64_t unused[2]);
VK_CHAINED(VkBufferDeviceAddressInfo, VkBuffer buffer);
VK_CHAINED(VkMemoryAllocateInfo, uint64_t allocationSize;
           uint32_t memoryTypeIndex);
VK_CHAINED(VkMemoryAllocateFlagsInfo, uint32_t flags, deviceMask);

VK_CHAINED(VkShaderModuleCreateInfo, uint32_t flags; size_t codeSize;
           const uint32_t *pCode);
VK_CHAINED(VkPipelineLayoutCreateInfo, uint64_t unused[2];
           uint32_t pushConstantRangeCount;
           const VkPushConstantRange *pPushConstantRanges);
VK_CHAINED(VkPipelineShaderStageCreateInfo, uint32_t flags, stage;
           VkShaderModule module; const char *pName; const void *unused);
VK_CHAINED(VkComputePipelineCreateInfo, uint32_t flags;
           VkPipelineShaderStageCreateInfo stage; VkPipelineLayout layout;
           uint64_t unused[2]);

VK_CHAINED(VkCommandPoolCreateInfo, uint32_t flags, queueFamilyIndex);
VK_CHAINED(VkCommandBufferAllocateInfo, VkCommandPool commandPool;
           uint32_t level, commandBufferCount);
VK_CHAINED(VkCommandBufferBeginInfo, uint32_t flags; const void *unused);
VK_CHAINED(VkMemoryBarrier, uint32_t srcAccessMask, dstAccessMask);
VK_CHAINED(VkQueryPoolCreateInfo, uint32_t flags, queryType, queryCount, unused);
VK_CHAINED(VkFenceCreateInfo, uint32_t flags);
VK_CHAINED(VkSubmitInfo, uint64_t unused0[3]; uint32_t commandBufferCount;
           const VkCommandBuffer *pCommandBuffers; uint64_t unused1[2]);
// clang-format on

#undef VK_CHAINED

//===----------------------------------------------------------------------===//
// Functions. These are never linked; they give the types of what is loaded.
//===----------------------------------------------------------------------===//

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance, const char *);
VkResult vkCreateInstance(const VkInstanceCreateInfo *, const void *,
                          VkInstance *);
void vkDestroyInstance(VkInstance, const void *);
VkResult vkEnumeratePhysicalDevices(VkInstance, uint32_t *, VkPhysicalDevice *);
void vkGetPhysicalDeviceProperties(VkPhysicalDevice,
                                   VkPhysicalDeviceProperties *);
void vkGetPhysicalDeviceProperties2(VkPhysicalDevice,
                                    VkPhysicalDeviceProperties2 *);
void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice,
                                  VkPhysicalDeviceFeatures2 *);
void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice,
                                         VkPhysicalDeviceMemoryProperties *);
void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice, uint32_t *,
                                              VkQueueFamilyProperties *);
VkResult vkCreateDevice(VkPhysicalDevice, const VkDeviceCreateInfo *,
                        const void *, VkDevice *);
void vkDestroyDevice(VkDevice, const void *);
void vkGetDeviceQueue(VkDevice, uint32_t, uint32_t, VkQueue *);

VkResult vkCreateBuffer(VkDevice, const VkBufferCreateInfo *, const void *,
                        VkBuffer *);
void vkDestroyBuffer(VkDevice, VkBuffer, const void *);
void vkGetBufferMemoryRequirements(VkDevice, VkBuffer, VkMemoryRequirements *);
uint64_t vkGetBufferDeviceAddress(VkDevice, const VkBufferDeviceAddressInfo *);
VkResult vkAllocateMemory(VkDevice, const VkMemoryAllocateInfo *, const void *,
                          VkDeviceMemory *);
void vkFreeMemory(VkDevice, VkDeviceMemory, const void *);
VkResult vkBindBufferMemory(VkDevice, VkBuffer, VkDeviceMemory, uint64_t);
VkResult vkMapMemory(VkDevice, VkDeviceMemory, uint64_t, uint64_t, uint32_t,
                     void **);

VkResult vkCreateShaderModule(VkDevice, const VkShaderModuleCreateInfo *,
                              const void *, VkShaderModule *);
void vkDestroyShaderModule(VkDevice, VkShaderModule, const void *);
VkResult vkCreatePipelineLayout(VkDevice, const VkPipelineLayoutCreateInfo *,
                                const void *, VkPipelineLayout *);
void vkDestroyPipelineLayout(VkDevice, VkPipelineLayout, const void *);
VkResult vkCreateComputePipelines(VkDevice, void *, uint32_t,
                                  const VkComputePipelineCreateInfo *,
                                  const void *, VkPipeline *);
void vkDestroyPipeline(VkDevice, VkPipeline, const void *);

VkResult vkCreateCommandPool(VkDevice, const VkCommandPoolCreateInfo *,
                             const void *, VkCommandPool *);
void vkDestroyCommandPool(VkDevice, VkCommandPool, const void *);
VkResult vkAllocateCommandBuffers(VkDevice, const VkCommandBufferAllocateInfo *,
                                  VkCommandBuffer *);
VkResult vkBeginCommandBuffer(VkCommandBuffer,
                              const VkCommandBufferBeginInfo *);
VkResult vkEndCommandBuffer(VkCommandBuffer);
VkResult vkQueueSubmit(VkQueue, uint32_t, const VkSubmitInfo *, VkFence);
VkResult vkCreateFence(VkDevice, const VkFenceCreateInfo *, const void *,
                       VkFence *);
void vkDestroyFence(VkDevice, VkFence, const void *);
VkResult vkWaitForFences(VkDevice, uint32_t, const VkFence *, uint32_t,
                         uint64_t);
VkResult vkCreateQueryPool(VkDevice, const VkQueryPoolCreateInfo *,
                           const void *, VkQueryPool *);
void vkDestroyQueryPool(VkDevice, VkQueryPool, const void *);
VkResult vkGetQueryPoolResults(VkDevice, VkQueryPool, uint32_t, uint32_t,
                               size_t, void *, uint64_t, uint32_t);

void vkCmdBindPipeline(VkCommandBuffer, uint32_t, VkPipeline);
void vkCmdCopyBuffer(VkCommandBuffer, VkBuffer, VkBuffer, uint32_t,
                     const VkBufferCopy *);
void vkCmdDispatch(VkCommandBuffer, uint32_t, uint32_t, uint32_t);
void vkCmdPipelineBarrier(VkCommandBuffer, uint32_t, uint32_t, uint32_t,
                          uint32_t, const VkMemoryBarrier *, uint32_t,
                          const void *, uint32_t, const void *);
void vkCmdPushConstants(VkCommandBuffer, VkPipelineLayout, uint32_t, uint32_t,
                        uint32_t, const void *);
void vkCmdResetQueryPool(VkCommandBuffer, VkQueryPool, uint32_t, uint32_t);
void vkCmdWriteTimestamp(VkCommandBuffer, uint32_t, VkQueryPool, uint32_t);

// NOLINTEND(readability-identifier-naming)

#endif // FFTC_RUNTIME_VULKAN_VULKANAPI_H
