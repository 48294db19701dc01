#pragma once

#include "device/choose.h"
#include "studio/live/live_session.h"
#include "studio/window.h"

namespace kiln {

// Opens the live studio, and returns when its window is closed.
void runLive(const LiveOptions& options, const DeviceChoice& device, const WindowOptions& window,
             const Reporter& report);

}  // namespace kiln
