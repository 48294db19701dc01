#include "job/reel_sound.h"

#include <algorithm>
#include <cmath>

#include "render/sound_track.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// Too short to hear, and long enough that a cut does not click.
constexpr double cutSeconds = 0.01;

// Brings a sound to the common rate and to its exact length, and fades both ends.
std::string filtersFor(int64_t samples, double fadeSeconds) {
    const int64_t fade =
        std::min<int64_t>(std::llround(std::max(fadeSeconds, cutSeconds) * defaultSampleRate), samples);
    return fmt::format("aresample={},apad,atrim=end_sample={},afade=t=in:d={},afade=t=out:ss={}:ns={}",
                       defaultSampleRate, samples, cutSeconds, samples - fade, fade);
}

}  // namespace

fs::path writeReelSound(const Job& job, Device& device, const fs::path& folder, const Supervisor& supervisor) {
    const std::vector<Shot>& shots = job.reel().shots;
    Arguments arguments;
    std::string graph;
    std::string labels;
    int tracks = 0;
    double seconds = 0;
    for (size_t shot = 0; shot < shots.size(); ++shot) {
        const Artwork artwork = job.load(shot);
        const Clip clip = job.plan(shot, artwork).clip;
        std::string source = "anullsrc=channel_layout=stereo,";
        if (const std::unique_ptr<SoundSource> sound = artwork.sound(device, clip, supervisor.report)) {
            fs::path track = folder / fmt::format("shot-{}.wav", shot);
            writeSoundTrack(*sound, clip, clip.seconds(), track, supervisor.report, supervisor.stop);
            if (shots.size() == 1 && shots[0].fadeSeconds == 0) return track;
            arguments += {"-f", "wav", "-i", ffmpegPath(track)};
            source = fmt::format("[{}]", tracks++);
        }
        const int64_t first = std::llround(seconds * defaultSampleRate);
        seconds += clip.seconds();
        const int64_t samples = std::llround(seconds * defaultSampleRate) - first;
        graph += fmt::format("{}{}[s{}];", source, filtersFor(samples, shots[shot].fadeSeconds), shot);
        labels += fmt::format("[s{}]", shot);
    }
    if (tracks == 0) return {};
    fs::path whole = folder / "sound.wav";
    arguments += {"-filter_complex", fmt::format("{}{}concat=n={}:v=0:a=1", graph, labels, shots.size())};
    startFfmpeg(arguments += {"-c:a", "pcm_s24le", "-xerror", ffmpegPath(whole)})->finish("cannot join the sound");
    return whole;
}

}  // namespace kiln
