#include "expression/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/named.h"

namespace kiln {
namespace {

struct SignalFacts {
    std::string_view name;
    int width = 1;
    bool isForUsers = true;
};

// In the order of Signal.
constexpr auto signalFacts = std::to_array<SignalFacts>({
    {"time"},
    {"size", 3},
    {"mouse", 2},
    {"progress"},
    {"bounds", 4},
    {"width"},
    {"height"},
    {"aspect"},
    {"texel", 2},
    {"unitmouse", 2},
    {"pixels", 3},
    {"pixelmouse", 2},
    {"click", 4},
    {"scale"},
    {"delta"},
    {"frame"},
    {"framerate"},
    {"date", 4},
    {"textureSize", 3, false},
    {"arrayLength", 1, false},
    {"soundStart", 1, false},
    {"soundOffset", 1, false},
    {"sampleRate", 1, false},
    {"resourceSize", 4, false},
    {"level", 1, false},
    {"onset"},
    {"beat"},
    {"tap"},
});

struct NamedSource {
    std::string name;
    Source source;
};

const std::vector<NamedSource>& namedSources() {
    static const std::vector<NamedSource> table = [] {
        std::vector<NamedSource> named = {{"@level", {Signal::Level, "", wholeBand}},
                                          {"@bass", {Signal::Level, "", bassBand}},
                                          {"@mid", {Signal::Level, "", midBand}},
                                          {"@treble", {Signal::Level, "", trebleBand}}};
        for (size_t i = 0; i < signalFacts.size(); ++i) {
            if (signalFacts.at(i).isForUsers)
                named.push_back({fmt::format("@{}", signalFacts.at(i).name), {static_cast<Signal>(i)}});
        }
        return named;
    }();
    return table;
}

}  // namespace

int widthOf(const Source& source) {
    const auto subjects = source.signal == Signal::TextureSize ? std::ranges::count(source.subject, ',') + 1 : 1;
    return signalFacts.at(static_cast<size_t>(source.signal)).width * static_cast<int>(subjects);
}

bool isMusic(const Source& source) {
    return source.signal == Signal::Level || source.signal == Signal::Onset || source.signal == Signal::Beat;
}

std::string_view nameOf(Signal signal) {
    return signalFacts.at(static_cast<size_t>(signal)).name;
}

std::string format(const Source& source) {
    const auto named = std::ranges::find(namedSources(), source, &NamedSource::source);
    if (named != namedSources().end()) return named->name;
    if (source.signal == Signal::Level) return fmt::format("band({}, {})", source.band.low, source.band.high);
    return fmt::format("{}({})", nameOf(source.signal), source.subject);
}

std::optional<Source> sourceNamed(std::string_view name) {
    const NamedSource* named = findNamed(namedSources(), name);
    return named ? std::optional(named->source) : std::nullopt;
}

std::vector<std::string> sourceNames() {
    return namesOf(namedSources());
}

}  // namespace kiln
