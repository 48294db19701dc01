#pragma once

#include "studio/live/controllers.h"
#include "studio/widgets.h"

namespace kiln {

// A field, a slider and a key button for each parameter, in the ImGui window that is open.
void drawParameters(LiveSession& session, Controllers& controllers, ui::Toast& toast);

}  // namespace kiln
