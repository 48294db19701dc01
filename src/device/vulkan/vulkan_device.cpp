// Submissions run in order on one compute queue, with a barrier after each command. Where the GPU has a copy engine, a
// submission's closing copies to the host go there instead, and so overlap the next submission's kernels.

#include "device/vulkan/vulkan_device.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>

#include "core/geometry.h"
#include "device/vulkan/resources.h"

namespace kiln::vulkan {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

VulkanBuffer& own(const std::shared_ptr<Buffer>& buffer) {
    return static_cast<VulkanBuffer&>(*buffer);
}

// A queue, and a semaphore that counts its finished jobs.
struct Timeline {
    Timeline(const Context& context, uint32_t family) : queue(context.device, family, 0) {
        const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
        finished = {context.device, vk::SemaphoreCreateInfo{.pNext = &type}};
    }

    uint64_t submit(vk::CommandBuffer commands, const Timeline& other, uint64_t otherJob) {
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
        return {uniforms->handle(), std::exchange(uniformsUsed, uniformsUsed + size), size};
    }

    static size_t padded(const Context& context, const UniformBytes& block) {
        const size_t alignment = std::max<size_t>(context.limits.minUniformBufferOffsetAlignment, 16);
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

class VulkanDevice : public Device {
public:
    explicit VulkanDevice(size_t index)
        : context_(index), compute_(context_, context_.families.front()), copy_(context_, context_.families.back()) {}

    const DeviceInfo& info() const override { return context_.info; }

    std::shared_ptr<Buffer> createBuffer(size_t size, Memory memory) override {
        return create<VulkanBuffer>(size, memory);
    }
    std::shared_ptr<Image> createImage(const ImageLayout& layout) override { return create<VulkanImage>(layout); }
    std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) override {
        return create<VulkanKernel>(spirv);
    }

    std::unique_ptr<Submission> submit(std::vector<Command> commands) override {
        auto work = std::make_unique<Work>(*this, std::move(commands));
        explainingErrors(info(), [&] { start(*work); });
        return work;
    }

private:
    struct Work : Submission {
        Work(VulkanDevice& device, std::vector<Command> list) : owner(device), commands(std::move(list)) {}
        Work(const Work&) = delete;
        Work& operator=(const Work&) = delete;
        ~Work() override {
            try {
                owner.finish(*this);
            } catch (const std::exception&) {
                // The device is lost, so it uses nothing any more.
                workspace.reset();
            }
        }

        double wait() override {
            explainingErrors(owner.info(), [&] { owner.finish(*this); });
            return seconds;
        }

        VulkanDevice& owner;
        std::vector<Command> commands;
        std::unique_ptr<Workspace> workspace;
        const Timeline* timeline = nullptr;
        uint64_t job = 0;
        double seconds = 0;
    };

    template <typename Resource, typename... Arguments>
    std::shared_ptr<Resource> create(const Arguments&... arguments) {
        return explainingErrors(info(), [&] { return std::make_shared<Resource>(context_, arguments...); });
    }

    void start(Work& work) {
        const std::lock_guard lock(mutex_);
        if (spare_.empty()) spare_.push_back(std::make_unique<Workspace>(context_));
        work.workspace = std::move(spare_.back());
        spare_.pop_back();
        Workspace& space = *work.workspace;
        space.reserve(context_, work.commands);

        const std::span<const Command> all = work.commands;
        const size_t downloads = context_.families.size() > 1 ? countClosingDownloads(all) : 0;
        copyToAwait_ = 0;
        space.compute.begin();
        space.compute.commands.resetQueryPool(*space.clock, 0, 2);
        space.compute.commands.writeTimestamp(Stage::eBottomOfPipe, *space.clock, 0);
        for (const Command& command : all.first(all.size() - downloads)) {
            space.compute.barrier();
            std::visit([&](const auto& specific) { record(space, space.compute.commands, specific); }, command);
        }
        space.compute.commands.writeTimestamp(Stage::eBottomOfPipe, *space.clock, 1);
        space.compute.end();
        work.job = compute_.submit(*space.compute.commands, copy_, copyToAwait_);
        work.timeline = &compute_;
        if (downloads == 0) return;

        space.copy.begin();
        for (const Command& command : all.last(downloads)) {
            const auto& download = std::get<CopyBuffer>(command);
            space.copy.barrier();
            record(space, space.copy.commands, download);
            own(download.from).lastCopy = own(download.to).lastCopy = copy_.submitted + 1;
        }
        space.copy.end();
        work.job = copy_.submit(*space.copy.commands, compute_, work.job);
        work.timeline = &copy_;
    }

    void finish(Work& work) {
        if (!work.timeline) return;
        const vk::SemaphoreWaitInfo until{
            .semaphoreCount = 1, .pSemaphores = &*work.timeline->finished, .pValues = &work.job};
        static_cast<void>(context_.device.waitSemaphores(until, UINT64_MAX));
        const auto ticks =
            work.workspace->clock
                .getResult<std::array<uint64_t, 2>>(0, 2, sizeof(uint64_t),
                                                    vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait)
                .second;
        work.seconds =
            ticks[1] > ticks[0] ? static_cast<double>(ticks[1] - ticks[0]) * context_.limits.timestampPeriod * 1e-9 : 0;
        work.timeline = nullptr;
        work.commands.clear();
        const std::lock_guard lock(mutex_);
        spare_.push_back(std::move(work.workspace));
    }

    // Small copies are not worth the second queue.
    static size_t countClosingDownloads(std::span<const Command> commands) {
        constexpr size_t worthwhileBytes = 1 << 16;
        size_t count = 0;
        for (; count < commands.size(); ++count) {
            const auto* copy = std::get_if<CopyBuffer>(&commands[commands.size() - 1 - count]);
            if (!copy || own(copy->to).memory() != Memory::Download || copy->size < worthwhileBytes) break;
        }
        return count;
    }

    vk::Buffer use(const std::shared_ptr<Buffer>& buffer) {
        copyToAwait_ = std::max(copyToAwait_, own(buffer).lastCopy);
        return own(buffer).handle();
    }

    vk::Sampler samplerFor(const Sampler& state) {
        if (!samplers_.contains(state)) samplers_.emplace(state, createSampler(context_, state));
        return *samplers_.at(state);
    }

    void record(Workspace& space, const vk::raii::CommandBuffer& commands, const Dispatch& dispatch) {
        const auto& kernel = static_cast<const VulkanKernel&>(*dispatch.kernel);
        const vk::DescriptorSet set = vk::raii::DescriptorSets(context_.device, {.descriptorPool = *space.descriptors,
                                                                                 .descriptorSetCount = 1,
                                                                                 .pSetLayouts = &*kernel.setLayout})[0]
                                          .release();
        for (const Binding& binding : dispatch.bindings) {
            const auto slot = kernel.slots.find(binding.slot);
            if (slot == kernel.slots.end()) continue;
            vk::DescriptorImageInfo image;
            vk::DescriptorBufferInfo buffer;
            if (const auto* texture = std::get_if<Texture>(&binding.resource)) {
                auto& sampled = static_cast<VulkanImage&>(*texture->image);
                sampled.prepare(commands);
                image = {samplerFor(texture->sampler), sampled.view(), vk::ImageLayout::eGeneral};
            } else if (const auto* block = std::get_if<UniformBytes>(&binding.resource)) {
                buffer = space.place(context_, *block);
            } else {
                buffer = {use(std::get<std::shared_ptr<Buffer>>(binding.resource)), 0, VK_WHOLE_SIZE};
            }
            context_.device.updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = set,
                                                                        .dstBinding = binding.slot,
                                                                        .descriptorCount = 1,
                                                                        .descriptorType = slot->second,
                                                                        .pImageInfo = &image,
                                                                        .pBufferInfo = &buffer},
                                                 {});
        }
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *kernel.pipeline);
        commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *kernel.layout, 0, set, {});
        commands.dispatch(dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
    }

    void record(Workspace&, const vk::raii::CommandBuffer& commands, const FillBuffer& fill) {
        commands.fillBuffer(use(fill.buffer), 0, VK_WHOLE_SIZE, fill.word);
    }

    void record(Workspace&, const vk::raii::CommandBuffer& commands, const CopyBuffer& copy) {
        if (copy.size == 0) return;
        commands.copyBuffer(use(copy.from), use(copy.to), vk::BufferCopy{copy.fromOffset, copy.toOffset, copy.size});
    }

    void record(Workspace&, const vk::raii::CommandBuffer& commands, const CopyToImage& copy) {
        auto& image = static_cast<VulkanImage&>(*copy.to);
        image.prepare(commands);
        image.recordCopy(commands, use(copy.from), copy.level);
    }

    Context context_;
    // Guards the queues and all below.
    std::mutex mutex_;
    Timeline compute_;
    Timeline copy_;
    std::map<Sampler, vk::raii::Sampler> samplers_;
    std::vector<std::unique_ptr<Workspace>> spare_;
    // The last job of the copy engine that uses a buffer of the submission being recorded.
    uint64_t copyToAwait_ = 0;
};

}  // namespace
}  // namespace kiln::vulkan

std::unique_ptr<kiln::Device> kiln::openVulkanDevice(size_t index) {
    return std::make_unique<vulkan::VulkanDevice>(index);
}
