#include "artwork/artwork.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/glsl/channel_times.h"
#include "dialect/title_directives.h"
#include "media/numbered_path.h"
#include "media/read/footage.h"
#include "media/read/picture_reader.h"
#include "program/chain.h"
#include "program/picture_passes.h"
#include "program/read_options.h"
#include "render/program_sound.h"
#include "render/program_source.h"
#include "scene/scene_file.h"
#include "scene/scene_source.h"

namespace kiln {
namespace {

Input& chooseFilteredInput(Program& program, const ArtworkOptions& options, const std::filesystem::path& file) {
    std::set<std::string> given;
    for (const auto& [name, path] : options.inputs) given.insert(inputNamed(program, name).name);
    if (Input* chosen = firstPictureInput(program, given)) return *chosen;
    fail("'{}' {}", file.string(),
         options.inputs.empty() ? "reads no picture, so it cannot be applied to one; use kiln render"
                                : "has no input left for the picture, since --input has given each a file");
}

}  // namespace

Artwork::Artwork(std::filesystem::path path, ArtworkOptions options, const Reporter& report)
    : path_(std::move(path)), options_(std::move(options)) {
    if (isPictureFile(path_) || hasVideoExtension(path_))
        fail("'{}' is not a shader; to filter it, use kiln apply SHADER {}", path_.string(), shellWord(path_.string()));
    if (scene::isScenePath(path_)) scene_ = scene::loadScene(path_, options_.load, report);
    options_.scene.isPortable = options_.kernel.math == Math::Portable;
    program_ = loadWith(options_.load);
    for (const Diagnostic& diagnostic : program_.warnings) report(diagnostic);
    applyOptions(report);
    if (!options_.isFilter || !soundtrack().empty()) followMusic();
    // A piece that was made for its music lasts as long. With --audio alone, the usual length is a promise to scripts.
    const bool isMadeForMusic = !program_.soundtrack.empty() || program_.cues.music;
    if (isMadeForMusic && !soundtrack().empty() && !program_.episode.length) {
        if (const double seconds = soundtrackIn(soundtrack()).seconds; seconds > 0)
            program_.episode.length = std::min(seconds, maxSeconds);
    }
}

void Artwork::applyOptions(const Reporter& report) {
    program_.listening = options_.listening.over(program_.listening);
    if (options_.taps) program_.cues.taps = *options_.taps;
    if (!options_.subtitles.empty()) addSubtitles(program_, options_.subtitles, report);
    for (const auto& [name, text] : options_.texts) setText(program_, name, text);
    for (const auto& [name, value] : options_.settings) setParameter(program_, name, value, report);
    if (scene_) scene::checkAnimation(*scene_, program_, report);
    for (const auto& [name, file] : options_.inputs) setInput(program_, name, file);
    for (const auto& [name, list] : options_.reads) setReadOptions(program_, name, list);
    if (options_.isFilter) {
        Input& filtered = chooseFilteredInput(program_, options_, path_);
        filtered.path.clear();
        filtered.standInNotice.clear();
        filteredInput_ = filtered.name;
    }
    for (Input& input : program_.inputs) {
        if (input.path.empty() && input.standIn == StandIn::Music)
            input.path = options_.hasMicrophone ? "" : soundtrack();
        const bool isHeard = input.standIn == StandIn::Music && options_.hasMicrophone;
        if (input.path.empty() && !isHeard && !input.standInNotice.empty()) report(warning("{}", input.standInNotice));
    }
    glsl::followChannelVideos(program_);
    std::vector<std::string> unset;
    for (const Parameter& parameter : program_.parameters) {
        if (parameter.isUnset) unset.push_back(parameter.name);
    }
    if (!unset.empty())
        report({Severity::Note,
                fmt::format("these are zero, because no --set or @param gives them a value: {}", join(unset, ", "))});
}

void Artwork::followMusic() {
    const std::vector<Source> sources = musicSourcesOf(program_);
    if (sources.empty() || options_.hasMicrophone) return;
    program_.cues.music = music();
    if (!program_.cues.music) {
        fail("{} follows a soundtrack, and '{}' has none; give one with --audio FILE or @music FILE",
             format(sources.front()), path_.string());
    }
}

void Artwork::filter(const std::filesystem::path& footage) {
    setInput(program_, filteredInput_, footage);
    followMusic();
}

std::optional<SoundtrackFile> Artwork::soundtrackFile(bool hasOwnSound) const {
    if (!options_.audio.empty()) return soundtrackIn(options_.audio);
    if (const Input* filtered = findNamed(program_.inputs, filteredInput_)) {
        if (auto file = soundtrackOf(*filtered)) return file;
    }
    if (!program_.soundtrack.empty()) return soundtrackIn(program_.soundtrack);
    for (const Input& input : program_.inputs) {
        if (auto file = hasOwnSound ? std::nullopt : soundtrackOf(input)) return file;
    }
    return std::nullopt;
}

std::shared_ptr<const Music> Artwork::music() const {
    if (const std::optional<SoundtrackFile> file = soundtrackFile(true))
        return listenTo(recordingOf(*file), program_.listening);
    Program audible = program_;
    // A still leaves the sound out, and a translation has it in single precision.
    if (program_.mayHaveSound && options_.load.sound != SoundPrecision::Double) {
        LoadOptions withSound = options_.load;
        withSound.sound = SoundPrecision::Double;
        Program loaded = loadWith(withSound);
        audible.sound = std::move(loaded.sound);
        for (Parameter& parameter : loaded.parameters) {
            if (!findNamed(audible.parameters, parameter.name)) audible.parameters.push_back(std::move(parameter));
        }
    }
    if (audible.sound) return listenTo(recordingOfSound(std::move(audible), options_.kernel), program_.listening);
    const std::optional<SoundtrackFile> ofInput = soundtrackFile(false);
    return ofInput ? listenTo(recordingOf(*ofInput), program_.listening) : nullptr;
}

Program Artwork::loadWith(const LoadOptions& options) const {
    if (!scene_) return loadProgram(path_, options);
    Program program = scene::describeScene(*scene_, path_, options_.scene);
    appendStages(program, path_, options);
    return program;
}

std::unique_ptr<FrameSource> Artwork::frames(Device& device) const {
    std::unique_ptr<FrameSource> first;
    if (scene_) first = std::make_unique<scene::SceneSource>(device, *scene_, options_.scene, program_);
    if (program_.passes.empty() && program_.titles.empty()) return first;
    return std::make_unique<ProgramSource>(device, withTitlePass(program_), options_.kernel, std::move(first));
}

std::unique_ptr<SoundSource> Artwork::sound(Device& device, const Clip& clip, const Reporter& report) const {
    if (const std::optional<SoundtrackFile> file = soundtrackFile(program_.sound.has_value())) return file->open();
    if (!program_.sound) return nullptr;

    Program playable = program_;
    if (program_.sound->usesDoubles && !device.info().hasDoubles) {
        report({Severity::Note, fmt::format("{} has no double precision, so the sound is computed in single precision; "
                                            "--device cpu has it",
                                            device.info().name)});
        LoadOptions single = options_.load;
        single.sound = SoundPrecision::Single;
        playable.sound = loadWith(single).sound;
    }
    return std::make_unique<ProgramSound>(device, std::move(playable), options_.kernel, clip.momentAt(0),
                                          [clip](double time) { return clip.progressAt(time); });
}

std::vector<std::filesystem::path> filesOf(const Artwork& artwork) {
    std::vector<std::filesystem::path> files = artwork.program().files;
    files.insert(files.begin(), artwork.path());
    files.push_back(artwork.soundtrack());
    std::ranges::copy(artwork.program().subtitleFiles, std::back_inserter(files));
    for (const Input& input : artwork.program().inputs) {
        if (namesNumberedFrames(input.path)) {
            std::ranges::move(listNumberedFrames(input.path).files, std::back_inserter(files));
            continue;
        }
        files.push_back(input.path);
        // The other faces, if it is a cube.
        for (int face = 1; face < 6 && !input.path.empty(); ++face) {
            const std::string name =
                fmt::format("{}_{}{}", input.path.stem().string(), face, input.path.extension().string());
            if (std::filesystem::exists(input.path.parent_path() / name))
                files.push_back(input.path.parent_path() / name);
        }
    }
    std::erase(files, std::filesystem::path());
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

double lengthOfInputs(const Artwork& artwork, FrameRate outputRate) {
    std::vector<std::filesystem::path> paths = {artwork.soundtrack()};
    for (const Input& input : artwork.program().inputs) paths.push_back(input.path);
    double longest = 0;
    for (const std::filesystem::path& path : paths) {
        if (path.empty() || mediaKindOf(path) == MediaKind::Still) continue;
        longest = std::max(longest, measureFootage(path, outputRate).seconds);
    }
    if (longest == 0) failUsage("--duration auto needs a video or a sound, from --input or --audio");
    return longest;
}

void checkIsNoSource(const std::filesystem::path& output, const Artwork& artwork) {
    for (const std::filesystem::path& source : filesOf(artwork)) {
        std::error_code isAbsent;
        const std::optional<int64_t> number =
            hasNumberField(output) ? numberInName(output, source.filename()) : std::nullopt;
        if (equivalent(source, number ? numberedPath(output, *number) : output, isAbsent))
            fail("the output would replace its source, '{}'", source.string());
    }
}

void ignoreDiagnostic(const Diagnostic&) {}

}  // namespace kiln
