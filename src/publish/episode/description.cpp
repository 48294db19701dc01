#include "publish/episode/description.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "media/read/media_info.h"

namespace kiln {
namespace {

// By EBU R 128. The last figures that the meter prints are those of the whole file.
std::string measureLoudness(const std::filesystem::path& video) {
    if (!probeMedia(video).hasSound()) return "no sound";
    Arguments arguments = mediaInput(video);
    arguments += {"-vn", "-af", "ebur128=metadata=1:peak=true,ametadata=print:file=-", "-f", "null", "-"};
    const std::unique_ptr<Process> meter = startFfmpeg(arguments);
    const std::string readings = meter->output().readToEnd();
    meter->finish("cannot measure the loudness");
    constexpr double gate = -70;
    double loudness = gate;
    double peak = 0;
    for (const std::string_view line : split(readings, '\n')) {
        const double value = parseNumber(line.substr(line.find('=') + 1)).value_or(gate);
        if (line.starts_with("lavfi.r128.I=")) loudness = value;
        if (line.starts_with("lavfi.r128.true_peaks_ch")) peak = std::max(peak, value);
    }
    if (loudness <= gate) return "silent";
    return fmt::format("{:.1f} LUFS integrated, {:.1f} dBTP true peak", loudness, 20 * std::log10(peak));
}

std::string loudnessOfVideo(Ledger& ledger) {
    const std::filesystem::path video = ledger.folder() / "video.mp4";
    if (ledger.fact("measured video") != sizeAndTimeOf(video)) {
        ledger.setFact("loudness", measureLoudness(video));
        ledger.setFact("measured video", sizeAndTimeOf(video));
    }
    return ledger.fact("loudness");
}

}  // namespace

std::string describeEpisode(const Publication& publication, Ledger& ledger) {
    const Episode& episode = publication.episode;
    std::vector<std::string> paragraphs = {
        episode.number ? fmt::format("{} | Shader {:02}", publication.title, *episode.number) : publication.title,
        publication.summary, episode.teaches.empty() ? "" : "Teaches: " + episode.teaches};
    std::vector<std::string> links;
    links.reserve(publication.links.size());
    for (const Link& link : publication.links) links.push_back(link.label + ": " + link.url);
    paragraphs.push_back(join(links, "\n"));
    if (!episode.tags.empty()) {
        std::vector<std::string> hashtags;
        hashtags.reserve(episode.tags.size());
        for (const std::string& tag : episode.tags) hashtags.push_back("#" + replaceAll(tag, " ", ""));
        paragraphs.insert(paragraphs.end(), {join(hashtags, " "), "Tags: " + join(episode.tags, ", ")});
    }
    if (ledger.has("video.mp4")) paragraphs.push_back("Loudness: " + loudnessOfVideo(ledger));
    std::erase(paragraphs, "");
    return join(paragraphs, "\n\n") + "\n";
}

}  // namespace kiln
