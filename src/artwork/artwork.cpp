#include "artwork/artwork.h"

#include <algorithm>

#include "core/text.h"
#include "media/media_info.h"
#include "media/picture.h"
#include "render/program_sound.h"
#include "render/program_source.h"
#include "scene/scene_file.h"
#include "scene/scene_source.h"

namespace kiln {

Artwork::Artwork(std::filesystem::path path, ArtworkOptions options, const Reporter& report)
    : path_(std::move(path)), options_(std::move(options)) {
    if (scene::isScenePath(path_)) scene_ = scene::loadScene(path_, options_.load, report);
    program_ = scene_ ? scene::describeScene(*scene_, path_) : loadProgram(path_, options_.load);
    for (const Diagnostic& diagnostic : program_.warnings) report(diagnostic);
    for (const auto& [name, value] : options_.settings) setParameter(program_, name, value, report);
    for (const auto& [name, file] : options_.inputs) setInput(program_, name, file);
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

std::unique_ptr<FrameSource> Artwork::frames(Device& device) const {
    if (scene_) return std::make_unique<scene::SceneSource>(device, *scene_, options_.scene);
    return std::make_unique<ProgramSource>(device, program_, options_.kernel);
}

std::unique_ptr<SoundSource> Artwork::sound(Device& device, const Clip& clip, const Reporter& report) const {
    if (!options_.audio.empty()) {
        if (!probeMedia(options_.audio).hasSound) fail("'{}' has no sound", options_.audio.string());
        return openSoundFile(options_.audio);
    }
    if (!program_.sound) return soundOfInputs();

    Program playable = program_;
    if (program_.sound->usesDoubles && !device.info().hasDoubles) {
        report({Severity::Note, fmt::format("{} has no double precision, so the sound is computed in single precision; "
                                            "--device cpu has it",
                                            device.info().name)});
        LoadOptions single = options_.load;
        single.sound = SoundPrecision::Single;
        playable.sound = loadProgram(path_, single).sound;
    }
    return std::make_unique<ProgramSound>(device, std::move(playable), options_.kernel, clip.momentAt(0),
                                          [clip](double time) { return clip.progressAt(time); });
}

std::unique_ptr<SoundSource> Artwork::soundOfInputs() const {
    for (const Input& input : program_.inputs) {
        if (input.path.empty() || isPictureFile(input.path)) continue;
        // A video repeats, and its sound with it.
        if (const MediaInfo info = probeMedia(input.path); info.hasSound)
            return openSoundFile(input.path, info.videoSeconds);
    }
    return nullptr;
}

std::vector<std::filesystem::path> filesOf(const Artwork& artwork) {
    std::vector<std::filesystem::path> files = artwork.program().files;
    files.insert(files.begin(), artwork.path());
    files.push_back(artwork.options().audio);
    for (const Input& input : artwork.program().inputs) {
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

void checkIsNoSource(const std::filesystem::path& output, const Artwork& artwork) {
    for (const std::filesystem::path& source : filesOf(artwork)) {
        std::error_code isAbsent;
        if (equivalent(source, output, isAbsent)) fail("the output would replace its source, '{}'", source.string());
    }
}

void ignoreDiagnostic(const Diagnostic&) {}

}  // namespace kiln
