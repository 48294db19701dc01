#pragma once

#include "cli/subcommand.h"
#include "cli/values.h"
#include "studio/window.h"

namespace kiln {

inline OptionGroup windowOptions(WindowOptions& window) {
    return {"Window",
            {{"--window", "WxH", "The window's size in points (default: 1280x720)",
              [&](const std::string& text) { window.size = readSize(text); }},
             {"--ui-scale", "PIXELS", "Pixels per point in the interface (default: from the display's density)",
              [&](const std::string& text) { window.scale = readNumber(text, 0.5, 4); }}}};
}

}  // namespace kiln
