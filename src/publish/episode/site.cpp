#include "publish/episode/site.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "core/encoding.h"
#include "core/system/system.h"
#include "dialect/directives.h"
#include "publish/embedded.h"
#include "publish/episode/stills.h"
#include "publish/web/pages.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

bool isEpisodeFile(const fs::path& path) {
    if (!isShaderFile(path) || stageNumberOf(path) || path.stem().string().ends_with("-standalone")) return false;
    if (extensionOf(path) == ".kiln") return true;
    const std::vector<Directive> directives = findDirectives(readSource(path));
    return findNamed(directives, "episode") != nullptr;
}

// A feed needs a date for each entry.
std::string feedDateOf(const Publication& publication) {
    if (!publication.date.empty()) return publication.date;
    const os::FileStatus status = os::statusOf(publication.source.path).value_or(os::FileStatus{});
    return fmt::format("{:%F}", fmt::gmtime(std::chrono::system_clock::to_time_t(status.modified)));
}

Fields cardOf(const EpisodeBuild& build, const std::string& site) {
    const Publication& publication = build.publication();
    const std::string folder = urlOfPath(build.ledger().folder().filename()) + "/";
    const std::optional<int> number = publication.episode.number;
    return fieldsOf(
        {{"name", publication.title},
         {"kind", publication.kind},
         {"about", publication.summary},
         {"number", number ? fmt::format("{:02}", *number) : ""},
         {"date", publication.date},
         {"updated", feedDateOf(publication)},
         {"tags", listOfTexts(publication.episode.tags)},
         {"id", site + folder},
         {"page", folder + "index.html"},
         {"thumbnail", folder + (build.ledger().has("thumbnail.jpg") ? "thumbnail.jpg" : finishedStillName)}});
}

}  // namespace

std::vector<Publication> findEpisodes(const fs::path& folder) {
    std::map<fs::path, Publication> byName;
    std::set<fs::path> built;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        const fs::path& path = entry->path();
        const bool isHidden = path.filename().string().starts_with('.');
        if (entry->is_directory() && (isHidden || Job::existsIn(path))) {
            entry.disable_recursion_pending();
        } else if (entry->is_directory()) {
            for (const std::string& name : Ledger(path).names()) built.insert(path / name);
        }
        if (isHidden || !entry->is_regular_file() || built.contains(path) || !isEpisodeFile(path)) continue;
        const auto [known, isNew] = byName.emplace(path.stem(), readPublication(path));
        if (isNew) continue;
        fail("'{}' and '{}' would both be built into a folder named '{}'; rename one",
             known->second.source.path.string(), path.string(), path.stem().string());
    }
    if (byName.empty()) fail("there is no episode in '{}': no shader there has an @episode line", folder.string());
    std::vector<Publication> episodes;
    episodes.reserve(byName.size());
    for (auto& [name, publication] : byName) episodes.push_back(std::move(publication));
    std::ranges::sort(episodes, {}, [](const Publication& each) {
        return std::tuple(each.episode.number, each.date, each.source.path.stem());
    });
    return episodes;
}

void writeSiteIndex(const std::deque<EpisodeBuild>& builds, const std::string& title, const std::string& url,
                    Ledger& ledger) {
    std::string updated;
    for (const EpisodeBuild& build : builds) updated = std::max(updated, feedDateOf(build.publication()));
    const std::string id = url.empty() ? "urn:kiln:" + urlOfPath(title) + "/" : url;
    FieldList cards;
    for (const EpisodeBuild& build : builds) cards.insert(cards.begin(), cardOf(build, id));
    const Fields site = fieldsOf(
        {{"title", title}, {"feed", "feed.xml"}, {"id", id}, {"updated", updated}, {"base", url}, {"episodes", cards}});
    ledger.write("index.html", fillTemplate(embedded::site_html, site));
    ledger.write("feed.xml", fillTemplate(embedded::feed_xml, site));
}

}  // namespace kiln
