#pragma once

#include <utility>

#include "dialect/load.h"
#include "media/sound_source.h"
#include "render/clip.h"
#include "render/frame_source.h"
#include "scene/scene.h"

namespace kiln {

struct ArtworkOptions {
    LoadOptions load;
    // NAME and VALUE of each --set and --input, in order.
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::pair<std::string, std::string>> inputs;
    // Played instead of the artwork's own sound.
    std::filesystem::path audio;
    KernelOptions kernel;
    scene::SceneOptions scene;
};

// A user's file, read and given its settings, from which frames and sound can be made on any device.
class Artwork {
public:
    // Reports the file's warnings.
    Artwork(std::filesystem::path path, ArtworkOptions options, const Reporter& report);

    const std::filesystem::path& path() const { return path_; }
    const ArtworkOptions& options() const { return options_; }
    Program& program() { return program_; }
    const Program& program() const { return program_; }
    // For a scene, program() has no passes.
    const std::optional<scene::Scene>& scene() const { return scene_; }

    std::unique_ptr<FrameSource> frames(Device& device) const;

    // The first that there is of --audio, the shader's own sound, and the sound of an input. Null if there is none.
    std::unique_ptr<SoundSource> sound(Device& device, const Clip& clip, const Reporter& report) const;

private:
    std::unique_ptr<SoundSource> soundOfInputs() const;

    std::filesystem::path path_;
    ArtworkOptions options_;
    std::optional<scene::Scene> scene_;
    Program program_;
};

// Every file that the artwork reads.
std::vector<std::filesystem::path> filesOf(const Artwork& artwork);

// Fails if `output` is one of those files.
void checkIsNoSource(const std::filesystem::path& output, const Artwork& artwork);

// For loading a second time what has been reported on.
void ignoreDiagnostic(const Diagnostic& diagnostic);

}  // namespace kiln
