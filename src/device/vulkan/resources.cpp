#include "device/vulkan/resources.h"

#include <algorithm>

namespace kiln::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;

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
    // A flat image's limit is in DeviceInfo.
    const vk::PhysicalDeviceLimits& limits = context.properties.limits;
    const uint32_t limit = isCube ? limits.maxImageDimensionCube : limits.maxImageDimension3D;
    if (const uint32_t side = std::max({layout.width, layout.height, layout.depth});
        (isCube || isVolume) && side > limit) {
        fail("a {} of {} texels on a side is more than the {} that {} takes; use --device cpu",
             isCube ? "cube" : "volume", side, limit, context.info.name);
    }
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
