// The parts of a timeline that are only looked at. Each draws between `top` and `bottom` of the window that is open.
#pragma once

#include <imgui.h>

#include "studio/timeline/timeline.h"

namespace kiln {

void paintRuler(const TimeAxis& axis, const TimelineModel& model, float top, float bottom);
void paintWaveform(const TimeAxis& axis, const Track& track, float top, float bottom);
// Every fourth is stronger. Those that would crowd are left out.
void paintBeats(const TimeAxis& axis, const Track& track, float top, float bottom);
// The curve of each component, or a strip of its colour, and the keys.
void paintLane(const TimeAxis& axis, const Lane& lane, std::optional<size_t> selected, float top, float bottom);
// Shades what is outside the loop, and marks the present.
void paintPlayhead(const TimeAxis& axis, const TimelineModel& model, float top, float bottom);

}  // namespace kiln
