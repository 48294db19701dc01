#include "render/source_values.h"

namespace kiln {
namespace {

using Lanes = std::array<double, 4>;

double pixelsPerUnit(Coordinates coordinates, const Moment& moment) {
    return coordinates == Coordinates::PointsFromTopLeft ? moment.pixelsPerPoint : 1;
}

Lanes mouseIn(Coordinates coordinates, const Moment& moment) {
    const std::array centre = {moment.size.width / 2.0, moment.size.height / 2.0};
    const auto [x, y] = programFromPixels(moment.pointer ? moment.pointer->position : centre, coordinates, moment);
    return {x, y};
}

Lanes clickMouse(const Pointer& pointer) {
    return {pointer.dragPosition[0], pointer.dragPosition[1], pointer.clickPosition[0] * (pointer.isDown ? 1 : -1),
            pointer.clickPosition[1] * (pointer.wasJustPressed ? 1 : -1)};
}

Lanes lanesOf(const Source& source, const Program& program, const Moment& moment, Coordinates coordinates) {
    const double unit = pixelsPerUnit(coordinates, moment);
    const double width = moment.size.width / unit;
    const double height = moment.size.height / unit;
    const std::optional<Pointer>& pointer = moment.pointer;
    switch (source.signal) {
        case Signal::Size: return {width, height, 1};
        case Signal::Mouse: return mouseIn(coordinates, moment);
        case Signal::Progress: return {moment.progress};
        case Signal::Bounds: return {0, 0, width, height};
        case Signal::Width: return {width};
        case Signal::Height: return {height};
        case Signal::Aspect: return {1.0 * moment.size.width / moment.size.height};
        case Signal::TexelSize: return {1 / width, 1 / height};
        case Signal::UnitMouse: {
            const Lanes mouse = mouseIn(coordinates, moment);
            return {mouse[0] / width, mouse[1] / height};
        }
        case Signal::PixelMouse: return pointer ? Lanes{pointer->position[0], pointer->position[1]} : Lanes{};
        case Signal::ClickMouse: return pointer ? clickMouse(*pointer) : Lanes{};
        case Signal::Scale: return {moment.pixelsPerPoint};
        case Signal::TimeDelta: return {moment.frameSeconds};
        case Signal::Frame: return {static_cast<double>(moment.frame)};
        case Signal::FrameRate: return {1 / moment.frameSeconds};
        // Time 0 is ten in the morning of a fixed day, so that a render can be repeated.
        case Signal::Date: return {2026, 0, 1, 36000 + moment.time};
        case Signal::ArrayLength: return {1.0 * elementCountOf(*findNamed(program.parameters, source.subject))};
        case Signal::SampleRate: return {1.0 * (program.sound ? program.sound->sampleRate : 44100)};
        default: return {};
    }
}

}  // namespace

double valueOfSource(const Source& source, int lane, const Program& program, const Moment& moment, size_t stage,
                     const Extent& pixels) {
    if (source.signal == Signal::PixelSize) return static_cast<double>(pixels.at(lane));
    if (source.signal == Signal::Time) return moment.time;
    if (source.signal == Signal::Tap || isMusic(source))
        return (moment.cues ? *moment.cues : program.cues).valueOf(source, moment.time);
    return lanesOf(source, program, moment, program.stages.at(stage).coordinates).at(lane);
}

ParameterValues valuesAt(const Program& program, const Moment& moment, size_t stage) {
    return {program.parameters, [&program, &moment, stage](const Source& source, int lane) {
                return valueOfSource(source, lane, program, moment, stage, {moment.size.width, moment.size.height, 1});
            }};
}

Extent extentAt(const ExtentFormula& formula, const Program& program, const Moment& moment) {
    ParameterValues values = valuesAt(program, moment);
    return evaluate(formula, values);
}

std::array<double, 2> programFromPixels(std::array<double, 2> place, Coordinates coordinates, const Moment& moment) {
    const double unit = pixelsPerUnit(coordinates, moment);
    const auto [x, y] = place;
    return {x / unit, (coordinates == Coordinates::PixelsFromBottomLeft ? y : moment.size.height - y) / unit};
}

std::array<double, 2> pixelsFromProgram(std::array<double, 2> place, Coordinates coordinates, const Moment& moment) {
    for (double& along : place) along *= pixelsPerUnit(coordinates, moment);
    if (coordinates != Coordinates::PixelsFromBottomLeft) place[1] = moment.size.height - place[1];
    return place;
}

}  // namespace kiln
