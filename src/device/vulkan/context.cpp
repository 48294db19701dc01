#include "device/vulkan/context.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "device/vulkan/vulkan_device.h"

namespace kiln::vulkan {
namespace {

constexpr const char* validationLayer = "VK_LAYER_KHRONOS_validation";

struct Candidate {
    vk::raii::PhysicalDevice physical;
    DeviceInfo info;
    // By kind of device, then in the loader's order.
    std::pair<int, size_t> rank;
    uint32_t computeFamily = 0;
};

VkBool32 abortOnFinding(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                        const VkDebugUtilsMessengerCallbackDataEXT* finding, void*) {
    std::fprintf(stderr, "kiln: Vulkan validation: %s\n", finding->pMessage);
    std::abort();
}

vk::raii::Instance createInstance(const vk::raii::Context& loader, bool validates) {
    const vk::ApplicationInfo application{.pApplicationName = "kiln", .apiVersion = VK_API_VERSION_1_2};
    vk::InstanceCreateInfo create{.pApplicationInfo = &application};
    const auto hazards = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT features{.enabledValidationFeatureCount = 1,
                                             .pEnabledValidationFeatures = &hazards};
    const char* debugExtension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (validates) {
        create.pNext = &features;
        create.enabledLayerCount = 1;
        create.ppEnabledLayerNames = &validationLayer;
        create.enabledExtensionCount = 1;
        create.ppEnabledExtensionNames = &debugExtension;
    }
    return {loader, create};
}

struct Instance {
    explicit Instance(bool validates) : instance(createInstance(loader, validates)) {
        using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
        if (!validates) return;
        messenger = {instance, vk::DebugUtilsMessengerCreateInfoEXT{
                                   .messageSeverity = Severity::eWarning | Severity::eError,
                                   .messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation,
                                   .pfnUserCallback = abortOnFinding}};
    }

