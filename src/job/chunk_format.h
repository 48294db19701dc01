#pragma once

#include "artwork/export_plan.h"

namespace kiln {

// How a chunk is kept until the join.
enum class ChunkFormat {
    // Video in its final codec, whose packets are copied.
    Encoded,
    // Finished files, one for each frame.
    Numbered,
    // Pixels as the output's writer takes them, for a still, an animation or Y4M, which are written once by the join.
    Raw,
};

ChunkFormat chunkFormatOf(const ExportPlan& plan);

// Fails if the output's container cannot hold the codec. Chunks have a container of their own, so only the join would
// find that out.
void checkJoinable(const ExportPlan& plan);

// The writer of a still, or of a video without sound.
std::unique_ptr<FrameSink> openWriter(const ExportPlan& plan, const std::filesystem::path& path);

// Of what chunks count: a frame, or a still's row.
size_t unitBytes(const ExportPlan& plan, PixelFormat format);

}  // namespace kiln
