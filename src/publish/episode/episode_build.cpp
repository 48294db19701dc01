#include "publish/episode/episode_build.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/system/system.h"
#include "core/text.h"
#include "job/records.h"
#include "publish/episode/description.h"
#include "publish/episode/stills.h"
#include "publish/translate/cues_as_keys.h"
#include "publish/translate/translate.h"
#include "scene/scene_file.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// Its code, and the pictures and sounds that the code names. What only the command line names is no part of it.
std::vector<fs::path> sourceFilesOf(Artwork artwork) {
    for (const auto& [name, path] : artwork.options().inputs) {
        if (Input* given = findNamed(artwork.program().inputs, name)) given->path.clear();
    }
    std::vector<fs::path> files = filesOf(artwork);
    std::erase(files, artwork.options().audio);
    std::erase(files, artwork.options().subtitles);
    return files;
}

std::set<std::string> namesMadeFor(const Publication& publication, const BuildOptions& options) {
    std::set<std::string> names;
    const auto add = [&](Part part, std::initializer_list<std::string> files) {
        if (options.wants(part)) names.insert(files);
    };
    add(Part::Video, {"video.mp4"});
    add(Part::Short, {"short.mp4"});
    add(Part::Thumbnail, {"thumbnail.png", "thumbnail.jpg"});
    add(Part::Variations, {"variations.mp4", "chapters.txt"});
    add(Part::Description, {"description.txt"});
    add(Part::Page, {"index.html", finishedStillName, shortStillName});
    for (const StageFile& stage : publication.stages) add(Part::Page, {stillNameOf(stage)});
    return names;
}

}  // namespace

EpisodeBuild::EpisodeBuild(Publication publication, const fs::path& folder, SitePlace place, BuildContext& context)
    : publication_(std::move(publication)), ledger_(folder), place_(std::move(place)), context_(context) {}

std::string EpisodeBuild::stampFor(const std::string& ingredients) const {
    const BuildOptions& options = context_.options;
    const Shot shot{publication_.source.path, options.artwork, {}, options.exporting.duration};
    std::string text = describeReel(
        withSourcesMoved({options.exporting, {shot}}, [](const fs::path& path) { return fs::absolute(path); }));
    text += fmt::format("{} {} {} {}", sizeAndTimeOf(os::runningExecutable()), place_.hasIndex, place_.url,
                        publication_.prose.string());
    if (options.fades) text += *options.fades ? "fades" : "no fades";
    for (const Part part : options.parts) text += std::to_string(static_cast<int>(part));
    for (const StageFile& stage : publication_.stages) text += stage.path.filename();
    for (const Link& neighbour : {place_.previous, place_.next}) text += neighbour.label + neighbour.url;
    const fs::path home = fs::absolute(publication_.source.path).parent_path();
    for (const std::string_view file : split(trim(ingredients), '\n')) text += sizeAndTimeOf(home / file) + "\n";
    return digestOf(text);
}

// The files that the shaders read go along, where they lie in or below the episode's folder.
std::map<std::string, std::string> EpisodeBuild::sourceCopies() const {
    std::map<std::string, std::string> copies;
    if (!context_.options.wants(Part::Source) && !context_.options.wants(Part::Page)) return copies;
    const fs::path home = fs::absolute(publication_.source.path).lexically_normal().parent_path();
    const std::set<std::string> taken = namesMadeFor(publication_, {});
    const auto copy = [&](const Artwork& artwork) {
        for (const fs::path& file : sourceFilesOf(artwork)) {
            const fs::path name = fs::absolute(file).lexically_normal().lexically_relative(home);
            std::error_code isAbsent;
            const auto isStage = [&](const Stage& stage) { return stage.file == file; };
            if (*name.begin() == ".." && &artwork == &episode_->artwork &&
                std::ranges::any_of(artwork.program().stages, isStage))
                context_.reporter()(
                    warning("'{}' is left out of the published source, since it is in another folder", file.string()));
            if (*name.begin() == ".." || fs::equivalent(file, ledger_.folder() / name, isAbsent)) continue;
            if (taken.contains(name) || fs::file_size(file) > scene::maxSceneBytes) {
                context_.reporter()(
                    warning("'{}' is left out of the published source, since {}", file.string(),
                            taken.contains(name) ? "a build makes a file of that name" : "it is too large"));
                continue;
            }
            copies[name] = readFile(file, scene::maxSceneBytes);
        }
    };
    copy(episode_->artwork);
    std::ranges::for_each(episode_->stages, copy);
    if (const std::string name = standaloneNameOf(episode_->artwork); !name.empty()) {
        copies[name] = standaloneEpisodeOf(withCuesAsKeys(episode_->artwork.program(), ignoreDiagnostic),
                                           context_.options.artwork.load.defines);
    }
    return copies;
}

