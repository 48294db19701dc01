#include "publish/episode/variations.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/encoding.h"
#include "core/round_number.h"
#include "core/text.h"
#include "program/animation.h"
#include "render/renderer.h"

namespace kiln {
namespace {

constexpr int chosenCount = 4;
constexpr int triesForEach = 8;

using Glimpse = std::vector<std::byte>;

class GlimpseSink : public FrameSink {
public:
    PixelFormat format() const override { return PixelFormat::Rgbx8; }
    void write(std::span<const std::byte> rows) override { pixels.insert(pixels.end(), rows.begin(), rows.end()); }
    void finish() override {}

    Glimpse pixels;
};

// Renders tiny stills with other parameters, from one compiled shader.
class Glimpser {
public:
    Glimpser(const Artwork& artwork, Device& device) : device_(device), compiled_(artwork.frames(device)) {}

    // Empty if the shader cannot finish with these settings.
    Glimpse at(double time, double progress, const std::vector<Parameter>& parameters) {
        const std::unique_ptr<FrameSource> source = compiled_->twin();
        source->setParameters(parameters);
        GlimpseSink sink;
        try {
            Renderer(device_).render(*source, {{.size = {64, 36}, .time = time, .progress = progress}, {10, 1}}, {},
                                     sink);
        } catch (const Error&) {
            return {};
        }
        return sink.pixels;
    }

private:
    Device& device_;
    std::unique_ptr<FrameSource> compiled_;
};

double differenceOf(std::span<const std::byte> one, std::span<const std::byte> other) {
    const size_t count = std::min(one.size(), other.size());
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += std::abs(std::to_integer<int>(one[i]) - std::to_integer<int>(other[i]));
    return count == 0 ? 0 : sum / static_cast<double>(count);
}

// The least difference from those already chosen. A blank picture is far from everything, but is no variation.
double noveltyOf(const Glimpse& glimpse, const std::vector<Glimpse>& chosen) {
    if (glimpse.empty()) return -1;
    constexpr size_t bytesToElsewhere = (64 * 7 + 13) * size_t{4};
    double novelty = 2 * differenceOf(glimpse, std::span(glimpse).subspan(bytesToElsewhere));
    for (const Glimpse& other : chosen) novelty = std::min(novelty, differenceOf(glimpse, other));
    return novelty;
}

// Short of the range's ends, where a shader often stands still or goes blank, and round enough to read.
double valueAlong(const Parameter& parameter, double share) {
    const auto [low, high] = *parameter.range;
    const double step = parameter.type.scalar == Scalar::Float ? lastDigitStep(high - low, 2) : 1;
    const double value = std::clamp(std::round(std::lerp(low, high, 0.1 + 0.8 * share) / step) * step, low, high);
    return *parseNumber(fmt::format("{:.6g}", value));
}

// Those that are one number with a range, and that show.
std::vector<size_t> visibleParameters(const std::vector<Parameter>& parameters, Glimpser& glimpser, double time) {
    constexpr size_t mostVaried = 12;
    const Glimpse usual = glimpser.at(time, 0.5, parameters);
    std::vector<size_t> visible;
    for (size_t i = 0; i < parameters.size() && visible.size() < mostVaried; ++i) {
        const Parameter& parameter = parameters[i];
        const bool isNumber = parameter.type.components() == 1 && hasSlider(parameter);
        if (!isNumber || !parameter.range || parameter.range->min == parameter.range->max) continue;
        const auto shows = [&](double share) {
            std::vector<Parameter> changed = parameters;
            changed[i].value = Numbers{valueAlong(parameter, share)};
            return differenceOf(usual, glimpser.at(time, 0.5, changed)) > 0;
        };
        if (shows(0) || shows(1)) visible.push_back(i);
    }
    return visible;
}

}  // namespace

void checkVariation(const Variation& variation, const Program& program) {
    std::vector<Parameter> parameters = program.parameters;
    for (const auto& [name, value] : variation.settings) {
        Parameter* parameter = findNamed(parameters, name);
        if (!parameter)
            failAt(variation.location, "there is no parameter '{}'{}", name, suggestion(name, namesOf(parameters)));
        try {
            assign(parameters, *parameter, value);
        } catch (const Error& error) {
            failAt(variation.location, "{}", error.diagnostics().front().message);
        }
    }
}

std::string chooseVariations(const Artwork& artwork, Device& device, double length, double seconds) {
    Glimpser glimpser(artwork, device);
    const std::vector<Parameter>& defaults = artwork.program().parameters;
    const double usualTime = artwork.program().episode.still.value_or(length / 2);
    const std::vector<size_t> varied = visibleParameters(defaults, glimpser, usualTime);
    std::vector<Glimpse> chosen = {glimpser.at(usualTime, 0.5, defaults)};
    // The standard fixes this generator's numbers, though not its distributions'.
    std::mt19937 random(1);
    std::string lines;
    for (int number = 1; number <= chosenCount; ++number) {
        const double start = std::max(std::floor(length / (chosenCount + 1)), 1.0) * number;
        std::optional<double> best;
        std::string bestSettings;
        Glimpse bestGlimpse;
        for (int attempt = 0; attempt < (varied.empty() ? 1 : triesForEach); ++attempt) {
            std::vector<Parameter> parameters = defaults;
            std::string settings;
            for (const size_t i : varied) {
                parameters[i].value = Numbers{valueAlong(defaults[i], static_cast<double>(random()) * 0x1p-32)};
                settings += fmt::format(" {}={}", defaults[i].name, formatSetting(parameters[i].value));
            }
            Glimpse glimpse = glimpser.at(start + seconds / 2, 0.5, parameters);
            const double novelty = noveltyOf(glimpse, chosen);
            if (novelty <= best) continue;
            best = novelty;
            bestSettings = glimpse.empty() ? "" : settings;
            bestGlimpse = std::move(glimpse);
        }
        if (!bestGlimpse.empty()) chosen.push_back(std::move(bestGlimpse));
        const std::string title =
            bestSettings.empty() ? "From " + clockTime(start) : fmt::format("Variation {}", number);
        lines += fmt::format("{} | {} |{}\n", title, start, bestSettings);
    }
    return lines;
}

std::string chapterNameOf(const Variation& variation) {
    std::vector<std::string> settings;
    settings.reserve(variation.settings.size());
    for (const auto& [name, value] : variation.settings) settings.push_back(fmt::format("{}={}", name, value));
    return settings.empty() ? variation.title : fmt::format("{} ({})", variation.title, join(settings, ", "));
}

}  // namespace kiln
