#pragma once

#include "device/choose.h"
#include "dialect/load.h"
#include "studio/window.h"

namespace kiln {

struct EditorOptions {
    // Empty for a new scene.
    std::filesystem::path file;
    LoadOptions load;
    DeviceChoice device;
    WindowOptions window;
    bool logsFrames = false;
    // See control_places.h.
    std::filesystem::path controlsFile;
};

// Opens the scene editor, and returns when its window is closed.
void runEditor(const EditorOptions& options, const Reporter& report);

}  // namespace kiln
