#include "media/write/video_pieces.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace kiln {
namespace {

RC_GTEST_PROP(VideoPieces, CoverTheClipAndAddNoKeyFrames, ()) {
    const int64_t frames = *rc::gen::inRange(1, 100'000);
    const int encoders = *rc::gen::inRange(1, 17);
    const int64_t keyInterval = *rc::gen::element(128, 250);
    const std::vector<int64_t> starts = splitIntoPieces(frames, encoders, static_cast<int>(keyInterval));

    RC_ASSERT(starts.front() == 0 && starts.back() == frames);
    RC_ASSERT(std::ssize(starts) - 1 <= encoders);
    int64_t keyFrames = 0;
    for (size_t i = 1; i < starts.size(); ++i) {
        RC_ASSERT(starts[i] > starts[i - 1]);
        keyFrames += divideRoundingUp(starts[i] - starts[i - 1], keyInterval);
    }
    RC_ASSERT(keyFrames == divideRoundingUp(frames, keyInterval));
}

}  // namespace
}  // namespace kiln
