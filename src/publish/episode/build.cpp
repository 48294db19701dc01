#include "publish/episode/build.h"

#include "core/encoding.h"
#include "publish/episode/site.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

void runBuilds(std::deque<EpisodeBuild>& builds, BuildContext& context) {
    for (EpisodeBuild& build : builds) build.load();
    for (EpisodeBuild& build : builds) build.makeQuickParts();
    std::vector<PendingVideo> videos;
    for (EpisodeBuild& build : builds) {
        for (PendingVideo& video : build.beginVideos()) videos.push_back(std::move(video));
    }
    finishVideos(videos, context);
    for (EpisodeBuild& build : builds) build.finish();
}

}  // namespace

const std::vector<std::string>& partNames() {
    static const std::vector<std::string> names = {"video",       "short",  "thumbnail", "variations",
                                                   "description", "source", "page"};
    return names;
}

void buildPublication(const fs::path& source, const fs::path& output, const BuildOptions& options,
                      const BuildListener& listener) {
    if (options.wants(Part::Video) || options.wants(Part::Short) || options.wants(Part::Variations)) {
        checkVideo("video.mp4", options.exporting.size, options.exporting.encoding);
    }
    BuildContext context(options, listener);
    const std::string url = options.siteUrl + (options.siteUrl.empty() || options.siteUrl.ends_with('/') ? "" : "/");
    std::deque<EpisodeBuild> builds;
    if (!fs::is_directory(source)) {
        builds.emplace_back(readPublication(source), output, SitePlace{false, url}, context);
        return runBuilds(builds, context);
    }

    Ledger ledger(output);
    if (options.wants(Part::Page)) {
        for (const char* name : {"index.html", "feed.xml"}) ledger.checkOwn(name);
    }
    const std::vector<Publication> episodes = findEpisodes(source);
    const auto linkTo = [&](size_t index) {
        if (index >= episodes.size()) return Link();
        return Link{episodes[index].title, "../" + urlOfPath(episodes[index].source.path.stem()) + "/index.html"};
    };
    for (size_t i = 0; i < episodes.size(); ++i) {
        const fs::path name = episodes[i].source.path.stem();
        builds.emplace_back(
            episodes[i], output / name,
            SitePlace{true, url.empty() ? "" : url + urlOfPath(name) + "/", linkTo(i - 1), linkTo(i + 1)}, context);
    }
    runBuilds(builds, context);
    if (!options.wants(Part::Page)) return;
    writeSiteIndex(builds, options.siteTitle.empty() ? titleOf({}, fs::canonical(source)) : options.siteTitle, url,
                   ledger);
}

}  // namespace kiln
