#include "studio/timeline/timeline_paint.h"

#include <algorithm>
#include <cmath>

#include "music/track.h"
#include "program/parameter.h"
#include "studio/widgets.h"

namespace kiln {
namespace {

constexpr float curveStep = 2;

ImU32 faded(ImU32 color, int alpha) {
    return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha) << IM_COL32_A_SHIFT;
}

void paintUpright(float x, float top, float bottom, ImU32 color) {
    ImGui::GetWindowDrawList()->AddRectFilled({std::floor(x), top}, {std::floor(x) + 1, bottom}, color);
}

// 1, 2 or 5 times a power of ten, or a round number of minutes.
double tickSpacing(double least) {
    for (const double seconds : {0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0}) {
        if (seconds >= least) return seconds;
    }
    return 60 * std::exp2(std::ceil(std::log2(std::max(least / 60, 1.0))));
}

std::string tickLabel(double time) {
    if (time < 60) return fmt::format("{:g}", std::round(time * 100) / 100);
    const double seconds = std::round(std::fmod(time, 60) * 100) / 100;
    return fmt::format("{:.0f}:{}{:g}", std::floor(time / 60), seconds < 10 ? "0" : "", seconds);
}

void paintColorStrip(const TimeAxis& axis, const std::vector<Numbers>& samples, float top, float bottom) {
    float x = axis.left();
    for (const Numbers& color : samples) {
        const auto channel = [&](size_t i) { return static_cast<float>(color.at(i)); };
        ImGui::GetWindowDrawList()->AddRectFilled(
            {x, top}, {x + curveStep, bottom}, ImGui::ColorConvertFloat4ToU32({channel(0), channel(1), channel(2), 1}));
        x += curveStep;
    }
}

}  // namespace

void paintRuler(const TimeAxis& axis, const TimelineModel& model, float top, float bottom) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (model.loop)
        list.AddRectFilled({axis.xOf(model.loop->start), top}, {axis.xOf(model.loop->end), bottom}, theme::dimAccent,
                           3);
    const double spacing = tickSpacing(60 * axis.secondsPerPoint());
    ImFont* font = theme::font(theme::Font::Small);
    ImGui::PushFont(font);
    for (auto tick = static_cast<int64_t>(axis.shown().start / spacing);
         static_cast<double>(tick) * spacing <= axis.shown().end; ++tick) {
        const double time = static_cast<double>(tick) * spacing;
        paintUpright(axis.xOf(time), top + 4, bottom, theme::hovered);
        list.AddText({std::floor(axis.xOf(time)) + 5, top + 2}, theme::faintText, tickLabel(time).c_str());
    }
    ImGui::PopFont();
    for (const double tap : model.taps) list.AddCircleFilled({axis.xOf(tap), bottom - 3}, 3, theme::warning);
}

void paintWaveform(const TimeAxis& axis, const Track& track, float top, float bottom) {
    const std::vector<float>& peaks = track.spectrogram().peaks;
    const float loudest = std::max(peaks.empty() ? 0 : std::ranges::max(peaks), 1e-3F);
    const auto frameAt = [&](float x) {
        return std::max<int64_t>(static_cast<int64_t>(axis.timeAt(x) * spectraPerSecond), 0);
    };
    for (int column = 0; column < static_cast<int>(axis.right() - axis.left()); ++column) {
        const float x = axis.left() + static_cast<float>(column);
        const int64_t first = frameAt(x);
        if (first >= std::ssize(peaks)) break;
        const int64_t end = std::clamp(frameAt(x + 1), first + 1, std::ssize(peaks));
        const float reach = std::max(
            *std::max_element(peaks.begin() + first, peaks.begin() + end) / loudest * (bottom - top) / 2, 0.5F);
        paintUpright(x, (top + bottom) / 2 - reach, (top + bottom) / 2 + reach, faded(theme::faintText, 170));
    }
}

