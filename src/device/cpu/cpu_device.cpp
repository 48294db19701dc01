#include "device/cpu/cpu_device.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <thread>

#include "core/interrupt.h"
#include "core/system/system.h"
#include "device/cpu/cpu_resources.h"
#include "device/cpu/workers.h"

namespace kiln {
namespace cpu {
namespace {

std::span<std::byte> within(Buffer& buffer, size_t offset, size_t size) {
    if (offset > buffer.size() || size > buffer.size() - offset) fail("a copy reaches past the end of a buffer");
    return buffer.bytes().subspan(offset, size);
}

class CpuSubmission : public Submission {
public:
    explicit CpuSubmission(std::shared_future<double> seconds) : seconds_(std::move(seconds)) {}
    ~CpuSubmission() override { seconds_.wait(); }

    double wait() override { return seconds_.get(); }

private:
    std::shared_future<double> seconds_;
};

// One thread takes the submissions in order, and joins the workers for each dispatch.
class CpuDevice : public Device {
public:
    CpuDevice(int threads, const VectorShape& shape, KernelCache cache)
        : shape_(shape), cache_(std::move(cache)), workers_(threads) {}

    const DeviceInfo& info() const override { return info_; }

    std::shared_ptr<Buffer> createBuffer(size_t size, Memory) override {
        if (size > info_.maxBufferBytes) {
            fail("a buffer of {} MiB is more than the CPU engine's limit of {} MiB", size >> 20,
                 info_.maxBufferBytes >> 20);
        }
        return std::make_shared<CpuBuffer>(size);
    }

    std::shared_ptr<Image> createImage(const ImageLayout& layout) override {
        return std::make_shared<CpuImage>(layout);
    }

    std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) override {
        return std::make_shared<CpuKernel>(spirv, shape_, cache_);
    }

    std::unique_ptr<Submission> submit(std::vector<Command> commands) override {
        std::packaged_task<double()> task([this, list = std::move(commands), stop = StopScope::current()] {
            const StopScope scope(stop);
            return runAll(list);
        });
        auto submission = std::make_unique<CpuSubmission>(task.get_future());
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
        hasTasks_.notify_one();
        return submission;
    }

private:
    void serve(const std::stop_token& stop) {
        for (std::unique_lock lock(mutex_); hasTasks_.wait(lock, stop, [&] { return !tasks_.empty(); }); lock.lock()) {
            std::packaged_task<double()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
        }
    }

    static const Variant& variantOf(const Dispatch& dispatch) {
        return static_cast<CpuKernel&>(*dispatch.kernel).variantFor(dispatch.bindings);
    }

    double runAll(const std::vector<Command>& commands) {
        // Compiling is left out of the time, from which the renderer judges how much to submit at once.
        for (const Command& command : commands) {
            if (const auto* dispatch = std::get_if<Dispatch>(&command)) variantOf(*dispatch);
        }
        const auto start = std::chrono::steady_clock::now();
        for (const Command& command : commands) {
            std::visit([&](const auto& specific) { run(specific); }, command);
            throwIfInterrupted();
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void run(const Dispatch& dispatch) { workers_.run(variantOf(dispatch), dispatch, shape_.lanes()); }

    static void run(const FillBuffer& fill) {
        std::fill_n(reinterpret_cast<uint32_t*>(fill.buffer->bytes().data()), fill.buffer->size() / 4, fill.word);
    }

    static void run(const CopyBuffer& copy) {
        std::memmove(within(*copy.to, copy.toOffset, copy.size).data(),
                     within(*copy.from, copy.fromOffset, copy.size).data(), copy.size);
    }

    static void run(const CopyToImage& copy) {
        const std::span<std::byte> level = static_cast<CpuImage&>(*copy.to).level(copy.level);
        std::ranges::copy(within(*copy.from, 0, level.size()), level.begin());
    }

    DeviceInfo info_ = cpuDeviceInfo();
    VectorShape shape_;
    KernelCache cache_;
    Workers workers_;
    std::mutex mutex_;
    std::condition_variable_any hasTasks_;
    std::deque<std::packaged_task<double()>> tasks_;
    std::jthread server_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace
}  // namespace cpu

DeviceInfo cpuDeviceInfo() {
    return {.id = "cpu",
            .name = fmt::format("Kiln CPU engine ({} threads, {}-bit vectors)", cpu::availableThreads(),
                                cpu::hostVectorShape().registerLanes * 32),
            .hasDoubles = true,
            .canPreserveNan = true,
            .maxImageSide = cpu::maxImageSide,
            .maxBufferBytes = std::min(size_t{UINT32_MAX}, os::physicalMemoryBytes() / 2)};
}

std::unique_ptr<Device> openCpuDevice(int threads) {
    return openCpuDevice(threads, cpu::hostVectorShape(), KernelCache::standard());
}

std::unique_ptr<Device> openCpuDevice(int threads, const cpu::VectorShape& shape, const KernelCache& cache) {
    const int most = cpu::availableThreads();
    return std::make_unique<cpu::CpuDevice>(threads > 0 ? std::min(threads, most) : most, shape, cache);
}

}  // namespace kiln
