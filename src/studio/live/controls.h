#pragma once

#include "studio/live/performance.h"
#include "studio/widgets.h"

// The live view's panels. Each draws into the ImGui window that is open.
namespace kiln {

// Of the stage and the entry point, where there is a choice.
void drawFilePickers(Performance& performance);
void drawInputs(Performance& performance);
void drawTransport(Performance& performance, bool& showsTimeline);

}  // namespace kiln
