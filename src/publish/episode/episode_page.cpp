#include "publish/episode/episode_page.h"

#include "core/encoding.h"
#include "publish/embedded.h"
#include "publish/episode/page_sections.h"
#include "publish/episode/stills.h"
#include "publish/web/embed_picture.h"

namespace kiln {
namespace {

Fields linkFields(const Link& link) {
    return link.url.empty() ? Fields(false) : fieldsOf({{"label", link.label}, {"url", link.url}});
}

// For when the page is opened from a disk. See offerDownloads() in article.js.
FieldList copiesOfDownloads(const LoadedEpisode& episode, const Ledger& ledger) {
    constexpr size_t largest = size_t{256} << 10;
    FieldList files;
    for (const std::string& name : {episode.artwork.path().filename().string(), standaloneNameOf(episode.artwork)}) {
        const std::filesystem::path path = ledger.folder() / name;
        if (is_regular_file(path) && file_size(path) <= largest)
            files.push_back(
                fieldsOf({{"url", urlOfPath(name)}, {"contents", embedFile(path, "application/octet-stream")}}));
    }
    return files;
}

}  // namespace

PageMaterial::PageMaterial(const LoadedEpisode& episode, const Reporter& report) {
    if (!episode.publication.prose.empty()) prose = readProse(episode.publication.prose);
    std::set<std::string> soundtracks;
    const auto add = [&](const Artwork& artwork) {
        try {
            LiveShader shader = makeLiveShader(artwork);
            if (!soundtracks.insert(shader.soundtrackId).second) shader.soundtrack.clear();
            shaders.emplace_back(std::move(shader));
        } catch (const Error& error) {
            shaders.emplace_back();
            report(warning("'{}' is {} on the page, since WebGL 2 cannot run it: {}", artwork.path().string(),
                           &artwork == &episode.artwork ? "its video or its still" : "a still",
                           error.diagnostics().front().message));
        }
    };
    add(episode.artwork);
    for (const Artwork& stage : episode.stages) add(stage);
}

std::string standaloneNameOf(const Artwork& artwork) {
    return artwork.program().isSelfContainedEpisode ? artwork.path().stem().string() + "-standalone.metal" : "";
}

std::string writeEpisodePage(const LoadedEpisode& episode, const PageMaterial& material, const Ledger& ledger,
                             const SitePlace& place) {
    const Publication& publication = episode.publication;
    const Episode& about = publication.episode;
    FieldList programs;
    for (size_t i = 0; i < material.shaders.size(); ++i) {
        if (material.shaders[i]) programs.push_back(programFields(fmt::format("shader-{}", i), *material.shaders[i]));
    }
    FieldList links;
    for (const Link& link : publication.links) links.push_back(linkFields(link));
    return fillTemplate(
        embedded::episode_html,
        fieldsOf({{"title", publication.title},
                  {"kind", publication.kind},
                  {"summary", publication.summary},
                  {"number", about.number ? fmt::format("{:02}", *about.number) : ""},
                  {"category", about.category},
                  {"teaches", about.teaches},
                  {"tags", listOfTexts(about.tags)},
                  {"date", publication.date},
                  {"links", links},
                  {"previous", linkFields(place.previous)},
                  {"next", linkFields(place.next)},
                  {"files", copiesOfDownloads(episode, ledger)},
                  {"home", place.hasIndex ? "../index.html" : ""},
                  {"feed", place.hasIndex ? "../feed.xml" : ""},
                  {"preview", place.url.empty() ? "" : place.url + finishedStillName},
                  {"programs", programs},
                  {"backdrop", finishedStillName},
                  {"hero", playerFields(material, ledger, "finished", 0, finishedStillName, publication.title)},
                  {"sections", composeSections(episode, material, ledger)}}));
}

}  // namespace kiln
