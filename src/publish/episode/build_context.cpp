#include "publish/episode/build_context.h"

#include "core/system/system.h"
#include "publish/episode/variations.h"
#include "scene/animation/formula.h"
#include "scene/scene_file.h"

namespace kiln {
namespace {

// A scene that does not move by itself turns once in its video.
ArtworkOptions optionsForEpisode(const std::filesystem::path& path, const BuildOptions& build) {
    ArtworkOptions options = build.artwork;
    if (scene::isScenePath(path) && !isAnimated(scene::readScene(path, ignoreDiagnostic)))
        options.scene.turntableSeconds = build.exporting.duration.value_or(defaultSeconds);
    return options;
}

ArtworkOptions optionsForCompanion(const ArtworkOptions& main) {
    return {.load = {.includeFolders = main.load.includeFolders,
                     .defines = main.load.defines,
                     .mediaFolder = main.load.mediaFolder,
                     .sound = main.load.sound},
            .kernel = main.kernel};
}

// A stage takes those of the settings and inputs that it has a use for.
Artwork loadStage(const std::filesystem::path& path, const Artwork& finished, const Reporter& report) {
    const ArtworkOptions& main = finished.options();
    ArtworkOptions options = optionsForCompanion(main);
    if (finished.program().cues.music && !finished.soundtrack().empty()) {
        options.audio = finished.soundtrack();
        options.listening = finished.program().listening;
    }
    if (!main.settings.empty() || !main.inputs.empty() || !main.reads.empty()) {
        const Artwork bare(path, options, ignoreDiagnostic);
        for (const auto& setting : main.settings) {
            if (findNamed(bare.program().parameters, setting.first)) options.settings.push_back(setting);
        }
        for (const auto& input : main.inputs) {
            if (findNamed(bare.program().inputs, input.first)) options.inputs.push_back(input);
        }
        for (const auto& read : main.reads) {
            if (findNamed(bare.program().inputs, read.first)) options.reads.push_back(read);
        }
    }
    return {path, options, report};
}

}  // namespace

Device& BuildContext::device() {
    if (!device_) device_ = openDevice(options.device);
    return *device_;
}

Reporter BuildContext::reporter() {
    return [this](const Diagnostic& diagnostic) {
        if (said_.insert(format(diagnostic)).second) listener_.report(diagnostic);
    };
}

LoadedEpisode::LoadedEpisode(const std::filesystem::path& source, BuildContext& context)
    : publication(readPublication(source)),
      duration(context.options.exporting.duration),
      artwork(source, optionsForEpisode(source, context.options), context.reporter()) {
    for (const Variation& variation : publication.variations) checkVariation(variation, artwork.program());
    for (const StageFile& stage : publication.stages) {
        stages.push_back(loadStage(stage.path, artwork, context.reporter()));
        std::optional<double>& still = stages.back().program().episode.still;
        if (!still) still = artwork.program().episode.still;
    }
    if (!publication.intro.empty())
        intro.emplace(publication.intro, optionsForCompanion(context.options.artwork), ignoreDiagnostic);
}

double LoadedEpisode::length() const {
    return duration.value_or(artwork.program().episode.length.value_or(defaultSeconds));
}

std::vector<std::filesystem::path> LoadedEpisode::files() const {
    std::vector<std::filesystem::path> all = filesOf(artwork);
    const auto add = [&](const Artwork& other) {
        for (std::filesystem::path& file : filesOf(other)) all.push_back(std::move(file));
    };
    for (const Artwork& stage : stages) add(stage);
    if (intro) add(*intro);
    return all;
}

std::optional<std::filesystem::path> LoadedEpisode::firstEdited(const std::vector<std::filesystem::path>& among) const {
    for (const std::filesystem::path& file : among) {
        const std::optional<os::FileStatus> status = os::statusOf(file);
        if (!status) return file;
        // A time in the future is a server's wrong clock, and no edit.
        if (status->changed >= loadedAt && status->changed <= std::chrono::system_clock::now()) return file;
    }
    return std::nullopt;
}

}  // namespace kiln
