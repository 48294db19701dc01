#include "publish/episode/workshop.h"

#include "publish/episode/variations.h"
#include "scene/scene_file.h"

namespace kiln {
namespace {

constexpr double usualEpisodeSeconds = 10;

// A scene turns once in its video.
ArtworkOptions optionsForEpisode(const std::filesystem::path& path, const BuildOptions& build) {
    ArtworkOptions options = build.artwork;
    if (scene::isScenePath(path))
        options.scene.turntableSeconds = build.exporting.duration.value_or(usualEpisodeSeconds);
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
Artwork loadStage(const std::filesystem::path& path, const ArtworkOptions& main, const Reporter& report) {
    ArtworkOptions options = optionsForCompanion(main);
    if (!main.settings.empty() || !main.inputs.empty()) {
        const Artwork bare(path, options, ignoreDiagnostic);
        for (const auto& setting : main.settings) {
            if (findNamed(bare.program().parameters, setting.first)) options.settings.push_back(setting);
        }
        for (const auto& input : main.inputs) {
            if (findNamed(bare.program().inputs, input.first)) options.inputs.push_back(input);
        }
    }
    return {path, options, report};
}

}  // namespace

Device& Workshop::device() {
    if (!device_) device_ = openDevice(options.device);
    return *device_;
}

Reporter Workshop::reporter() {
    return [this](const Diagnostic& diagnostic) {
        if (said_.insert(format(diagnostic)).second) listener_.report(diagnostic);
    };
}

LoadedEpisode::LoadedEpisode(Publication read, Workshop& workshop)
    : publication(std::move(read)),
      duration(workshop.options.exporting.duration),
      artwork(publication.source.path, optionsForEpisode(publication.source.path, workshop.options),
              workshop.reporter()) {
    for (const Variation& variation : publication.variations) checkVariation(variation, artwork.program());
    for (const StageFile& stage : publication.stages) {
        stages.push_back(loadStage(stage.path, workshop.options.artwork, workshop.reporter()));
        std::optional<double>& still = stages.back().program().episode.still;
        if (!still) still = artwork.program().episode.still;
    }
    if (!publication.intro.empty())
        intro.emplace(publication.intro, optionsForCompanion(workshop.options.artwork), ignoreDiagnostic);
}

double LoadedEpisode::length() const {
    return duration.value_or(artwork.program().episode.length.value_or(usualEpisodeSeconds));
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

}  // namespace kiln
