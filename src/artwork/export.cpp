#include "artwork/export.h"

#include "core/interrupt.h"
#include "core/output_file.h"
#include "render/sound_track.h"

namespace kiln {
namespace {

void exportSound(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor) {
    const std::unique_ptr<SoundSource> sound = artwork.sound(device, plan.clip, supervisor.report);
    if (!sound)
        fail("'{}' makes no sound; that takes `sound` in a Metal episode, or a Shadertoy Sound tab",
             artwork.path().string());
    writeSoundTrack(*sound, plan.clip, plan.seconds, plan.output, supervisor.report, supervisor.stop);
}

void renderTo(FrameSink& sink, Device& device, FrameSource& frames, const ExportPlan& plan,
              const Supervisor& supervisor) {
    Renderer(device, supervisor.stop).render(frames, plan.clip, plan.quality, sink, supervisor.progress);
    sink.finish();
}

void exportVideo(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor) {
    const std::unique_ptr<FrameSource> frames = artwork.frames(device);
    std::optional<ScratchFolder> scratch;
    std::filesystem::path track;
    if (const auto sound = canHoldSound(plan.output) ? artwork.sound(device, plan.clip, supervisor.report) : nullptr) {
        track = scratch.emplace().path() / "sound.wav";
        writeSoundTrack(*sound, plan.clip, plan.clip.seconds(), track, supervisor.report, supervisor.stop);
    }
    renderTo(*openVideo(plan.output, plan.clip.first.size, plan.clip.rate, plan.video, track), device, *frames, plan,
             supervisor);
}

}  // namespace

void runExport(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor) {
    const StopScope scope(supervisor.stop);
    checkIsNoSource(plan.output, artwork);
    if (plan.kind == OutputKind::Sound) return exportSound(device, artwork, plan, supervisor);
    if (plan.kind == OutputKind::Video) return exportVideo(device, artwork, plan, supervisor);
    const std::unique_ptr<FrameSource> frames = artwork.frames(device);
    const Size size = plan.clip.first.size;
    const std::unique_ptr<FrameSink> sink = plan.kind == OutputKind::Still
                                                ? openStill(plan.output, size, plan.still)
                                                : openNumberedStills(plan.output, size, plan.still);
    renderTo(*sink, device, *frames, plan, supervisor);
}

}  // namespace kiln
