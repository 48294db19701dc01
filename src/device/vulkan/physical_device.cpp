#include "device/vulkan/physical_device.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "core/text.h"
#include "device/vulkan/vulkan_device.h"

namespace kiln::vulkan {
namespace {

constexpr const char* validationLayer = "VK_LAYER_KHRONOS_validation";
constexpr const char* noDriver =
    "no Vulkan driver found a device; install your GPU's driver, or the package mesa-vulkan-drivers for AMD and Intel";

bool offers(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& offered) { return offered.extensionName.data() == name; });
}

vk::raii::Instance createInstance(const vk::raii::Context& loader, bool validates) {
    const vk::ApplicationInfo application{.pApplicationName = "kiln", .apiVersion = VK_API_VERSION_1_2};
    vk::InstanceCreateInfo create{.pApplicationInfo = &application};
    std::vector<const char*> extensions;
    if (offers(loader.enumerateInstanceExtensionProperties(), VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        create.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    }
    const auto hazards = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT features{.enabledValidationFeatureCount = 1,
                                             .pEnabledValidationFeatures = &hazards};
    if (validates) {
        create.pNext = &features;
        create.enabledLayerCount = 1;
        create.ppEnabledLayerNames = &validationLayer;
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    }
    create.enabledExtensionCount = extensions.size();
    create.ppEnabledExtensionNames = extensions.data();
    return {loader, create};
}

vk::raii::DebugUtilsMessengerEXT abortOnFindings(const vk::raii::Instance& instance) {
    using Level = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    const auto onFinding = [](auto, auto, const auto* finding, void*) -> VkBool32 {
        std::fprintf(stderr, "kiln: Vulkan validation: %s\n", finding->pMessage);
        std::abort();
    };
    return {instance,
            vk::DebugUtilsMessengerCreateInfoEXT{.messageSeverity = Level::eWarning | Level::eError,
                                                 .messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation,
                                                 .pfnUserCallback = onFinding}};
}

struct Instance {
    explicit Instance(bool validates) {
        try {
            instance = createInstance(loader.emplace(), validates);
            if (validates) messenger = abortOnFindings(instance);
        } catch (const vk::LayerNotPresentError&) {
            fail("KILN_VULKAN_VALIDATION is set, but the package vulkan-validationlayers is not installed");
        } catch (const std::runtime_error&) {
            lack = loader ? noDriver : "the Vulkan loader was not found; install the package libvulkan1 to use a GPU";
        }
    }

    std::optional<vk::raii::Context> loader;
    vk::raii::Instance instance = nullptr;
    vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
    // Empty unless there is no instance.
    std::string lack;
};

// It is never destroyed, since drivers unload in no fixed order at exit.
const Instance& sharedInstance() {
    static const Instance* const shared = [] {
        // Kiln orders devices itself. Mesa's layer for that would look for a display, and complain.
        setenv("NODEVICE_SELECT", "1", 0);
        return new Instance(std::getenv("KILN_VULKAN_VALIDATION") != nullptr);
    }();
    return *shared;
}

std::vector<uint32_t> chooseFamilies(const std::vector<vk::QueueFamilyProperties>& families) {
    using Flag = vk::QueueFlagBits;
    std::vector<uint32_t> chosen;
    const auto choose = [&](vk::QueueFlags with, vk::QueueFlags without) {
        const auto found = std::ranges::find_if(
            families, [&](const auto& family) { return (family.queueFlags & with) && !(family.queueFlags & without); });
        if (found != families.end()) chosen.push_back(found - families.begin());
    };
    choose(Flag::eCompute, {});
    // Video and optical-flow engines can copy too, but are not made for it.
    if (!chosen.empty())
        choose(Flag::eTransfer, ~(Flag::eTransfer | Flag::eSparseBinding | Flag::eProtected) | Flag::eCompute);
    return chosen;
}

// Fails with what the device lacks.
PhysicalDevice examine(const vk::raii::PhysicalDevice& handle) {
    const vk::PhysicalDeviceProperties properties = handle.getProperties();
    const std::string name = properties.deviceName.data();
    const auto require = [&](bool isMet, std::string_view what) {
        if (!isMet) fail("{} cannot be used, as its driver lacks {}; a newer driver may have that", name, what);
    };
    require(properties.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
    const auto chain = handle.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                                             vk::PhysicalDeviceVulkan12Properties>();
    const auto& version11 = chain.get<vk::PhysicalDeviceVulkan11Properties>();
    const auto& version12 = chain.get<vk::PhysicalDeviceVulkan12Properties>();
    const std::vector<vk::QueueFamilyProperties> queues = handle.getQueueFamilyProperties();
    const std::vector<uint32_t> families = chooseFamilies(queues);
    require(!families.empty(), "a compute queue");
    require((version11.subgroupSupportedOperations & vk::SubgroupFeatureFlagBits::eQuad) &&
                (version11.subgroupSupportedStages & vk::ShaderStageFlagBits::eCompute),
            "subgroup quad operations in compute shaders");

    const bool isGpu = properties.deviceType != vk::PhysicalDeviceType::eCpu;
    const vk::FormatFeatureFlags floats =
        handle.getFormatProperties(vk::Format::eR32G32B32A32Sfloat).optimalTilingFeatures;
    const std::vector<vk::ExtensionProperties> extensions = handle.enumerateDeviceExtensionProperties();
    const DeviceInfo info{
        .name = name,
        .isGpu = isGpu,
        .hasDoubles = handle.getFeatures().shaderFloat64 == VK_TRUE,
        .filtersFloats = static_cast<bool>(floats & vk::FormatFeatureFlagBits::eSampledImageFilterLinear),
        .canPreserveNan = version12.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE,
        .canFlushDenormals = version12.shaderDenormFlushToZeroFloat32 == VK_TRUE &&
                             version12.denormBehaviorIndependence != vk::ShaderFloatControlsIndependence::eNone,
        // Linux's own drivers all have one. NVIDIA's lets a data-centre GPU run a kernel for as long as it takes.
        .hasWatchdog = isGpu && version12.driverID != vk::DriverId::eNvidiaProprietary,
        .maxImageSide = static_cast<int>(properties.limits.maxImageDimension2D),
        .maxBufferBytes = std::min<size_t>(properties.limits.maxStorageBufferRange, version11.maxMemoryAllocationSize),
    };
    return {.handle = handle,
            .info = info,
            .properties = properties,
            .driver = version12.driverID,
            .subgroupOperations = version11.subgroupSupportedOperations,
            .families = families,
            .timestampBits = queues[families.front()].timestampValidBits,
            .isPortabilitySubset = offers(extensions, portabilitySubsetExtension),
            .canReconverge = offers(extensions, reconvergenceExtension)};
}

int rankOf(const PhysicalDevice& device) {
    switch (device.properties.deviceType) {
        case vk::PhysicalDeviceType::eDiscreteGpu: return 0;
        case vk::PhysicalDeviceType::eIntegratedGpu: return 1;
        case vk::PhysicalDeviceType::eCpu: return 3;
        default: return 2;
    }
}

struct Survey {
    // By kind of device, then in the loader's order.
    std::vector<PhysicalDevice> usable;
    std::vector<std::string> unusable;
};

Survey surveyDevices() {
    const Instance& shared = sharedInstance();
    if (!shared.lack.empty()) return {.unusable = {shared.lack}};
    Survey survey;
    try {
        for (const vk::raii::PhysicalDevice& handle : vk::raii::PhysicalDevices(shared.instance)) {
            try {
                PhysicalDevice device = examine(handle);
                const auto place = std::ranges::upper_bound(survey.usable, rankOf(device), {}, rankOf);
                survey.usable.insert(place, std::move(device));
            } catch (const Error& lack) {
                survey.unusable.push_back(lack.diagnostics().front().message);
            }
        }
    } catch (const vk::InitializationFailedError&) {
        // The loader's answer when its drivers find no hardware.
        survey = {};
    }
    if (survey.usable.empty() && survey.unusable.empty()) survey.unusable.emplace_back(noDriver);
    for (size_t i = 0; i < survey.usable.size(); ++i) survey.usable[i].info.id = fmt::format("vulkan:{}", i);
    return survey;
}

}  // namespace

PhysicalDevice choosePhysicalDevice(size_t index) {
    Survey survey = surveyDevices();
    if (survey.usable.empty()) fail("{}. With --device cpu, no Vulkan device is needed", join(survey.unusable, ". "));
    if (index >= survey.usable.size()) fail("there is no device vulkan:{}; `kiln devices` lists them", index);
    return std::move(survey.usable[index]);
}

}  // namespace kiln::vulkan

std::vector<kiln::DeviceInfo> kiln::listVulkanDevices() {
    std::vector<DeviceInfo> devices;
    for (const vulkan::PhysicalDevice& device : vulkan::surveyDevices().usable) devices.push_back(device.info);
    return devices;
}

std::vector<std::string> kiln::listUnusableVulkanDevices() {
    return vulkan::surveyDevices().unusable;
}
