#include "publish/episode/stills.h"

#include <algorithm>

#include "publish/episode/fingerprint.h"
#include "publish/episode/videos.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

void makeStill(const std::string& name, const Artwork& artwork, Size size, Ledger& ledger, BuildContext& context) {
    // YouTube's limit on a thumbnail.
    constexpr uintmax_t maxJpegBytes = 2'000'000;
    const ExportOptions& wanted = context.options.exporting;
    const Episode& episode = artwork.program().episode;
    const Shot shot{artwork.path(), artwork.options(), episode.still, episode.length};
    Reel reel{{.output = name,
               .size = size,
               .rate = wanted.rate,
               .mouse = wanted.mouse,
               .samples = wanted.samples,
               .dither = wanted.dither},
              {shot}};
    // The view spans as many points as in a video.
    reel.exporting.pixelsPerPoint =
        wanted.pixelsPerPoint * std::max(size.width, size.height) / std::max(wanted.size.width, wanted.size.height);
    const std::string key = reelFingerprint(reel, pictureFingerprint(artwork));
    if (ledger.isCurrent(name, key)) return;

    const fs::path made = reel.exporting.output = ledger.workFolder() / ("still" + extensionOf(name));
    for (const int quality : {90, 70, 40, 10}) {
        reel.exporting.encoding.quality = quality;
        runExport(context.device(), artwork, planShot(reel, shot, artwork.program(), context.reporter()),
                  {context.reporter()});
        if (extensionOf(name) != ".jpg" || fs::file_size(made) < maxJpegBytes) break;
    }
    ledger.install(name, made, key);
}

}  // namespace

std::string stillNameOf(const StageFile& stage) {
    return fmt::format("stills/stage-{}.jpg", stage.number);
}

void makeStills(const LoadedEpisode& episode, Ledger& ledger, BuildContext& context) {
    constexpr Size usualSize = {1280, 720};
    const Size video = context.options.exporting.size;
    const Size size = video.area() < usualSize.area() ? video : usualSize;
    if (context.options.wants(Part::Thumbnail)) {
        for (const char* name : {"thumbnail.png", "thumbnail.jpg"})
            makeStill(name, episode.artwork, size, ledger, context);
    }
    if (!context.options.wants(Part::Page)) return;
    makeStill(finishedStillName, episode.artwork, size, ledger, context);
    makeStill(shortStillName, episode.artwork, shortSizeFor({size.height, size.height}), ledger, context);
    for (size_t i = 0; i < episode.stages.size(); ++i) {
        makeStill(stillNameOf(episode.publication.stages[i]), episode.stages[i], size, ledger, context);
    }
}

}  // namespace kiln
