// A Vulkan layer that makes lavapipe pass for drivers that the tests cannot have. KILN_SHIM lists its traits:
//
//   gpu                  a discrete GPU
//   vulkan-1.1, no-quads, no-doubles, no-int64, no-float-filter, few-buffers
//                        lacks that; using a hidden feature aborts
//   portability          has VK_KHR_portability_subset, which must be enabled
//   timestamp-bits=N     its clock wraps in the middle of every submission; with 0 it has none
//   group-us=N           each workgroup takes N microseconds on its clock, and 640 ms loses the device
//   reject               its compiler fails on pixel kernels
//   stall=N              its compiler takes N seconds over a pixel kernel that is not in the pipeline cache
//   lose-after=N         the device is lost after N submissions
//   hang                 no submission ever ends

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

std::optional<int> trait(const std::string& name) {
    std::istringstream list(std::getenv("KILN_SHIM") ? std::getenv("KILN_SHIM") : "");
    for (std::string word; std::getline(list, word, ',');) {
        if (word == name) return 1;
        if (word.starts_with(name + "=")) return std::stoi(word.substr(name.size() + 1));
    }
    return std::nullopt;
}

void forbid(bool isMisused, const char* what) {
    if (!isMisused) return;
    std::fprintf(stderr, "driver shim: %s\n", what);
    std::abort();
}

constexpr const char* portabilitySubset = "VK_KHR_portability_subset";

VkInstance instance = nullptr;
PFN_vkGetInstanceProcAddr nextInstanceFunction = nullptr;
PFN_vkGetDeviceProcAddr nextDeviceFunction = nullptr;
std::atomic<VkDevice> anyDevice = nullptr;

std::mutex mutex;
std::set<VkShaderModule> pixelKernels;
std::set<VkPipelineCache> filledCaches;
uint64_t groupsRecorded = 0;
std::map<VkQueryPool, uint64_t> groupsTimed;
std::atomic<int> submissions = 0;

#define NEXT_OF_INSTANCE(name) reinterpret_cast<PFN_vk##name>(nextInstanceFunction(instance, "vk" #name))
#define NEXT_OF_DEVICE(name) reinterpret_cast<PFN_vk##name>(nextDeviceFunction(anyDevice, "vk" #name))

template <typename Structure>
Structure* findInChain(const void* chain, VkStructureType type) {
    auto* link = static_cast<const VkBaseInStructure*>(chain);
    while (link && link->sType != type) link = link->pNext;
    return reinterpret_cast<Structure*>(const_cast<VkBaseInStructure*>(link));
}

// Takes this layer's entry from the loader's list of layers.
template <typename LoaderInfo>
auto takeLayerLink(const void* chain, VkStructureType type) {
    auto* info = findInChain<LoaderInfo>(chain, type);
    while (info->function != VK_LAYER_LINK_INFO) info = findInChain<LoaderInfo>(info->pNext, type);
    const auto* link = info->u.pLayerInfo;
    info->u.pLayerInfo = link->pNext;
    return link;
}

