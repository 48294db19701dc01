#include "artwork/soundtrack.h"

#include <cmath>
#include <map>
#include <mutex>

#include "core/encoding.h"
#include "device/choose.h"
#include "media/read/footage.h"
#include "media/read/frame_index.h"
#include "program/animation.h"
#include "render/clip.h"
#include "render/program_sound.h"

namespace kiln {
namespace {

// Of a shader that gives no @length.
constexpr double secondsListenedTo = 60;

std::string identityOf(const std::filesystem::path& path) {
    std::error_code isAbsent;
    return fmt::format("{} {} {}", absolute(path).string(), file_size(path, isAbsent),
                       last_write_time(path, isAbsent).time_since_epoch().count());
}

// A ProgramSound with a device of its own.
class DetachedSound : public SoundSource {
public:
    DetachedSound(const Program& program, const KernelOptions& options, const Clip& clip)
        : sound_(*device_, program, options, clip.momentAt(0), [clip](double time) { return clip.progressAt(time); }) {}

    int sampleRate() const override { return sound_.sampleRate(); }
    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        sound_.read(start, first, samples);
    }

private:
    std::unique_ptr<Device> device_ = openDevice({.id = "cpu"});
    ProgramSound sound_;
};

}  // namespace

SoundtrackFile soundtrackIn(const std::filesystem::path& path) {
    // Asking ffprobe takes longer than all the rest of a reload.
    static std::mutex mutex;
    static std::map<std::string, double> lengths;
    const std::scoped_lock lock(mutex);
    const std::string identity = identityOf(path);
    if (const auto known = lengths.find(identity); known != lengths.end()) return {path, known->second};
    const MediaInfo info = probeMedia(path);
    if (!info.hasSound()) fail("'{}' has no sound", path.string());
    return {path, lengths[identity] = info.seconds};
}

std::optional<SoundtrackFile> soundtrackOf(const Input& input) {
    if (input.path.empty() || mediaKindOf(input.path) != MediaKind::Stream) return std::nullopt;
    const MediaInfo info = probeMedia(input.path);
    if (!info.hasSound()) return std::nullopt;
    return SoundtrackFile{input.path, info.video ? FrameIndex(info).length() : info.seconds, info.video.has_value()};
}

Recording recordingOf(const SoundtrackFile& file) {
    if (file.seconds <= 0)
        fail("'{}' does not say how long it is, so its music cannot be followed; convert it to WAV",
             file.path.string());
    return {.identity = identityOf(file.path),
            .open = [file] { return file.open(); },
            .seconds = file.seconds,
            .ending = file.repeats ? Recording::Ending::Repeats : Recording::Ending::Stops};
}

void checkSoundForCycle(const Program& program) {
    for (const Parameter* parameter : withWhatTheyRead(program.parameters, program.sound->parameters)) {
        forEachSource(*parameter, [&](const Source& source) {
            if (!isMusic(source)) return;
            fail(
                "there is a cycle: the sound uses '{}', which follows {} of that same sound; give the picture a "
                "parameter of its own",
                parameter->name, format(source));
        });
    }
}

std::string describeSoundSettings(const Sound& sound, const std::vector<Parameter>& parameters,
                                  const std::vector<double>& taps) {
    std::string text;
    for (const Parameter* parameter : withWhatTheyRead(parameters, sound.parameters)) {
        text += fmt::format("{} {} {}\n", parameter->name, formatValue(*parameter), describeValue(*parameter));
        if (follows(*parameter, Signal::Tap)) text += formatSetting(taps);
    }
    return text;
}

Recording recordingOfSound(Program program, const KernelOptions& options) {
    checkSoundForCycle(program);
    const std::string identity =
        program.sound->pass.glsl.text() + describeSoundSettings(*program.sound, program.parameters, program.cues.taps);
    const double seconds = program.episode.length.value_or(secondsListenedTo);
    Clip clip{{.size = {1920, 1080}}};
    clip.frameCount = std::llround(seconds * clip.rate.perSecond());
    program.cues.music.reset();
    return {.identity = digestOf(identity),
            .open = [program = std::move(program), options,
                     clip] { return std::make_unique<DetachedSound>(program, options, clip); },
            .seconds = seconds,
            .ending = Recording::Ending::GoesOn};
}

}  // namespace kiln
