#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/output_file.h"
#include "core/side_by_side.h"
#include "job/chunk_format.h"
#include "job/saved_state.h"
#include "job/work.h"
#include "media/write/video_pieces.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

class RawSink : public FrameSink {
public:
    RawSink(const fs::path& path, PixelFormat format) : file_(path), format_(format) {}

    PixelFormat format() const override { return format_; }
    void write(std::span<const std::byte> rows) override { file_.write(rows); }
    void finish() override { file_.commit(); }

private:
    OutputFile file_;
    PixelFormat format_;
};

std::unique_ptr<FrameSink> openChunk(const ExportPlan& plan, const Chunk& chunk, const fs::path& folder) {
    const fs::path likeOutput = folder / plan.output.filename();
    if (chunkFormatOf(plan) == ChunkFormat::Numbered) {
        return openNumberedStills(likeOutput, plan.clip.first.size, plan.encoding, chunk.first);
    }
    if (chunkFormatOf(plan) == ChunkFormat::Raw) {
        return std::make_unique<RawSink>(folder / "pixels.raw", openWriter(plan, likeOutput)->format());
    }
    Encoding encoding = plan.encoding;
    encoding.codec = codecFor(plan.output, encoding).name;
    return openVideo(folder / ("video" + pieceExtension(plan.output, encoding)), plan.clip.first.size, plan.clip.rate,
                     encoding);
}

// In limited-range YUV 4:2:0.
std::vector<std::byte> dimmed(std::span<const std::byte> frame, size_t lumaBytes, float brightness) {
    std::vector<std::byte> result(frame.size());
    for (size_t i = 0; i < frame.size(); ++i) {
        const float black = i < lumaBytes ? 16 : 128;
        const float level = black + (std::to_integer<int>(frame[i]) - black) * brightness;
        result[i] = static_cast<std::byte>(std::lrint(level));
    }
    return result;
}

// Takes the frames or rows of chunks that follow each other, and gives each chunk its share and its receipt.
class ChunkSplitter : public FrameSink {
public:
    ChunkSplitter(const Job& job, const ExportPlan& plan, std::span<const size_t> numbers, std::string device)
        : job_(job), plan_(plan), numbers_(numbers), device_(std::move(device)) {
        begin();
        format_ = sink_->format();
    }
    ~ChunkSplitter() override {
        if (!sink_) return;
        sink_.reset();
        std::error_code ignored;
        fs::remove_all(attempt_, ignored);
    }

    PixelFormat format() const override { return format_; }
    void write(std::span<const std::byte> rows) override {
        const size_t unit = unitBytes(plan_, format_);
        while (!rows.empty()) {
            if (!sink_) begin();
            const size_t wanted = (chunk().end - chunk().first) * unit;
            const std::span<const std::byte> share = rows.first(std::min(rows.size(), wanted - written_));
            pass(share, chunk().first + static_cast<int64_t>(written_ / unit));
            rows = rows.subspan(share.size());
            written_ += share.size();
            if (written_ == wanted) finish();
        }
    }
    void finish() override {
        sink_->finish();
        sink_.reset();
        const Clock::time_point now = Clock::now();
        job_.finishAttempt(numbers_.front(), attempt_, device_,
                           std::chrono::duration<double>(now - std::exchange(start_, now)).count());
        numbers_ = numbers_.subspan(1);
    }

private:
    using Clock = std::chrono::steady_clock;

    const Chunk& chunk() const { return job_.chunks().at(numbers_.front()); }

    void begin() {
        attempt_ = job_.beginAttempt(numbers_.front());
        sink_ = openChunk(plan_, chunk(), attempt_);
        written_ = 0;
    }

    void pass(std::span<const std::byte> bytes, int64_t frame) {
        const double fade = job_.reel().shots[chunk().shot].fadeSeconds;
        const double left = plan_.clip.rate.secondsAt(plan_.clip.frameCount - 1 - frame);
        if (format_ != PixelFormat::Yuv420 || left >= fade) return sink_->write(bytes);
        sink_->write(dimmed(bytes, plan_.clip.first.size.area(), static_cast<float>(left / fade)));
    }

    const Job& job_;
    const ExportPlan& plan_;
    std::span<const size_t> numbers_;
    std::string device_;
    PixelFormat format_ = PixelFormat::Yuv420;
    fs::path attempt_;
    std::unique_ptr<FrameSink> sink_;
    size_t written_ = 0;
    Clock::time_point start_ = Clock::now();
};

int64_t unitsIn(const Job& job, std::span<const size_t> numbers) {
    int64_t units = 0;
    for (const size_t number : numbers) units += job.chunks()[number].end - job.chunks()[number].first;
    return units;
}

// The CPU engine gives the same numbers on every processor.
std::string nameInReceipts(const Device& device) {
    return device.info().id == "cpu" ? "the CPU engine" : device.info().name;
}

