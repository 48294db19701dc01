#include "job/chunk_format.h"

#include "core/output_file.h"
#include "core/text.h"

namespace kiln {

ChunkFormat chunkFormatOf(const ExportPlan& plan) {
    if (plan.kind == OutputKind::NumberedStills) return ChunkFormat::Numbered;
    return canHoldSound(plan.output) ? ChunkFormat::Encoded : ChunkFormat::Raw;
}

void checkJoinable(const ExportPlan& plan) {
    if (chunkFormatOf(plan) != ChunkFormat::Encoded || plan.encoding.codec.empty()) return;
    const ScratchFolder scratch;
    const std::filesystem::path trial = scratch.path() / plan.output.filename();
    std::unique_ptr<FrameSink> sink;
    try {
        sink = openWriter(plan, trial);
        sink->write(std::vector<std::byte>(unitBytes(plan, sink->format())));
        sink->finish();
    } catch (const Error& error) {
        // A machine that only submits the job need not have ffmpeg.
        if (!sink) return;
        fail("{}", replaceAll(error.diagnostics().front().message, trial.string(), plan.output.filename().string()));
    }
}

std::unique_ptr<FrameSink> openWriter(const ExportPlan& plan, const std::filesystem::path& path) {
    const Size size = plan.clip.first.size;
    if (plan.kind == OutputKind::Still) return openStill(path, size, plan.encoding);
    return openVideo(path, size, plan.clip.rate, plan.encoding);
}

size_t unitBytes(const ExportPlan& plan, PixelFormat format) {
    const Size size = plan.clip.first.size;
    return bytesOfFrame(format, {size.width, plan.kind == OutputKind::Still ? 1 : size.height});
}

}  // namespace kiln
