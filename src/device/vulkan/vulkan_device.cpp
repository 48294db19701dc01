// Submissions run in order on one compute queue, with a barrier after each command. Where the GPU has a copy engine, a
// submission's closing copies to the host go there instead, and so overlap the next submission's kernels.

#include "device/vulkan/vulkan_device.h"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "core/abandonable.h"
#include "core/notes.h"
#include "device/vulkan/loop_limit.h"
#include "device/vulkan/vulkan_kernel.h"
#include "device/vulkan/workspace.h"

namespace kiln::vulkan {
namespace {

VulkanBuffer& own(const std::shared_ptr<Buffer>& buffer) {
    return static_cast<VulkanBuffer&>(*buffer);
}

class VulkanDevice : public Device {
public:
    explicit VulkanDevice(size_t index)
        : sharedContext_(std::make_shared<Context>(index)),
          compute_(context_, context_.families.front()),
          copy_(context_, context_.families.back()) {}

    void measureLimits() {
        if (context_.driver == vk::DriverId::eMesaLlvmpipe) context_.info.loopLimit = measureLoopLimit(*this);
    }

    const DeviceInfo& info() const override { return context_.info; }

    std::shared_ptr<Buffer> createBuffer(size_t size, Memory memory) override {
        return create<VulkanBuffer>(size, memory);
    }
    std::shared_ptr<Image> createImage(const ImageLayout& layout) override { return create<VulkanImage>(layout); }
    std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) override {
        const auto compile = [context = sharedContext_, words = std::vector(spirv.begin(), spirv.end())] {
            return explainingErrors(
                context->info, [&] { return std::make_shared<VulkanKernel>(context, words, KernelCache::standard()); });
        };
        return runAbandonably(fmt::format("the driver of {} is compiling the shader", info().name), compile);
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
        std::chrono::steady_clock::time_point sentAt = std::chrono::steady_clock::now();
        double seconds = 0;
    };

    template <typename Made, typename... Arguments>
    std::shared_ptr<Made> create(const Arguments&... arguments) {
        return explainingErrors(info(), [&] { return std::make_shared<Made>(context_, arguments...); });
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
        writeTimestamp(space, 0);
        for (const Command& command : all.first(all.size() - downloads)) {
            space.compute.barrier();
            std::visit([&](const auto& specific) { record(space, space.compute.commands, specific); }, command);
        }
        writeTimestamp(space, 1);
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
        constexpr uint64_t patienceNanoseconds = 20'000'000'000;
        if (context_.device.waitSemaphores(until, patienceNanoseconds) == vk::Result::eTimeout) {
            reportNote(
                fmt::format("{} has not answered for 20 s, and may have hung; Ctrl-C stops the wait", info().name));
            static_cast<void>(context_.device.waitSemaphores(until, UINT64_MAX));
        }
        work.seconds = secondsTakenBy(work);
        work.timeline = nullptr;
        work.commands.clear();
        const std::lock_guard lock(mutex_);
        spare_.push_back(std::move(work.workspace));
    }

    void writeTimestamp(const Workspace& space, uint32_t query) const {
        if (context_.timestampBits > 0)
            space.compute.commands.writeTimestamp(Stage::eBottomOfPipe, *space.clock, query);
    }

    double secondsTakenBy(const Work& finished) const {
        // Without a clock on the device, time spent in the queue counts too, which errs toward smaller submissions.
        if (context_.timestampBits == 0) {
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - finished.sentAt).count();
        }
        const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
        const auto [start, end] =
            finished.workspace->clock.getResult<std::array<uint64_t, 2>>(0, 2, sizeof(uint64_t), flags).second;
        // The counter wraps, on Intel's GPUs after 36 bits.
        const uint64_t ticks = (end - start) & UINT64_MAX >> (64 - context_.timestampBits);
        return static_cast<double>(ticks) * context_.properties.limits.timestampPeriod * 1e-9;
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

    std::shared_ptr<Context> sharedContext_;
    Context& context_ = *sharedContext_;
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
    auto device = std::make_unique<vulkan::VulkanDevice>(index);
    device->measureLimits();
    return device;
}