    vk::raii::Context loader;
    vk::raii::Instance instance;
    vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
};

// Null with no loader or no driver. It is never destroyed, since drivers unload in no fixed order at exit.
const Instance* sharedInstance() {
    static const Instance* const shared = []() -> const Instance* {
        // Kiln orders devices itself. Mesa's layer for that would look for a display, and complain.
        setenv("NODEVICE_SELECT", "1", 0);
        try {
            return new Instance(std::getenv("KILN_VULKAN_VALIDATION") != nullptr);
        } catch (const vk::LayerNotPresentError&) {
            fail("KILN_VULKAN_VALIDATION is set, but the package vulkan-validationlayers is not installed");
        } catch (const std::runtime_error&) {
            return nullptr;
        }
    }();
    return shared;
}

std::optional<uint32_t> findFamily(const vk::raii::PhysicalDevice& physical, vk::QueueFlags with,
                                   vk::QueueFlags without) {
    const std::vector<vk::QueueFamilyProperties> families = physical.getQueueFamilyProperties();
    for (uint32_t i = 0; i < families.size(); ++i) {
        const vk::QueueFlags flags = families[i].queueFlags;
        if ((flags & with) && !(flags & without) && families[i].timestampValidBits > 0) return i;
    }
    return std::nullopt;
}

int rankOf(vk::PhysicalDeviceType type) {
    switch (type) {
        case vk::PhysicalDeviceType::eDiscreteGpu: return 0;
        case vk::PhysicalDeviceType::eIntegratedGpu: return 1;
        case vk::PhysicalDeviceType::eCpu: return 3;
        default: return 2;
    }
}

std::optional<Candidate> examine(const vk::raii::PhysicalDevice& physical, size_t position) {
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    if (properties.apiVersion < VK_API_VERSION_1_2) return std::nullopt;
    const auto chain = physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                                               vk::PhysicalDeviceDriverProperties>();
    const auto& subgroups = chain.get<vk::PhysicalDeviceVulkan11Properties>();
    const std::optional<uint32_t> family = findFamily(physical, vk::QueueFlagBits::eCompute, {});
    if (!family || !(subgroups.subgroupSupportedOperations & vk::SubgroupFeatureFlagBits::eQuad)) return std::nullopt;

    const bool isLavapipe = chain.get<vk::PhysicalDeviceDriverProperties>().driverID == vk::DriverId::eMesaLlvmpipe;
    const DeviceInfo info{
        .name = properties.deviceName.data(),
        .isGpu = properties.deviceType != vk::PhysicalDeviceType::eCpu,
        .hasDoubles = physical.getFeatures().shaderFloat64 == VK_TRUE,
        .maxImageSide = static_cast<int>(properties.limits.maxImageDimension2D),
        .maxBufferBytes = std::min<size_t>(properties.limits.maxStorageBufferRange, subgroups.maxMemoryAllocationSize),
        .loopLimit = isLavapipe ? 65535U : 0U,
    };
    return Candidate{physical, info, {rankOf(properties.deviceType), position}, *family};
}

std::vector<Candidate> listCandidates() {
    std::vector<Candidate> candidates;
    const Instance* shared = sharedInstance();
    if (!shared) return candidates;
    try {
        for (const vk::raii::PhysicalDevice& physical : vk::raii::PhysicalDevices(shared->instance)) {
            if (std::optional<Candidate> candidate = examine(physical, candidates.size()))
                candidates.push_back(std::move(*candidate));
        }
    } catch (const vk::InitializationFailedError&) {
        // The loader's answer when its drivers find no hardware.
        return {};
    }
    std::ranges::sort(candidates, {}, &Candidate::rank);
    for (size_t i = 0; i < candidates.size(); ++i) candidates[i].info.id = fmt::format("vulkan:{}", i);
    return candidates;
}

vk::raii::Device createDevice(const vk::raii::PhysicalDevice& physical, const std::vector<uint32_t>& families) {
    const float priority = 1;
    std::vector<vk::DeviceQueueCreateInfo> queues;
    queues.reserve(families.size());
    for (const uint32_t family : families) {
        queues.push_back({.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
    }
    const vk::PhysicalDeviceFeatures offered = physical.getFeatures();
    const vk::PhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE,
                                              .shaderImageGatherExtended = offered.shaderImageGatherExtended,
                                              .shaderFloat64 = offered.shaderFloat64,
                                              .shaderInt64 = offered.shaderInt64};
    const vk::PhysicalDeviceVulkan12Features newer{.timelineSemaphore = VK_TRUE};
    return {physical, vk::DeviceCreateInfo{.pNext = &newer,
                                           .queueCreateInfoCount = static_cast<uint32_t>(queues.size()),
                                           .pQueueCreateInfos = queues.data(),
                                           .pEnabledFeatures = &features}};
}

}  // namespace

Context::Context(size_t index) {
    const std::vector<Candidate> candidates = listCandidates();
    if (candidates.empty()) {
        fail(
            "no Vulkan 1.2 device was found; install your GPU's Vulkan driver, or the packages libvulkan1 and "
            "mesa-vulkan-drivers, or use --device cpu");
    }
    if (index >= candidates.size()) fail("there is no device vulkan:{}; `kiln devices` lists them", index);
    const Candidate& chosen = candidates[index];
    info = chosen.info;
    limits = chosen.physical.getProperties().limits;
    memory = chosen.physical.getMemoryProperties();
    families = {chosen.computeFamily};
    using Flag = vk::QueueFlagBits;
    if (const auto copier = findFamily(chosen.physical, Flag::eTransfer, Flag::eCompute | Flag::eGraphics)) {
        families.push_back(*copier);
    }
    device = explainingErrors(info, [&] { return createDevice(chosen.physical, families); });
}

vk::raii::DeviceMemory Context::allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                         vk::MemoryPropertyFlags preferred) const {
    for (const vk::MemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            return {device, vk::MemoryAllocateInfo{.allocationSize = needs.size, .memoryTypeIndex = type}};
        }
    }
    fail("{} has no suitable memory", info.name);
}

}  // namespace kiln::vulkan

std::vector<kiln::DeviceInfo> kiln::listVulkanDevices() {
    std::vector<DeviceInfo> devices;
    for (const vulkan::Candidate& candidate : vulkan::listCandidates()) devices.push_back(candidate.info);
    return devices;
}
