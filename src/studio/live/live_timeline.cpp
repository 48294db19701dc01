#include "studio/live/live_timeline.h"

#include <algorithm>

#include "expression/key_edits.h"
#include "music/track.h"
#include "program/parameter_values.h"
#include "render/source_values.h"
#include "studio/timeline/parameter_keys.h"

namespace kiln {
namespace {

// A lane for each animated parameter, as yet without its curve.
std::vector<Lane> lanesOf(const std::vector<Parameter>& parameters) {
    std::vector<Lane> lanes;
    for (const Parameter& parameter : parameters) {
        if (parameter.animation)
            lanes.push_back({.name = parameter.name,
                             .keys = keysOf(parameter),
                             .isColor = parameter.isColor,
                             .rules = colorRulesOf(parameter)});
    }
    return lanes;
}

}  // namespace

void LiveTimeline::draw(ui::Area& area) {
    const std::vector<Parameter>& parameters = session_.adjustments.parameters();
    const auto hasKeys = [](const Parameter& each) { return each.animation && findEditableKeys(*each.animation); };
    const bool hasReason = session_.followsMusic() || std::ranges::any_of(parameters, hasKeys);
    if (!std::exchange(hadReasonToOpen_, hasReason) && hasReason) isOpen = true;
    session_.showsMusic = isOpen;
    const Program* program = session_.program();
    if (!isOpen || !program) return;

    const Transport& transport = session_.transport;
    TimelineModel model{
        .lanes = lanesOf(parameters),
        .time = transport.time,
        .length = transport.length,
        .rate = transport.rate,
        .loop = transport.loops ? transport.range : std::nullopt,
        .track = session_.track(),
        .taps = session_.automation.taps(),
        .hint =
            "Click the diamond beside a parameter to set a key, or type an expression such as 1 + @bass as its value."};
    // Asking the Music itself could start an analysis on this thread.
    Moment moment{.size = ExportOptions().size, .cues = std::make_shared<Cues>(Cues{.taps = model.taps})};
    ParameterValues values(parameters, [&](const Source& source, int lane) {
        if (isMusic(source) && model.track) return model.track->valueOf(source, moment.time);
        return valueOfSource(source, lane, *program, moment, 0, {moment.size.width, moment.size.height, 1});
    });
    const bool isWaiting = session_.followsMusic() && !model.track && !session_.hasMicrophone();
    for (Lane& lane : model.lanes) {
        lane.valueAt = [&, name = lane.name](double time) {
            moment.time = time;
            moment.frame = static_cast<int64_t>(time * transport.rate.perSecond());
            moment.progress = std::clamp(time / transport.length, 0.0, 1.0);
            values.forget();
            return isWaiting ? Numbers() : values.of(name);
        };
    }
    TimelineEdits edits;
    ui::panel(
        "timeline", area.takeBottom(Timeline::heightFor(model.lanes.size(), ImGui::GetIO().DisplaySize.y)),
        [&] { edits = timeline_.draw(model); }, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    area.takeBottom(2);
    apply(std::move(edits));
}

void LiveTimeline::apply(TimelineEdits edits) {
    Transport& transport = session_.transport;
    // Editing a key must not interrupt the music.
    if (edits.seek && (!transport.isPlaying || !edits.isSeekToKey)) transport.seek(*edits.seek);
    if (edits.loop) {
        transport.range = edits.loop->length() > 0 ? edits.loop : std::nullopt;
        transport.loops = transport.loops || transport.range;
        const bool isOutside =
            transport.range && (transport.time < transport.range->start || transport.time >= transport.range->end);
        if (isOutside) transport.seek(transport.range->start);
    }
    if (edits.keys) {
        Adjustments& adjustments = session_.adjustments;
        adjustments.set(
            withLane(*findNamed(adjustments.parameters(), edits.keys->first), std::move(edits.keys->second)));
    }
    if (!edits.complaint.empty()) toast_.say(edits.complaint, theme::error);
}

void LiveTimeline::seekToKey(int direction) {
    Transport& transport = session_.transport;
    if (const auto time = neighbouringKey(lanesOf(session_.adjustments.parameters()), transport.time, direction))
        transport.seek(*time);
}

}  // namespace kiln