// In order, from the latest saved state, and saving the state after each.
void renderSimulation(const Job& job, Device& device, FrameSource& frames, const ExportPlan& plan,
                      std::span<const size_t> run, const Supervisor& supervisor) {
    // The fade of a loop has a history of its own, so its chunks go together.
    std::vector<size_t> firsts;
    std::vector<int64_t> starts;
    for (size_t i = 0; i < run.size(); ++i) {
        const int64_t frame = job.chunks()[run[i]].first;
        if (i > 0 && plan.clip.loopShare(plan.clip.rate.secondsAt(frame)) > 0) continue;
        firsts.push_back(i);
        starts.push_back(frame);
    }
    firsts.push_back(run.size());
    starts.push_back(job.chunks()[run.back()].end);

    SharedProgress progress(supervisor.progress, starts);
    ChunkSplitter sink(job, plan, run, nameInReceipts(device));
    Renderer renderer(device, supervisor.stop);
    std::optional<int64_t> playedUntil = resumeState(job, run.front(), frames, renderer.queue(), plan.clip.first.size);
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
        const ClipPart part{.firstFrame = starts[i], .endFrame = starts[i + 1], .playedUntil = playedUntil};
        renderer.render(frames, plan.clip, plan.quality, sink, progress.ofPart(i), part);
        handOnState(job, run[firsts[i + 1] - 1], frames, renderer.queue());
        playedUntil = part.endFrame;
    }
    warnOfNan({renderer.firstFrameWithNan()}, plan.clip, supervisor.report);
}

// Chunks that follow each other in one shot.
void renderRun(const Job& job, Device& device, std::span<const size_t> run, const Supervisor& supervisor) {
    const size_t shot = job.chunks()[run.front()].shot;
    const Artwork artwork = job.load(shot);
    const ExportPlan plan = job.plan(shot, artwork);
    const bool isStill = plan.kind == OutputKind::Still;
    if (job.chunks()[run.back()].end > (isStill ? plan.clip.first.size.height : plan.clip.frameCount)) {
        fail("the job in '{}' is damaged: its chunks do not fit its snapshot", job.folder().string());
    }
    const std::unique_ptr<FrameSource> frames = artwork.frames(device);
    if (frames->hasHistory() && !isStill) return renderSimulation(job, device, *frames, plan, run, supervisor);
    const size_t encoders = frames->hasHistory() ? 1 : encodersFor(plan.output, plan.clip.first.size, plan.encoding);
    const size_t parts = std::min(encoders, run.size());
    const auto firstOf = [&](size_t part) { return part * run.size() / parts; };
    std::vector<int64_t> starts(parts + 1, job.chunks()[run.back()].end);
    for (size_t part = 0; part < parts; ++part) starts[part] = job.chunks()[run[firstOf(part)]].first;

    SharedProgress progress(supervisor.progress, starts);
    std::vector<std::optional<int64_t>> framesWithNan(parts);
    runSideBySide(parts, [&](size_t i) {
        const ClipPart part =
            isStill ? ClipPart{.firstRow = static_cast<int>(starts[i]), .endRow = static_cast<int>(starts[i + 1])}
                    : ClipPart{starts[i], starts[i + 1]};
        ChunkSplitter sink(job, plan, run.subspan(firstOf(i), firstOf(i + 1) - firstOf(i)), nameInReceipts(device));
        const std::unique_ptr<FrameSource> twin = parts > 1 ? frames->twin() : nullptr;
        Renderer renderer(device, supervisor.stop);
        renderer.render(twin ? *twin : *frames, plan.clip, plan.quality, sink, progress.ofPart(i), part);
        framesWithNan[i] = renderer.firstFrameWithNan();
    });
    warnOfNan(framesWithNan, plan.clip, supervisor.report);
}

}  // namespace

void renderChunks(const Job& job, Device& device, const std::vector<size_t>& chunks, const Supervisor& supervisor) {
    const auto all = static_cast<double>(unitsIn(job, chunks));
    const auto isGap = [&](size_t one, size_t next) {
        return next != one + 1 || job.chunks()[one].shot != job.chunks()[next].shot;
    };
    const bool countsFrames = outputKindOf(job.output()) != OutputKind::Still;
    int64_t done = 0;
    for (std::span<const size_t> rest = chunks; !rest.empty();) {
        const size_t length = std::ranges::adjacent_find(rest, isGap) - rest.begin() + 1;
        const std::span<const size_t> run = rest.first(std::min(length, rest.size()));
        const int64_t units = unitsIn(job, run);
        const auto progress = [&](double share, int64_t frames) {
            if (!supervisor.progress) return;
            supervisor.progress((static_cast<double>(done) + share * static_cast<double>(units)) / all,
                                countsFrames ? done + frames : 0);
        };
        renderRun(job, device, run, {supervisor.report, progress, supervisor.stop});
        done += units;
        rest = rest.subspan(run.size());
    }
}

}  // namespace kiln
