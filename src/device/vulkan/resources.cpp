#include "device/vulkan/resources.h"

#include <algorithm>

#include "program/spirv/reflect.h"

namespace kiln::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;

vk::DescriptorType descriptorType(spirv::ResourceKind kind) {
    switch (kind) {
        case spirv::ResourceKind::UniformBlock: return vk::DescriptorType::eUniformBuffer;
        case spirv::ResourceKind::StorageBuffer: return vk::DescriptorType::eStorageBuffer;
        case spirv::ResourceKind::Texture: break;
    }
    return vk::DescriptorType::eCombinedImageSampler;
}

vk::SamplerAddressMode addressMode(Wrap wrap) {
    switch (wrap) {
        case Wrap::Clamp: return vk::SamplerAddressMode::eClampToEdge;
        case Wrap::Repeat: return vk::SamplerAddressMode::eRepeat;
        case Wrap::Mirror: return vk::SamplerAddressMode::eMirroredRepeat;
        case Wrap::Transparent: break;
    }
    return vk::SamplerAddressMode::eClampToBorder;
}

}  // namespace

VulkanBuffer::VulkanBuffer(const Context& context, size_t size, Memory memory, bool isUniform)
    : size_(size), kind_(memory) {
    using Usage = vk::BufferUsageFlagBits;
    buffer_ = {
        context.device,
        vk::BufferCreateInfo{
            .size = std::max<size_t>(size, 4),
            .usage =
                isUniform ? Usage::eUniformBuffer : Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst,
            .sharingMode = context.families.size() > 1 ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
            .queueFamilyIndexCount = static_cast<uint32_t>(context.families.size()),
            .pQueueFamilyIndices = context.families.data()}};
    const bool isMapped = memory != Memory::Device;
    vk::MemoryPropertyFlags preferred;
    if (memory == Memory::Download) preferred = Property::eHostCached;
    if (!isMapped || isUniform) preferred = Property::eDeviceLocal;
    memory_ = context.allocate(buffer_.getMemoryRequirements(),
                               isMapped ? Property::eHostVisible | Property::eHostCoherent : vk::MemoryPropertyFlags(),
                               preferred);
    buffer_.bindMemory(*memory_, 0);
    if (isMapped) mapped_ = static_cast<std::byte*>(memory_.mapMemory(0, VK_WHOLE_SIZE));
}

VulkanImage::VulkanImage(const Context& context, const ImageLayout& layout) : layout_(layout) {
    const bool isCube = layout.shape == TextureShape::Cube;
    const bool isVolume = layout.shape == TextureShape::Volume;
    const vk::Format format =
        layout.format == TexelFormat::Rgba8 ? vk::Format::eR8G8B8A8Unorm : vk::Format::eR32G32B32A32Sfloat;
    image_ = {context.device,
              vk::ImageCreateInfo{.flags = isCube ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags(),
                                  .imageType = isVolume ? vk::ImageType::e3D : vk::ImageType::e2D,
                                  .format = format,
                                  .extent = extentOf(0),
                                  .mipLevels = wholeRange().levelCount,
                                  .arrayLayers = wholeRange().layerCount,
                                  .usage = vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst}};
    memory_ = context.allocate(image_.getMemoryRequirements(), {}, Property::eDeviceLocal);
    image_.bindMemory(*memory_, 0);
    const vk::ImageViewType flatOrVolume = isVolume ? vk::ImageViewType::e3D : vk::ImageViewType::e2D;
    view_ = {context.device, vk::ImageViewCreateInfo{.image = *image_,
                                                     .viewType = isCube ? vk::ImageViewType::eCube : flatOrVolume,
                                                     .format = format,
                                                     .subresourceRange = wholeRange()}};
}

vk::ImageSubresourceRange VulkanImage::wholeRange() const {
    return {vk::ImageAspectFlagBits::eColor, 0, static_cast<uint32_t>(layout_.levels), 0,
            layout_.shape == TextureShape::Cube ? 6U : 1U};
}

vk::Extent3D VulkanImage::extentOf(int level) const {
    const auto halved = [&](int side) { return static_cast<uint32_t>(std::max(side >> level, 1)); };
    return {halved(layout_.width), halved(layout_.height),
            layout_.shape == TextureShape::Volume ? halved(layout_.depth) : 1};
}

void VulkanImage::prepare(const vk::raii::CommandBuffer& commands) {
    if (std::exchange(isPrepared_, true)) return;
    const vk::ImageMemoryBarrier barrier{
        .dstAccessMask = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite,
        .oldLayout = vk::ImageLayout::eUndefined,
        .newLayout = vk::ImageLayout::eGeneral,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = *image_,
        .subresourceRange = wholeRange()};
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eTopOfPipe, vk::PipelineStageFlagBits::eAllCommands, {}, {}, {},
                             barrier);
}

void VulkanImage::recordCopy(const vk::raii::CommandBuffer& commands, vk::Buffer from, int level) const {
    const vk::BufferImageCopy region{
        .imageSubresource = {vk::ImageAspectFlagBits::eColor, static_cast<uint32_t>(level), 0, wholeRange().layerCount},
        .imageExtent = extentOf(level)};
    commands.copyBufferToImage(from, *image_, vk::ImageLayout::eGeneral, region);
}

VulkanKernel::VulkanKernel(const Context& context, std::span<const uint32_t> spirv) {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (const spirv::Resource& resource : spirv::listResources(spirv::Module(spirv))) {
        // Two blocks may be views of one buffer.
        if (!slots.emplace(resource.slot, descriptorType(resource.kind)).second) continue;
        bindings.push_back({resource.slot, slots[resource.slot], 1, vk::ShaderStageFlagBits::eCompute});
    }
    setLayout = {context.device,
                 vk::DescriptorSetLayoutCreateInfo{.bindingCount = static_cast<uint32_t>(bindings.size()),
                                                   .pBindings = bindings.data()}};
    layout = {context.device, vk::PipelineLayoutCreateInfo{.setLayoutCount = 1, .pSetLayouts = &*setLayout}};
    const vk::raii::ShaderModule shader(
        context.device, vk::ShaderModuleCreateInfo{.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
    pipeline = {context.device, nullptr,
                vk::ComputePipelineCreateInfo{
                    .stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *shader, .pName = "main"},
                    .layout = *layout}};
}

vk::raii::Sampler createSampler(const Context& context, const Sampler& sampler) {
    const vk::Filter filter = sampler.filter == Filter::Linear ? vk::Filter::eLinear : vk::Filter::eNearest;
    return {context.device,
            vk::SamplerCreateInfo{.magFilter = filter,
                                  .minFilter = filter,
                                  .mipmapMode = sampler.mips == MipFilter::Linear ? vk::SamplerMipmapMode::eLinear
                                                                                  : vk::SamplerMipmapMode::eNearest,
                                  .addressModeU = addressMode(sampler.wrapS),
                                  .addressModeV = addressMode(sampler.wrapT),
                                  .addressModeW = addressMode(sampler.wrapT),
                                  .maxLod = sampler.mips == MipFilter::None ? 0 : VK_LOD_CLAMP_NONE,
                                  .borderColor = vk::BorderColor::eFloatTransparentBlack}};
}

}  // namespace kiln::vulkan
