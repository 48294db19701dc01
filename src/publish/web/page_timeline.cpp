#include "publish/web/page_timeline.h"

#include <cmath>

#include "core/encoding.h"
#include "core/output_file.h"
#include "media/lettering/text_layout.h"
#include "media/write/video_pieces.h"
#include "music/track.h"
#include "publish/web/embed_picture.h"
#include "render/sound_track.h"

namespace kiln {

nlohmann::json musicJson(const Program& program) {
    const std::shared_ptr<const Track> track = program.cues.music->trackAt(0);
    const Rhythm& rhythm = track->rhythm();
    nlohmann::json music = {{"rate", spectraPerSecond},
                            {"levels", nlohmann::json::object()},
                            {"hits", follows(program, Signal::Onset) ? rhythm.hits : std::vector<double>()},
                            {"beats", rhythm.beats},
                            {"secondsPerBeat", rhythm.secondsPerBeat}};
    for (const Source& source : musicSourcesOf(program)) {
        if (source.signal != Signal::Level) continue;
        std::string bytes;
        for (const float level : track->levels(source.band)) bytes += static_cast<char>(std::lround(level * 255));
        const std::string url = dataUrl("", bytes);
        music["levels"][fmt::format("{}-{}", source.band.low, source.band.high)] = url.substr(url.find(',') + 1);
    }
    return music;
}

nlohmann::json titlesJson(const std::vector<Caption>& titles) {
    nlohmann::json list = nlohmann::json::array();
    for (const auto& [text, style, from, to] : titles) {
        const std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)> font(
            pango_font_description_from_string(style.font.c_str()), pango_font_description_free);
        const char* family = pango_font_description_get_family(font.get());
        list.push_back({{"text", text},
                        {"from", from},
                        {"to", to},
                        {"fade", style.fade},
                        {"size", style.size},
                        {"color", style.color},
                        {"across", style.across},
                        {"down", style.down},
                        {"hasShadow", style.hasShadow},
                        {"family", family ? family : ""},
                        {"weight", pango_font_description_get_weight(font.get())},
                        {"isItalic", pango_font_description_get_style(font.get()) != PANGO_STYLE_NORMAL}});
    }
    return list;
}

std::string embedSoundtrack(const Artwork& artwork) {
    if (artwork.soundtrack().empty()) return "";
    const SoundtrackFile file = soundtrackIn(artwork.soundtrack());
    const ScratchFolder scratch;
    const std::filesystem::path wav = scratch.path() / "track.wav";
    writeSoundTrack(*file.open(), {}, artwork.program().episode.length.value_or(file.seconds), wav, ignoreDiagnostic);
    return embedFile(encodeSoundAhead(wav, "track.mp4"), "audio/mp4");
}

}  // namespace kiln
