#include "artwork/export.h"

#include "core/interrupt.h"
#include "core/output_file.h"
#include "core/side_by_side.h"
#include "media/write/video_pieces.h"
#include "render/sound_track.h"

namespace kiln {
namespace {

void exportSound(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor) {
    const std::unique_ptr<SoundSource> sound = artwork.sound(device, plan.clip, supervisor.report);
    if (!sound)
        fail("'{}' makes no sound; it needs a `sound` function in a Metal episode, or a Shadertoy Sound tab",
             artwork.path().string());
    writeSoundTrack(*sound, plan.clip, plan.seconds, plan.output, supervisor.report, supervisor.stop);
}

void renderTo(FrameSink& sink, Device& device, FrameSource& frames, const ExportPlan& plan,
              const Supervisor& supervisor) {
    Renderer renderer(device, supervisor.stop);
    renderer.render(frames, plan.clip, plan.quality, sink, supervisor.progress);
    sink.finish();
    warnOfNan({renderer.firstFrameWithNan()}, plan.clip, supervisor.report);
}

// Returns the WAV file, or nothing if the artwork is silent.
std::filesystem::path writeTrack(Device& device, const Artwork& artwork, const ExportPlan& plan,
                                 const ScratchFolder& scratch, const Supervisor& supervisor) {
    const std::unique_ptr<SoundSource> sound = artwork.sound(device, plan.clip, supervisor.report);
    if (!sound) return {};
    std::filesystem::path track = scratch.path() / "sound.wav";
    writeSoundTrack(*sound, plan.clip, plan.clip.seconds(), track, supervisor.report, supervisor.stop);
    return track;
}

void exportInPieces(Device& device, const Artwork& artwork, const FrameSource& frames, const ExportPlan& plan,
                    const std::vector<int64_t>& starts, const Supervisor& supervisor) {
    OutputFile output(plan.output);
    const ScratchFolder scratch(output);
    const size_t count = starts.size() - 1;
    VideoPieces pieces{.files = std::vector<std::filesystem::path>(count), .starts = starts, .rate = plan.clip.rate};
    SharedProgress progress(supervisor.progress, starts);
    std::vector<std::optional<int64_t>> framesWithNan(count);
    runSideBySide(count + 1, [&](size_t i) {
        if (i == count) {
            const std::filesystem::path track = writeTrack(device, artwork, plan, scratch, supervisor);
            if (!track.empty()) pieces.sound = encodeSoundAhead(track, plan.output);
            return;
        }
        pieces.files[i] = scratch.path() / (std::to_string(i) + pieceExtension(plan.output, plan.encoding));
        const std::unique_ptr<FrameSink> sink = openVideoPiece(pieces.files[i], plan.output, plan.clip.first.size,
                                                               plan.clip.rate, plan.encoding, static_cast<int>(count));
        Renderer renderer(device, supervisor.stop);
        renderer.render(*frames.twin(), plan.clip, plan.quality, *sink, progress.ofPart(i), {starts[i], starts[i + 1]});
        sink->finish();
        framesWithNan[i] = renderer.firstFrameWithNan();
    });
    joinVideo(pieces, output);
    warnOfNan(framesWithNan, plan.clip, supervisor.report);
}

void exportVideo(Device& device, const Artwork& artwork, FrameSource& frames, const ExportPlan& plan,
                 const Supervisor& supervisor) {
    const Size size = plan.clip.first.size;
    // With feedback, each piece would have to play all the frames before it.
    const int encoders = frames.hasHistory() ? 1 : encodersFor(plan.output, size, plan.encoding);
    const std::vector<int64_t> starts =
        splitIntoPieces(plan.clip.frameCount, encoders, codecFor(plan.output, plan.encoding).keyInterval);
    if (starts.size() > 2) return exportInPieces(device, artwork, frames, plan, starts, supervisor);

    std::optional<ScratchFolder> scratch;
    const std::filesystem::path track =
        canHoldSound(plan.output) ? writeTrack(device, artwork, plan, scratch.emplace(), supervisor) : "";
    renderTo(*openVideo(plan.output, size, plan.clip.rate, plan.encoding, track), device, frames, plan, supervisor);
}

}  // namespace

SharedProgress::SharedProgress(ProgressListener listener, std::vector<int64_t> starts)
    : listener_(std::move(listener)), starts_(std::move(starts)), sharesAndFrames_(starts_.size() - 1) {}

ProgressListener SharedProgress::ofPart(size_t part) {
    if (!listener_) return {};
    const double weight =
        static_cast<double>(starts_[part + 1] - starts_[part]) / static_cast<double>(starts_.back() - starts_.front());
    return [this, part, weight](double share, int64_t frames) {
        const std::scoped_lock lock(mutex_);
        sharesAndFrames_[part] = {share * weight, frames};
        double allShares = 0;
        int64_t allFrames = 0;
        for (const auto& [partShare, partFrames] : sharesAndFrames_) {
            allShares += partShare;
            allFrames += partFrames;
        }
        listener_(allShares, allFrames);
    };
}

void warnOfNan(const std::vector<std::optional<int64_t>>& firstFramesWithNan, const Clip& clip,
               const Reporter& report) {
    int64_t first = INT64_MAX;
    for (const std::optional<int64_t>& frame : firstFramesWithNan) first = std::min(first, frame.value_or(first));
    if (first == INT64_MAX) return;
    const double time = clip.momentAt(std::max<int64_t>(first - clip.momentAt(0).frame, 0)).time;
    report(
        warning("the picture has NaN in it, first at {0:g} s, which is drawn as 0; kiln debug FILE --time {0:g} finds "
                "the line that makes it",
                time));
}

void runExport(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor) {
    const StopScope scope(supervisor.stop);
    checkIsNoSource(plan.output, artwork);
    if (plan.kind == OutputKind::Sound) return exportSound(device, artwork, plan, supervisor);
    exportFrames(device, artwork, *artwork.frames(device), plan, supervisor);
}

void exportFrames(Device& device, const Artwork& artwork, FrameSource& frames, const ExportPlan& plan,
                  const Supervisor& supervisor) {
    if (plan.kind == OutputKind::Video) return exportVideo(device, artwork, frames, plan, supervisor);
    const Size size = plan.clip.first.size;
    const std::unique_ptr<FrameSink> sink =
        plan.kind == OutputKind::Still ? openStill(plan.output, size, plan.encoding)
                                       : openNumberedStills(plan.output, size, plan.encoding, plan.firstNumber);
    renderTo(*sink, device, frames, plan, supervisor);
}

}  // namespace kiln
