#include "job/chunk_format.h"

namespace kiln {

ChunkFormat chunkFormatOf(const ExportPlan& plan) {
    if (plan.kind == OutputKind::NumberedStills) return ChunkFormat::Numbered;
    return canHoldSound(plan.output) ? ChunkFormat::Encoded : ChunkFormat::Raw;
}

std::unique_ptr<FrameSink> openWriter(const ExportPlan& plan, const std::filesystem::path& path) {
    const Size size = plan.clip.first.size;
    if (plan.kind == OutputKind::Still) return openStill(path, size, plan.still);
    return openVideo(path, size, plan.clip.rate, plan.video);
}

size_t unitBytes(const ExportPlan& plan, PixelFormat format) {
    size_t bytes = 0;
    for (const Plane& plane : planesOf(format, plan.clip.first.size)) {
        bytes += plane.rowBytes * (plan.kind == OutputKind::Still ? 1 : plane.rows);
    }
    return bytes;
}

}  // namespace kiln