std::set<std::string> EpisodeBuild::outputNames() const {
    std::set<std::string> names = namesMadeFor(publication_, context_.options);
    for (const auto& [name, contents] : copies_) names.insert(name);
    return names;
}

void EpisodeBuild::load() {
    const auto isThere = [&](const std::string& name) { return ledger_.has(name); };
    if (ledger_.fact("stamp") == stampFor(ledger_.fact("ingredients")) && std::ranges::all_of(ledger_.names(), isThere))
        return;

    episode_.emplace(publication_.source.path, context_);
    std::vector<fs::path> files = episode_->files();
    if (context_.options.wants(Part::Page)) {
        material_.emplace(*episode_, context_.reporter());
        files.insert(files.end(), material_->prose.pictures.begin(), material_->prose.pictures.end());
    }
    if (!publication_.prose.empty()) files.push_back(publication_.prose);
    // The ledger is uploaded with the site, so it does not say where the author keeps the episode.
    const fs::path home = fs::absolute(publication_.source.path).parent_path();
    for (const fs::path& file : files) ingredients_ += fs::proximate(file, home).string() + "\n";
    stamp_ = stampFor(ingredients_);
    // An edit that came too late to be read must not pass for part of this build.
    if (episode_->firstEdited(files)) stamp_.clear();

    copies_ = sourceCopies();
    for (const std::string& name : outputNames()) ledger_.checkOwn(name);
}

void EpisodeBuild::makeQuickParts() {
    if (!episode_) return;
    ledger_.setFact("stamp", "");
    makeStills(*episode_, ledger_, context_);
    for (const auto& [name, contents] : copies_) ledger_.write(name, contents);
}

std::vector<PendingVideo> EpisodeBuild::beginVideos() {
    return episode_ ? startVideos(*episode_, ledger_, context_) : std::vector<PendingVideo>();
}

void EpisodeBuild::finish() {
    if (!episode_) return;
    const BuildOptions& options = context_.options;
    if (options.wants(Part::Description)) {
        const std::string description = describeEpisode(episode_->publication, ledger_);
        if (description.find_first_of("<>") != std::string::npos) {
            context_.reporter()(warning("YouTube refuses a description with < or >, and that of '{}' has one",
                                        publication_.source.name));
        }
        ledger_.write("description.txt", description);
    }
    if (material_) ledger_.write("index.html", writeEpisodePage(*episode_, *material_, ledger_, place_));
    const std::set<std::string> wanted = outputNames();
    for (const std::string& name : ledger_.names()) {
        // A copy of a source may have become the source, in a build into the episode's own folder.
        const auto isThis = [&](const fs::path& file) {
            std::error_code isAbsent;
            return fs::equivalent(file, ledger_.folder() / name, isAbsent);
        };
        const bool isStale = !wanted.contains(name) && options.parts.empty();
        if (isStale && std::ranges::none_of(episode_->files(), isThis)) ledger_.discard(name);
    }
    ledger_.setFact("ingredients", ingredients_);
    ledger_.setFact("stamp", stamp_);
}

}  // namespace kiln
