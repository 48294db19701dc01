#include "artwork/artwork.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"
#include "media/numbered_path.h"
#include "media/read/footage.h"
#include "media/read/frame_index.h"
#include "media/read/picture_reader.h"
#include "program/chain.h"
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

// A video repeats, and its sound with it.
std::unique_ptr<SoundSource> soundOfInput(const Input& input) {
    if (input.path.empty() || mediaKindOf(input.path) != MediaKind::Stream) return nullptr;
    const MediaInfo info = probeMedia(input.path);
    return info.hasSound() ? openSoundFile(input.path, info.video ? FrameIndex(info).length() : 0) : nullptr;
}

}  // namespace

Artwork::Artwork(std::filesystem::path path, ArtworkOptions options, const Reporter& report)
    : path_(std::move(path)), options_(std::move(options)) {
    if (isPictureFile(path_) || hasVideoExtension(path_))
        fail("'{}' is not a shader; to filter it, use kiln apply SHADER {}", path_.string(), shellWord(path_.string()));
    if (scene::isScenePath(path_)) scene_ = scene::loadScene(path_, options_.load, report);
    if (!scene_ && (options_.scene.method || options_.scene.denoises))
        report(warning("--renderer and --denoise apply to a scene, and '{}' is a shader", path_.string()));
    options_.scene.isPortable = options_.kernel.math == Math::Portable;
    program_ = loadWith(options_.load);
    for (const Diagnostic& diagnostic : program_.warnings) report(diagnostic);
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
        if (input.path.empty() && input.standIn == StandIn::Music) input.path = options_.audio;
        if (input.path.empty() && !input.standInNotice.empty()) report(warning("{}", input.standInNotice));
    }
    std::vector<std::string> unset;
    for (const Parameter& parameter : program_.parameters) {
        if (parameter.isUnset) unset.push_back(parameter.name);
    }
    if (!unset.empty())
        report({Severity::Note, fmt::format("left at zero, for want of --set or @param: {}", join(unset, ", "))});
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
    if (program_.passes.empty()) return first;
    return std::make_unique<ProgramSource>(device, program_, options_.kernel, std::move(first));
}

std::unique_ptr<SoundSource> Artwork::sound(Device& device, const Clip& clip, const Reporter& report) const {
    if (!options_.audio.empty()) {
        if (!probeMedia(options_.audio).hasSound()) fail("'{}' has no sound", options_.audio.string());
        return openSoundFile(options_.audio);
    }
    for (const Input& input : program_.inputs) {
        if (auto sound = input.name == filteredInput_ ? soundOfInput(input) : nullptr) return sound;
    }
    if (!program_.sound) {
        for (const Input& input : program_.inputs) {
            if (auto sound = soundOfInput(input)) return sound;
        }
        return nullptr;
    }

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
    files.push_back(artwork.options().audio);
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
    std::vector<std::filesystem::path> paths = {artwork.options().audio};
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
