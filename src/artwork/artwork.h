#pragma once

#include <utility>

#include "artwork/soundtrack.h"
#include "dialect/load.h"
#include "media/sound_source.h"
#include "render/clip.h"
#include "render/frame_source.h"
#include "scene/scene.h"

namespace kiln {

struct ArtworkOptions {
    LoadOptions load;
    // NAME and VALUE of each --set, --input and --read, in order.
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::pair<std::string, std::string>> inputs;
    std::vector<std::pair<std::string, std::string>> reads;
    // For `kiln apply`: an input is set aside for the pictures to be filtered.
    bool isFilter = false;
    // Played instead of the artwork's own sound.
    std::filesystem::path audio;
    MusicSettings listening;
    // The live view gives the music, so none need be found.
    bool hasMicrophone = false;
    // In place of @taps.
    std::optional<std::vector<double>> taps;
    // A SubRip file, and NAME and TEXT of each --text.
    std::filesystem::path subtitles;
    std::vector<std::pair<std::string, std::string>> texts;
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
    // For a scene, program() has only the passes of any stages that follow it.
    const std::optional<scene::Scene>& scene() const { return scene_; }

    // Of a filter: the first flat input that has no file, or else the first that --input did not give one.
    const std::string& filteredInput() const { return filteredInput_; }

    std::unique_ptr<FrameSource> frames(Device& device) const;

    // Gives the filtered input its file, and follows that file's sound.
    void filter(const std::filesystem::path& footage);

    // The first that there is of --audio, the sound of the filtered input, @music, the shader's own sound, and the
    // sound of another input. Null if there is none.
    std::unique_ptr<SoundSource> sound(Device& device, const Clip& clip, const Reporter& report) const;

    // The same, for expressions to follow. It is read when it is first needed. Fails if it is the shader's own sound,
    // and that follows it.
    std::shared_ptr<const Music> music() const;
    // That of --audio or @music, if there is one.
    const std::filesystem::path& soundtrack() const {
        return options_.audio.empty() ? program_.soundtrack : options_.audio;
    }

private:
    Program loadWith(const LoadOptions& options) const;
    void applyOptions(const Reporter& report);
    void followMusic();
    // The file that is the soundtrack, unless the shader's own sound is.
    std::optional<SoundtrackFile> soundtrackFile(bool hasOwnSound) const;

    std::filesystem::path path_;
    ArtworkOptions options_;
    std::optional<scene::Scene> scene_;
    Program program_;
    std::string filteredInput_;
};

// Every file that the artwork reads.
std::vector<std::filesystem::path> filesOf(const Artwork& artwork);

// The length of the longest video or sound among the inputs and --audio. Fails if there is none.
double lengthOfInputs(const Artwork& artwork, FrameRate outputRate);

// Fails if `output` is one of those files, or as a pattern of numbered frames names one.
void checkIsNoSource(const std::filesystem::path& output, const Artwork& artwork);

// For loading a second time what has been reported on.
void ignoreDiagnostic(const Diagnostic& diagnostic);

}  // namespace kiln
