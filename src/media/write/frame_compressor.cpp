#include "media/write/frame_compressor.h"

#include <algorithm>
#include <deque>
#include <future>

#include "core/interrupt.h"
#include "core/system/system.h"

namespace kiln {
namespace {

class ParallelSink : public FrameSink {
public:
    ParallelSink(std::unique_ptr<FrameCompressor> compressor, Size size)
        : compressor_(std::move(compressor)), frameBytes_(bytesOfFrame(compressor_->format(), size)) {
        // More than the cores, since results are taken in order and some frames wait for the disk.
        const size_t useful = os::availableCores() * 3 / 2;
        maxTasks_ = std::clamp<size_t>(maxWaitingFrameBytes / frameBytes_, 3, useful + 2) - 2;
    }

    PixelFormat format() const override { return compressor_->format(); }

    void write(std::span<const std::byte> rows) override {
        if (!filling_) filling_ = emptyFrame();
        filling_->insert(filling_->end(), rows.begin(), rows.end());
        if (filling_->size() < frameBytes_) return;
        start({*filling_, filling_});
        filling_.reset();
    }

    void lend(std::span<const std::byte> rows, const std::shared_ptr<const void>& loan) override {
        if (rows.size() < frameBytes_) return write(rows);
        start({rows, loan});
    }

    void finish() override {
        collect(0);
        compressor_->finish();
    }

private:
    using Storage = std::shared_ptr<std::vector<std::byte>>;

    struct Pixels {
        std::span<const std::byte> bytes;
        std::shared_ptr<const void> owner;
    };

    struct Task {
        Pixels frame;
        Pixels previous;
        // Last, so that the thread ends before its pixels go.
        std::future<std::string> result;
    };

    void start(const Pixels& pixels) {
        collect(maxTasks_ - 1);
        const FrameCompressor::Frame frame = {nextIndex_++, pixels.bytes, previous_.bytes};
        const auto compress = [this, frame, stop = StopScope::current()] {
            const StopScope scope(stop);
            return compressor_->compress(frame);
        };
        tasks_.push_back({pixels, std::exchange(previous_, pixels), std::async(std::launch::async, compress)});
    }

    // Reused, because the system takes longer to hand out fresh memory than it takes to fill it.
    Storage emptyFrame() {
        auto unused = std::ranges::find_if(pool_, [](const Storage& storage) { return storage.use_count() == 1; });
        if (unused == pool_.end()) unused = pool_.insert(unused, std::make_shared<std::vector<std::byte>>());
        (*unused)->clear();
        (*unused)->reserve(frameBytes_);
        return *unused;
    }

    void collect(size_t leaving) {
        for (; tasks_.size() > leaving; tasks_.pop_front()) compressor_->append(tasks_.front().result.get());
    }

    std::unique_ptr<FrameCompressor> compressor_;
    size_t frameBytes_;
    size_t maxTasks_ = 1;
    int64_t nextIndex_ = 0;
    std::vector<Storage> pool_;
    Storage filling_;
    Pixels previous_;
    // Last, so that they end before the compressor does.
    std::deque<Task> tasks_;
};

}  // namespace

std::unique_ptr<FrameSink> compressInParallel(std::unique_ptr<FrameCompressor> compressor, Size size) {
    return std::make_unique<ParallelSink>(std::move(compressor), size);
}

}  // namespace kiln
