#pragma once

#include "studio/live/live_session.h"
#include "studio/widgets.h"

// The live view's panels. Each draws into the ImGui window that is open.
namespace kiln {

// Of the stage and the entry point, where there is a choice.
void drawFilePickers(LiveSession& session);
void drawInputs(LiveSession& session);
void drawTransport(LiveSession& session, bool& showsTimeline);

}  // namespace kiln
