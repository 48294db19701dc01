#pragma once

#include "publish/episode/build_context.h"

namespace kiln {

// The page's pictures, which show until a shader runs and wherever it cannot.
inline constexpr const char* finishedStillName = "stills/finished.jpg";
inline constexpr const char* shortStillName = "stills/short.jpg";
std::string stillNameOf(const StageFile& stage);

// The wanted thumbnails and the page's stills, where they are out of date.
void makeStills(const LoadedEpisode& episode, Ledger& ledger, BuildContext& context);

}  // namespace kiln
