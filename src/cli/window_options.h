#pragma once

#include "cli/subcommand.h"
#include "cli/values.h"
#include "studio/window.h"

namespace kiln {

inline OptionGroup windowOptions(WindowOptions& window) {
    return {"Window",
            {{"--window", "WxH", "Its size in points (1280x720)",
              [&](const std::string& text) { window.size = readSize(text); }},
             {"--ui-scale", "PIXELS", "Pixels to a point (by the display's density)",
              [&](const std::string& text) { window.scale = readNumber(text, 0.5, 4); }}}};
}

}  // namespace kiln