void paintBeats(const TimeAxis& axis, const Track& track, float top, float bottom) {
    const Rhythm& rhythm = track.rhythm();
    if (rhythm.isGuessed) return;
    int64_t stride = 1;
    while (static_cast<double>(stride) * rhythm.secondsPerBeat < 7 * axis.secondsPerPoint()) stride *= 4;
    const auto first = static_cast<int64_t>(std::max(rhythm.beatAt(axis.shown().start), 0.0)) / stride * stride;
    for (int64_t beat = first; rhythm.timeOfBeat(static_cast<double>(beat)) <= axis.shown().end; beat += stride) {
        paintUpright(axis.xOf(rhythm.timeOfBeat(static_cast<double>(beat))), top, bottom,
                     faded(theme::text, beat % (4 * stride) == 0 ? 56 : 20));
    }
}

void paintLane(const TimeAxis& axis, const Lane& lane, std::optional<size_t> selected, float top, float bottom) {
    constexpr float inset = 7;
    std::vector<Numbers> samples;
    Range range = {HUGE_VAL, -HUGE_VAL};
    for (int step = 0; static_cast<float>(step) * curveStep < axis.right() - axis.left(); ++step) {
        Numbers value = lane.valueAt(axis.timeAt(axis.left() + static_cast<float>(step) * curveStep));
        if (value.empty()) break;
        value.resize(std::min<size_t>(value.size(), 4));
        range = {std::min(range.min, std::ranges::min(value)), std::max(range.max, std::ranges::max(value))};
        samples.push_back(std::move(value));
    }
    const bool isStrip = lane.isColor && !samples.empty() && samples[0].size() >= 3;
    const auto yOf = [&](double value) {
        const double share = range.max > range.min && !isStrip ? (value - range.min) / (range.max - range.min) : 0.5;
        return std::lerp(bottom - inset, top + inset, static_cast<float>(std::clamp(share, 0.0, 1.0)));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (isStrip) paintColorStrip(axis, samples, top + inset + 3, bottom - inset - 3);
    constexpr std::array colors = {theme::accent, IM_COL32(130, 200, 130, 255), IM_COL32(120, 170, 240, 255),
                                   theme::faintText};
    for (size_t component = 0; !isStrip && !samples.empty() && component < samples[0].size(); ++component) {
        for (size_t i = 0; i < samples.size(); ++i)
            list.PathLineTo({axis.left() + static_cast<float>(i) * curveStep, yOf(samples[i][component])});
        list.PathStroke(colors.at(component), 0, 1.5F);
    }

    float lastX = -HUGE_VALF;
    for (size_t i = 0; i < lane.keys.size(); ++i) {
        const float x = axis.xOf(lane.keys[i].time);
        // A recording has more keys than there is room for.
        if (i != selected && (x < axis.left() - 8 || x > axis.right() + 8 || x - lastX < 4)) continue;
        lastX = x;
        const Numbers value = samples.empty() ? Numbers() : lane.valueAt(lane.keys[i].time);
        const ImVec2 middle = {x, value.size() == 1 ? yOf(value[0]) : (top + bottom) / 2};
        ui::paintDiamond(middle, i == selected ? 7.5F : 6, theme::backdrop);
        ui::paintDiamond(middle, i == selected ? 6 : 4.5F, i == selected ? theme::warning : theme::text);
    }
}

void paintPlayhead(const TimeAxis& axis, const TimelineModel& model, float top, float bottom) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (model.loop) {
        const ImU32 shade = faded(theme::panel, 150);
        list.AddRectFilled({axis.xOf(-HUGE_VAL), top}, {axis.xOf(model.loop->start), bottom}, shade);
        list.AddRectFilled({axis.xOf(model.loop->end), top}, {axis.xOf(HUGE_VAL), bottom}, shade);
    }
    paintUpright(axis.xOf(model.time), top, bottom, theme::text);
}

}  // namespace kiln
