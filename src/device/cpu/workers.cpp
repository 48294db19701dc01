#include "device/cpu/workers.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <utility>

#include "core/interrupt.h"
#include "core/system/denormals.h"
#include "device/cpu/frame.h"
#include "device/cpu/guarded_memory.h"

namespace kiln::cpu {
namespace {

// Threads take runs of workgroups, which shorten as the work runs out, so that all finish together even if a few
// groups hold most of the work. The longest run is enough to make taking it cheap and its writes sequential.
class GroupQueue {
public:
    GroupQueue(uint64_t groups, int threads) : end_(groups), shares_(threads * 8) {}

    std::pair<uint64_t, uint64_t> take() {
        const uint64_t left = end_ - std::min(end_, next_.load(std::memory_order_relaxed));
        const uint64_t length = std::clamp<uint64_t>(left / shares_, 1, longestRun);
        const uint64_t first = next_.fetch_add(length, std::memory_order_relaxed);
        return {first, std::min(end_, first + length)};
    }

private:
    static constexpr uint64_t longestRun = 64;

    alignas(64) std::atomic<uint64_t> next_ = 0;
    uint64_t end_;
    uint64_t shares_;
};

// Runs whole workgroups on one thread, with shared memory of its own.
class GroupRunner {
public:
    GroupRunner(const Variant& variant, const Frame& frame, int lanes, std::unique_ptr<GuardedMemory>& memory)
        : entryPoint_(variant.machineCode.entryPoint()),
          frame_(frame.entries()),
          lanes_(lanes),
          vectors_(variant.code.workgroupSize / lanes),
          ownBytes_(scratchBytesOf(variant.code, lanes)),
          stride_(variant.machineCode.savedBytes() > 0 ? ownBytes_ + variant.machineCode.savedBytes() : 0) {
        const size_t bytes = std::max(ownBytes_, stride_ * vectors_);
        if (!memory || memory->bytes().size() < bytes) memory = std::make_unique<GuardedMemory>(bytes);
        scratch_ = memory->bytes().last(bytes).data();
        for (size_t resource = 0; resource < variant.code.resources.size(); ++resource) {
            const uint32_t words = variant.code.resources[resource].sharedWords;
            if (words == 0) continue;
            frame_[frame::address(resource)] =
                reinterpret_cast<uintptr_t>(shared_.emplace_back(words + paddingWords).data());
            frame_[frame::words(resource)] = words;
        }
    }

    void run(uint32_t x, uint32_t y, uint32_t z) {
        const auto call = [&](uint32_t vector) {
            entryPoint_(frame_.data(), scratch_ + stride_ * vector, x, y, z, vector * lanes_);
        };
        for (uint32_t vector = 0; vector < vectors_; ++vector) {
            if (stride_ > 0) barrierOf(vector) = noBarrier;
            call(vector);
        }
        for (bool isWaiting = stride_ > 0; std::exchange(isWaiting, false);) {
            for (uint32_t vector = 0; vector < vectors_; ++vector) {
                if (barrierOf(vector) == noBarrier) continue;
                call(vector);
                isWaiting = true;
            }
        }
    }

private:
    uint32_t& barrierOf(uint32_t vector) {
        return *reinterpret_cast<uint32_t*>(scratch_ + stride_ * vector + ownBytes_);
    }

    EntryPoint entryPoint_;
    std::vector<uint64_t> frame_;
    uint32_t lanes_;
    uint32_t vectors_;
    size_t ownBytes_;
    // With no barriers it is 0, since each vector has finished with the scratch memory before the next begins.
    size_t stride_;
    std::byte* scratch_ = nullptr;
    std::deque<std::vector<uint32_t>> shared_;
};

}  // namespace

int availableThreads() {
    return tbb::info::default_concurrency();
}

struct Workers::Pool {
    tbb::task_arena arena;
    std::vector<std::unique_ptr<GuardedMemory>> scratch;
};

Workers::Workers(int threads) : pool_(std::make_unique<Pool>()) {
    pool_->arena.initialize(threads);
    pool_->scratch.resize(threads);
}

Workers::~Workers() = default;

void Workers::run(const Variant& variant, const Dispatch& dispatch, int lanes) {
    const uint64_t width = dispatch.groups[0];
    const uint64_t height = dispatch.groups[1];
    const uint64_t groups = width * height * dispatch.groups[2];
    const int threads = std::min<uint64_t>(groups, pool_->scratch.size());
    const Frame frame(variant, dispatch);
    GroupQueue queue(groups, threads);

    const auto work = [&](int thread) {
        GroupRunner runner(variant, frame, lanes, pool_->scratch[thread]);
        // GPUs flush them too. Without that, the leftovers in inactive lanes could slow the active ones greatly.
        const FlushDenormals flush;
        for (auto run = queue.take(); run.first < run.second; run = queue.take()) {
            for (uint64_t group = run.first; group < run.second; ++group) {
                if (interrupted()) return;
                const uint64_t row = group / width;
                runner.run(group % width, row % height, row / height);
            }
        }
    };
    pool_->arena.execute([&] { tbb::parallel_for(0, threads, work, tbb::simple_partitioner()); });
}

}  // namespace kiln::cpu
