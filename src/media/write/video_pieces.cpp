#include "media/write/video_pieces.h"

#include <algorithm>
#include <cmath>

#include "core/source_file.h"
#include "core/system/system.h"

namespace kiln {

namespace fs = std::filesystem;

int encodersFor(const fs::path& output, Size size, const Encoding& encoding) {
    const Codec codec = codecFor(output, encoding);
    std::error_code ignored;
    // A pipe has no folder to keep pieces in, and its reader is waiting.
    if (codec.encoder.empty() || fs::is_other(output, ignored)) return 1;
    if (encoding.encoders > 0) return encoding.encoders;
    if (codec.coresPerEncoder == 0) return 1;
    // An encoder holds some 100 frames. Together they get a quarter of the memory.
    constexpr size_t bytesPerPixel = 300;
    const size_t fitting = os::physicalMemoryBytes() / 4 / (size.area() * bytesPerPixel);
    constexpr int most = 16;
    const int filling = std::min(os::availableCores() / codec.coresPerEncoder, most);
    return std::max(static_cast<int>(std::min<size_t>(fitting, filling)), 1);
}

std::vector<int64_t> splitIntoPieces(int64_t frameCount, int encoders, int keyInterval) {
    // Fewer frames are encoded sooner than another encoder starts.
    constexpr int shortest = 24;
    const auto groups = divideRoundingUp<int64_t>(frameCount, std::max(keyInterval, shortest));
    const int64_t pieces = divideRoundingUp(groups, divideRoundingUp<int64_t>(groups, encoders));
    std::vector<int64_t> starts;
    for (int64_t piece = 0; piece <= pieces; ++piece) starts.push_back(groups * piece / pieces * frameCount / groups);
    return starts;
}

fs::path encodeSoundAhead(const fs::path& wav, const fs::path& output) {
    if (extensionOf(output) != ".mp4") return wav;
    fs::path encoded = fs::path(wav).replace_extension(".mp4");
    Arguments arguments = {"-xerror", "-f", "wav", "-i", ffmpegPath(wav)};
    arguments += containerOf(output)->soundOptions;
    startFfmpeg(arguments += {ffmpegPath(encoded)})
        ->finish(fmt::format("cannot encode the sound of '{}'", output.string()));
    return encoded;
}

void joinVideo(const VideoPieces& pieces, OutputFile& output) {
    const ScratchFolder scratch;
    // Links give the pieces plain names, whatever their folder is called.
    std::string list = "ffconcat version 1.0\n";
    for (size_t i = 0; i < pieces.files.size(); ++i) {
        const std::string name = std::to_string(i) + pieces.files[i].extension().string();
        fs::create_symlink(fs::absolute(pieces.files[i]), scratch.path() / name);
        // Each time is rounded once, so that no error adds up.
        const auto start = [&](size_t piece) {
            return std::llround(pieces.rate.secondsAt(pieces.starts[piece]) * 1e6);
        };
        list += fmt::format("file {}\nduration {}us\n", name, start(i + 1) - start(i));
    }
    writeFile(scratch.path() / "pieces.txt", list);
    writeFile(scratch.path() / "metadata.txt", ";FFMETADATA1\n" + pieces.metadata);

    const Container& container = *containerOf(output.destination());
    Arguments arguments = {"-xerror", "-f", "concat", "-auto_convert", "0"};
    arguments += {"-i", ffmpegPath(scratch.path() / "pieces.txt")};
    arguments += {"-f", "ffmetadata", "-i", ffmpegPath(scratch.path() / "metadata.txt")};
    if (!pieces.sound.empty()) {
        arguments += {"-i", ffmpegPath(pieces.sound), "-map", "0:v", "-map", "2:a"};
        arguments += extensionOf(pieces.sound) == ".wav" ? container.soundOptions : Arguments{"-c:a", "copy"};
    }
    arguments += container.options;
    arguments += {"-map_metadata", "1", "-map_chapters", "1", "-c:v", "copy"};
    startFfmpeg(arguments += {"-y", ffmpegPath(output.workingPath())})
        ->finish(fmt::format("cannot write '{}'", output.destination().string()));
    output.commit();
}

}  // namespace kiln
