// The Vulkan objects that submissions are recorded into and sent through.
#pragma once

#include <algorithm>
#include <optional>

#include "core/geometry.h"
#include "device/vulkan/resources.h"

namespace kiln::vulkan {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

// A queue, and a semaphore that counts its finished jobs.
struct Timeline {
    Timeline(const Context& context, uint32_t family) : device(context.device), queue(device, family, 0) {}

    uint64_t submit(vk::CommandBuffer commands, const Timeline& other, uint64_t otherJob) {
        // Not made sooner, since a driver that only compiles, as RADV's null device does, has no semaphores.
        const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
        if (!*finished) finished = {device, vk::SemaphoreCreateInfo{.pNext = &type}};
        const uint64_t job = submitted + 1;
        const uint32_t waits = otherJob > 0 ? 1 : 0;
        const vk::TimelineSemaphoreSubmitInfo values{.waitSemaphoreValueCount = waits,
                                                     .pWaitSemaphoreValues = &otherJob,
                                                     .signalSemaphoreValueCount = 1,
                                                     .pSignalSemaphoreValues = &job};
        const vk::PipelineStageFlags stage = Stage::eAllCommands;
        queue.submit(vk::SubmitInfo{.pNext = &values,
                                    .waitSemaphoreCount = waits,
                                    .pWaitSemaphores = &*other.finished,
                                    .pWaitDstStageMask = &stage,
                                    .commandBufferCount = 1,
                                    .pCommandBuffers = &commands,
                                    .signalSemaphoreCount = 1,
                                    .pSignalSemaphores = &*finished});
        return submitted = job;
    }

    const vk::raii::Device& device;
    vk::raii::Queue queue;
    vk::raii::Semaphore finished = nullptr;
    uint64_t submitted = 0;
};

struct CommandList {
    CommandList(const Context& context, uint32_t family)
        : pool(context.device, vk::CommandPoolCreateInfo{.queueFamilyIndex = family}),
          commands(
              std::move(vk::raii::CommandBuffers(context.device, {.commandPool = *pool, .commandBufferCount = 1})[0])) {
    }

    void begin() const {
        pool.reset();
        commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    }

    void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess) const {
        commands.pipelineBarrier(Stage::eAllCommands, nextStage, {},
                                 vk::MemoryBarrier{.srcAccessMask = Access::eMemoryWrite, .dstAccessMask = nextAccess},
                                 {}, {});
    }
    void barrier() const { barrier(Stage::eAllCommands, Access::eMemoryRead | Access::eMemoryWrite); }

    void end() const {
        barrier(Stage::eHost, Access::eHostRead);
        commands.end();
    }

    vk::raii::CommandPool pool;
    vk::raii::CommandBuffer commands;
};

// What one submission needs for itself. It is used again by a later one.
struct Workspace {
    explicit Workspace(const Context& context)
        : compute(context, context.families.front()),
          copy(context, context.families.back()),
          clock(context.device, vk::QueryPoolCreateInfo{.queryType = vk::QueryType::eTimestamp, .queryCount = 2}) {}

    void reserve(const Context& context, const std::vector<Command>& commands) {
        uint32_t bindings = 1;
        size_t bytes = 1;
        for (const Command& command : commands) {
            const auto* dispatch = std::get_if<Dispatch>(&command);
            if (!dispatch) continue;
            bindings += dispatch->bindings.size() + 1;
            for (const Binding& binding : dispatch->bindings) {
                if (const auto* block = std::get_if<UniformBytes>(&binding.resource)) bytes += padded(context, *block);
            }
        }
        if (!uniforms || uniforms->size() < bytes) uniforms.emplace(context, bytes * 2, Memory::Upload, true);
        uniformsUsed = 0;
        if (bindings <= descriptorCapacity) return descriptors.reset();
        descriptorCapacity = bindings * 2;
        const std::array<vk::DescriptorPoolSize, 3> sizes = {
            {{vk::DescriptorType::eUniformBuffer, descriptorCapacity},
             {vk::DescriptorType::eStorageBuffer, descriptorCapacity},
             {vk::DescriptorType::eCombinedImageSampler, descriptorCapacity}}};
        descriptors = {context.device,
                       vk::DescriptorPoolCreateInfo{
                           .maxSets = descriptorCapacity, .poolSizeCount = sizes.size(), .pPoolSizes = sizes.data()}};
    }

    vk::DescriptorBufferInfo place(const Context& context, const UniformBytes& block) {
        std::ranges::copy(block, uniforms->bytes().begin() + static_cast<ptrdiff_t>(uniformsUsed));
        const size_t size = padded(context, block);
        if (const uint32_t limit = context.properties.limits.maxUniformBufferRange; size > limit) {
            fail("the parameters take {} bytes, and {} takes only {}; use --device cpu", size, context.info.name,
                 limit);
        }
        return {uniforms->handle(), std::exchange(uniformsUsed, uniformsUsed + size), size};
    }

    static size_t padded(const Context& context, const UniformBytes& block) {
        const size_t alignment = std::max<size_t>(context.properties.limits.minUniformBufferOffsetAlignment, 16);
        return divideRoundingUp(std::max<size_t>(block.size(), 1), alignment) * alignment;
    }

    CommandList compute;
    CommandList copy;
    vk::raii::QueryPool clock;
    vk::raii::DescriptorPool descriptors = nullptr;
    uint32_t descriptorCapacity = 0;
    std::optional<VulkanBuffer> uniforms;
    size_t uniformsUsed = 0;
};

}  // namespace kiln::vulkan
