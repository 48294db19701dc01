#pragma once

#include "publish/episode/build_context.h"

namespace kiln {

// Text to paste under the video, with the loudness of video.mp4 if that has been made.
std::string describeEpisode(const Publication& publication, Ledger& ledger);

}  // namespace kiln
