#include "media/write/wav_writer.h"

#include <gtest/gtest.h>

#include "media/ffmpeg.h"

namespace kiln {
namespace {

TEST(WavWriter, FfprobeReadsTheLengthOnBothSidesOfFourGibibytes) {
    for (const int64_t samples : {int64_t{715'827'876}, int64_t{715'827'877}, int64_t{48000} * 86400}) {
        const ScratchFolder folder;
        const std::filesystem::path path = folder.path() / "long.wav";
        WavWriter(path, 48000, samples).finish();
        // A hole reads as silence, and takes no room.
        resize_file(path, file_size(path) + samples * 6);
        const auto probe =
            startFfmpeg({"-show_entries", "stream=duration_ts", "-of", "csv=p=0", ffmpegPath(path)}, "ffprobe");
        EXPECT_EQ(probe->output().readToEnd(), std::to_string(samples) + "\n");
    }
}

}  // namespace
}  // namespace kiln
