#include "debug/false_color.h"

#include <algorithm>
#include <cmath>

#include "core/round_number.h"
#include "media/lettering/lettering.h"

namespace kiln::debug {
namespace {

constexpr Color nanColor = {1, 0, 1, 1};
constexpr Color infinityColor = {0, 1, 1, 1};
constexpr Size leastSizeForLegend = {240, 135};

Color mixed(const Color& from, const Color& to, float share) {
    return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share), 1};
}

Color along(std::span<const Color> stops, float share) {
    const float place = std::clamp(share, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
    const size_t first = std::min(static_cast<size_t>(place), stops.size() - 2);
    return mixed(stops[first], stops[first + 1], place - static_cast<float>(first));
}

// Of the pixel's own value, and those of its neighbours to the right and below.
Color withContours(const ValueField& field, const ColorScale& scale, size_t index, const Color& color) {
    const float value = field.values[index][0];
    const auto width = static_cast<size_t>(field.size.width);
    Color drawn = color;
    for (const size_t other : {(index + 1) % width == 0 ? index : index + 1, index + width}) {
        if (other >= field.values.size() || !field.hasValue[other] || !std::isfinite(field.values[other][0])) continue;
        const float beside = field.values[other][0];
        if ((value < 0) != (beside < 0)) return {1, 1, 1, 1};
        if (std::floor(value / scale.contourStep) != std::floor(beside / scale.contourStep) &&
            std::abs(value - beside) < scale.contourStep)
            drawn = mixed(color, {0, 0, 0, 1}, 0.45F);
    }
    return drawn;
}

Color colorAt(const ValueField& field, const ColorScale& scale, size_t index) {
    if (!field.hasValue[index]) {
        const bool isLight = (index % field.size.width / 8 + index / field.size.width / 8) % 2 == 0;
        return isLight ? Color{0.2F, 0.2F, 0.2F, 1} : Color{0.14F, 0.14F, 0.14F, 1};
    }
    const auto components = std::span(field.values[index]).first(field.components);
    if (std::ranges::any_of(components, [](float value) { return std::isnan(value); })) return nanColor;
    if (std::ranges::any_of(components, [](float value) { return std::isinf(value); })) return infinityColor;
    if (scale.kind == ColorScale::Kind::Rising) return scale.colorOf(components[0]);
    if (scale.kind == ColorScale::Kind::Signed) return withContours(field, scale, index, scale.colorOf(components[0]));
    Color color = {0, 0, 0, 1};
    for (size_t i = 0; i < std::min<size_t>(components.size(), 3); ++i) color.at(i) = scale.colorOf(components[i])[0];
    return color;
}

}  // namespace

Color ColorScale::colorOf(float value) const {
    static constexpr std::array<Color, 5> rising = {
        {{0.02F, 0.02F, 0.08F}, {0.28F, 0.1F, 0.46F}, {0.75F, 0.22F, 0.33F}, {0.97F, 0.58F, 0.13F}, {1, 0.98F, 0.75F}}};
    static constexpr std::array<Color, 2> below = {{{0.1F, 0.2F, 0.42F}, {0.5F, 0.82F, 1}}};
    static constexpr std::array<Color, 2> above = {{{0.42F, 0.2F, 0.06F}, {1, 0.78F, 0.42F}}};
    if (kind == Kind::Signed) return value < 0 ? along(below, value / low) : along(above, value / high);
    // In doubles, since the range of two floats may be more than a float holds.
    const auto share =
        static_cast<float>(high > low ? std::clamp((1.0 * value - low) / (1.0 * high - low), 0.0, 1.0) : 0.5);
    return kind == Kind::Rising ? along(rising, share) : Color{share, share, share, 1};
}

std::string ColorScale::describe() const {
    std::string text = low == high ? fmt::format("{:.6g} everywhere", low) : fmt::format("{:.4g} to {:.4g}", low, high);
    if (isClipped) text += " but for outliers";
    if (kind == Kind::Signed) text += fmt::format(", with a contour line every {:g}", contourStep);
    return kind == Kind::Channels ? text + ", as red, green and blue" : text;
}

ColorScale scaleFor(const ValueField& field) {
    std::vector<float> values;
    for (size_t i = 0; i < field.values.size(); ++i) {
        const auto shown =
            std::span(field.values[i]).first(field.hasValue[i] ? std::min<size_t>(field.components, 3) : 0);
        std::ranges::copy_if(shown, std::back_inserter(values), [](float value) { return std::isfinite(value); });
    }
    ColorScale scale{field.components > 1 ? ColorScale::Kind::Channels : ColorScale::Kind::Rising};
    if (values.empty()) return scale;
    const auto [least, greatest] = std::ranges::minmax(values);
    const auto ranked = [&](size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
        return values[rank];
    };
    const float low = ranked(values.size() / 100);
    const float high = ranked(values.size() - 1 - values.size() / 100);
    const float reach = high > low ? 4 * (high - low) : HUGE_VALF;
    scale.low = least < low - reach ? low : least;
    scale.high = greatest > high + reach ? high : greatest;
    scale.isClipped = scale.low != least || scale.high != greatest;
    if (field.components > 1 && scale.low >= 0 && scale.high <= 1) return {scale.kind};
    if (field.components == 1 && field.isReal && scale.low < 0 && scale.high > 0) {
        scale.kind = ColorScale::Kind::Signed;
        scale.contourStep = static_cast<float>(nearestRoundNumber(scale.high / 20 - scale.low / 20));
    }
    return scale;
}

Picture falseColorOf(const ValueField& field, const ColorScale& scale) {
    Picture picture(field.size, false);
    for (size_t i = 0; i < field.values.size(); ++i) picture.set(i, colorAt(field, scale, i));
    return picture;
}

void drawLegend(Picture& picture, const ColorScale& scale, const std::string& title) {
    const auto [width, height] = picture.size;
    if (width < leastSizeForLegend.width || height < leastSizeForLegend.height) return;
    const int em = std::max(std::min(width / 64, height / 36), 10);
    const Size panel = {std::min(width - em, em * 26), em * 7 / 2};
    const auto caption = [&](std::string text, double across, double down) {
        return Caption{
            std::move(text),
            {.font = "Inter", .size = 0.9 * em / panel.height, .across = across, .down = down, .hasShadow = false}};
    };
    const auto label = [&](float value, const char* beyond) {
        return fmt::format("{}{:.4g}", scale.isClipped ? beyond : "", value);
    };
    const Picture text = drawCaptions(
        {caption(title, 0, 0), caption(label(scale.low, "≤ "), 0, 1), caption(label(scale.high, "≥ "), 1, 1)}, 0,
        panel);
    const int margin = em / 2;
    for (int y = 0; y < panel.height; ++y) {
        for (int x = 0; x < panel.width; ++x) {
            const size_t index = static_cast<size_t>(height - panel.height - margin + y) * width + margin + x;
            const float share = static_cast<float>(x - margin) / static_cast<float>(panel.width - 2 * margin - 1);
            const bool isBar = std::abs(2 * y - panel.height) < em * 2 / 3 && share >= 0 && share <= 1;
            const Color ground = isBar ? scale.colorOf(std::lerp(scale.low, scale.high, share))
                                       : mixed(picture.at(index), {0, 0, 0, 1}, 0.8F);
            const Color ink = text.at(static_cast<size_t>(y) * panel.width + x);
            picture.set(index, mixed(ground, ink, ink[3]));
        }
    }
}

}  // namespace kiln::debug
