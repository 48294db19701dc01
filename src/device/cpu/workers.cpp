#include "device/cpu/workers.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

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
    const size_t scratchBytes = size_t{variant.code.scratchWords} * lanes * 4;
    const Frame frame(variant, dispatch);
    const EntryPoint entryPoint = variant.machineCode.entryPoint();
    const uint32_t workgroupSize = variant.code.workgroupSize;
    GroupQueue queue(groups, threads);

    const auto work = [&](int thread) {
        std::unique_ptr<GuardedMemory>& memory = pool_->scratch[thread];
        if (!memory || memory->bytes().size() < scratchBytes) memory = std::make_unique<GuardedMemory>(scratchBytes);
        void* scratch = memory->bytes().last(scratchBytes).data();
        // GPUs flush them too. Without that, the leftovers in inactive lanes could slow the active ones greatly.
        const FlushDenormals flush;
        for (auto run = queue.take(); run.first < run.second; run = queue.take()) {
            for (uint64_t group = run.first; group < run.second; ++group) {
                if (interrupted()) return;
                const uint64_t row = group / width;
                for (uint32_t first = 0; first < workgroupSize; first += lanes) {
                    entryPoint(frame.data(), scratch, group % width, row % height, row / height, first);
                }
            }
        }
    };
    pool_->arena.execute([&] { tbb::parallel_for(0, threads, work, tbb::simple_partitioner()); });
}

}  // namespace kiln::cpu