VkResult CreateInstance(const VkInstanceCreateInfo* create, const VkAllocationCallbacks* allocator, VkInstance* made) {
    nextInstanceFunction =
        takeLayerLink<VkLayerInstanceCreateInfo>(create->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            ->pfnNextGetInstanceProcAddr;
    const VkResult result = NEXT_OF_INSTANCE(CreateInstance)(create, allocator, made);
    instance = *made;
    return result;
}

VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* create,
                      const VkAllocationCallbacks* allocator, VkDevice* made) {
    nextDeviceFunction =
        takeLayerLink<VkLayerDeviceCreateInfo>(create->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            ->pfnNextGetDeviceProcAddr;
    forbid(trait("no-doubles") && create->pEnabledFeatures->shaderFloat64, "shaderFloat64 was enabled");
    forbid(trait("no-int64") && create->pEnabledFeatures->shaderInt64, "shaderInt64 was enabled");
    std::vector extensions(create->ppEnabledExtensionNames,
                           create->ppEnabledExtensionNames + create->enabledExtensionCount);
    const bool isEnabled =
        std::erase_if(extensions, [](const char* name) { return std::strcmp(name, portabilitySubset) == 0; }) > 0;
    forbid(isEnabled != trait("portability").has_value(), "the portability subset must be enabled where it is offered");
    VkDeviceCreateInfo passed = *create;
    passed.enabledExtensionCount = extensions.size();
    passed.ppEnabledExtensionNames = extensions.data();
    const VkResult result = NEXT_OF_INSTANCE(CreateDevice)(physical, &passed, allocator, made);
    anyDevice = *made;
    return result;
}

VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                                            VkExtensionProperties* extensions) {
    const VkResult result = NEXT_OF_INSTANCE(EnumerateDeviceExtensionProperties)(physical, layer, count, extensions);
    // Kiln uses none of the driver's own, so one can give up its place.
    if (extensions && trait("portability"))
        std::snprintf(extensions[0].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s", portabilitySubset);
    return result;
}

void GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
    NEXT_OF_INSTANCE(GetPhysicalDeviceProperties)(physical, properties);
    if (trait("gpu")) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (trait("vulkan-1.1")) properties->apiVersion = VK_API_VERSION_1_1;
    if (trait("few-buffers")) properties->limits.maxPerStageDescriptorStorageBuffers = 4;
    properties->limits.timestampPeriod = 1000;
}

void GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
    NEXT_OF_INSTANCE(GetPhysicalDeviceProperties2)(physical, properties);
    auto* subgroups = findInChain<VkPhysicalDeviceVulkan11Properties>(
        properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    if (subgroups && trait("no-quads")) subgroups->subgroupSupportedOperations &= ~VK_SUBGROUP_FEATURE_QUAD_BIT;
}

void GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures* features) {
    NEXT_OF_INSTANCE(GetPhysicalDeviceFeatures)(physical, features);
    if (trait("no-doubles")) features->shaderFloat64 = VK_FALSE;
    if (trait("no-int64")) features->shaderInt64 = VK_FALSE;
}

void GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format, VkFormatProperties* properties) {
    NEXT_OF_INSTANCE(GetPhysicalDeviceFormatProperties)(physical, format, properties);
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT && trait("no-float-filter")) {
        properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    }
}

void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t* count,
                                            VkQueueFamilyProperties* families) {
    NEXT_OF_INSTANCE(GetPhysicalDeviceQueueFamilyProperties)(physical, count, families);
    for (uint32_t i = 0; families && i < *count; ++i)
        families[i].timestampValidBits = trait("timestamp-bits").value_or(64);
}

VkResult CreateSampler(VkDevice device, const VkSamplerCreateInfo* create, const VkAllocationCallbacks* allocator,
                       VkSampler* made) {
    const bool blends = create->magFilter == VK_FILTER_LINEAR || create->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR;
    forbid(blends && trait("no-float-filter"), "a linear sampler was made");
    return NEXT_OF_DEVICE(CreateSampler)(device, create, allocator, made);
}

VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* create,
                            const VkAllocationCallbacks* allocator, VkShaderModule* made) {
    constexpr uint32_t opCapability = 2 << 16 | 17;
    for (const uint32_t* word = create->pCode + 5; word[0] == opCapability; word += 2) {
        forbid((word[1] == 10 && trait("no-doubles")) || (word[1] == 11 && trait("no-int64")),
               "a hidden capability was used");
    }
    const VkResult result = NEXT_OF_DEVICE(CreateShaderModule)(device, create, allocator, made);
    const std::string_view code(reinterpret_cast<const char*>(create->pCode), create->codeSize);
    const std::scoped_lock lock(mutex);
    pixelKernels.erase(*made);
    if (code.find("kernelNumber") != std::string_view::npos) pixelKernels.insert(*made);
    return result;
}

VkResult CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo* create,
                             const VkAllocationCallbacks* allocator, VkPipelineCache* made) {
    const VkResult result = NEXT_OF_DEVICE(CreatePipelineCache)(device, create, allocator, made);
    const std::scoped_lock lock(mutex);
    filledCaches.erase(*made);
    if (create->initialDataSize > 0) filledCaches.insert(*made);
    return result;
}

VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo* create, const VkAllocationCallbacks* allocator,
                                VkPipeline* made) {
    std::unique_lock lock(mutex);
    const bool isCompiled = pixelKernels.contains(create->stage.module) && !filledCaches.contains(cache);
    lock.unlock();
    if (isCompiled) std::this_thread::sleep_for(std::chrono::seconds(trait("stall").value_or(0)));
    if (!isCompiled || !trait("reject"))
        return NEXT_OF_DEVICE(CreateComputePipelines)(device, cache, count, create, allocator, made);
    *made = VK_NULL_HANDLE;
    return VK_ERROR_UNKNOWN;
}

void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    NEXT_OF_DEVICE(CmdDispatch)(commands, x, y, z);
    const std::scoped_lock lock(mutex);
    groupsRecorded += uint64_t{x} * y * z;
}

void CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool, uint32_t query) {
    forbid(trait("timestamp-bits") == 0, "a timestamp was written");
    NEXT_OF_DEVICE(CmdWriteTimestamp)(commands, stage, pool, query);
    const std::scoped_lock lock(mutex);
    groupsTimed[pool] = groupsRecorded;
    groupsRecorded = 0;
}

VkResult GetQueryPoolResults(VkDevice, VkQueryPool pool, uint32_t, uint32_t, size_t, void* results, VkDeviceSize,
                             VkQueryResultFlags) {
    constexpr uint64_t watchdogMicroseconds = 640'000;
    const std::scoped_lock lock(mutex);
    const uint64_t microseconds = 1 + groupsTimed[pool] * trait("group-us").value_or(0);
    const uint64_t mask = UINT64_MAX >> (64 - trait("timestamp-bits").value_or(64));
    auto* ticks = static_cast<uint64_t*>(results);
    ticks[0] = mask - microseconds / 2;
    ticks[1] = (ticks[0] + microseconds) & mask;
    return microseconds > watchdogMicroseconds ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    if (++submissions > trait("lose-after").value_or(INT32_MAX)) return VK_ERROR_DEVICE_LOST;
    return NEXT_OF_DEVICE(QueueSubmit)(queue, count, submits, fence);
}

VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* until, uint64_t timeout) {
    while (trait("hang")) {
        std::fputs("driver shim: hanging\n", stderr);
        std::this_thread::sleep_for(std::chrono::minutes(1));
    }
    return NEXT_OF_DEVICE(WaitSemaphores)(device, until, timeout);
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance asked, const char* name);
PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char* name);

PFN_vkVoidFunction ownFunction(const std::string& name) {
#define ENTRY(name) {"vk" #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vk##name>(name))}
    static const std::map<std::string, PFN_vkVoidFunction> functions = {ENTRY(GetInstanceProcAddr),
                                                                        ENTRY(GetDeviceProcAddr),
                                                                        ENTRY(CreateInstance),
                                                                        ENTRY(CreateDevice),
                                                                        ENTRY(EnumerateDeviceExtensionProperties),
                                                                        ENTRY(GetPhysicalDeviceProperties),
                                                                        ENTRY(GetPhysicalDeviceProperties2),
                                                                        ENTRY(GetPhysicalDeviceFeatures),
                                                                        ENTRY(GetPhysicalDeviceFormatProperties),
                                                                        ENTRY(GetPhysicalDeviceQueueFamilyProperties),
                                                                        ENTRY(CreateSampler),
                                                                        ENTRY(CreateShaderModule),
                                                                        ENTRY(CreatePipelineCache),
                                                                        ENTRY(CreateComputePipelines),
                                                                        ENTRY(CmdDispatch),
                                                                        ENTRY(CmdWriteTimestamp),
                                                                        ENTRY(GetQueryPoolResults),
                                                                        ENTRY(QueueSubmit),
                                                                        ENTRY(WaitSemaphores)};
    return functions.contains(name) ? functions.at(name) : nullptr;
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance asked, const char* name) {
    const PFN_vkVoidFunction own = ownFunction(name);
    return own || !nextInstanceFunction ? own : nextInstanceFunction(asked, name);
}

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char* name) {
    const PFN_vkVoidFunction own = ownFunction(name);
    return own ? own : nextDeviceFunction(device, name);
}

}  // namespace

extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
