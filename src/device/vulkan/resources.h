#pragma once

#include "device/vulkan/context.h"

namespace kiln::vulkan {

class VulkanBuffer : public Buffer {
public:
    // A uniform buffer is one that the host fills and kernels read often.
    VulkanBuffer(const Context& context, size_t size, Memory memory, bool isUniform = false);

    size_t size() const override { return size_; }
    std::span<std::byte> bytes() override { return {mapped_, mapped_ ? size_ : 0}; }
    vk::Buffer handle() const { return *buffer_; }
    Memory memory() const { return kind_; }

    // The last job of the copy engine that uses it.
    uint64_t lastCopy = 0;

private:
    size_t size_;
    Memory kind_;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Buffer buffer_ = nullptr;
    std::byte* mapped_ = nullptr;
};

class VulkanImage : public Image {
public:
    VulkanImage(const Context& context, const ImageLayout& layout);

    const ImageLayout& layout() const override { return layout_; }
    vk::ImageView view() const { return *view_; }

    // Images stay in the general layout. This records the change to it, the first time only.
    void prepare(const vk::raii::CommandBuffer& commands);
    void recordCopy(const vk::raii::CommandBuffer& commands, vk::Buffer from, int level) const;

private:
    vk::ImageSubresourceRange wholeRange() const;
    vk::Extent3D extentOf(int level) const;

    ImageLayout layout_;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Image image_ = nullptr;
    vk::raii::ImageView view_ = nullptr;
    bool isPrepared_ = false;
};

vk::raii::Sampler createSampler(const Context& context, const Sampler& sampler);

}  // namespace kiln::vulkan
