#pragma once

#include "publish/episode/build_context.h"

namespace kiln {

// A video that is out of date, with the job that makes it. A job is kept until its video is in place, so that a build
// that was stopped resumes.
struct PendingVideo {
    Ledger* ledger;
    std::string name;
    std::string key;
    Job job;
};

// Starts or reopens a job for each wanted video that is out of date. With the variations, it writes chapters.txt.
std::vector<PendingVideo> startVideos(const LoadedEpisode& episode, Ledger& ledger, BuildContext& context);

void finishVideos(const std::vector<PendingVideo>& videos, BuildContext& context);

// 9:16, in even numbers, about as tall as `size` is long.
Size shortSizeFor(Size size);

}  // namespace kiln
