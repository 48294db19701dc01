#pragma once

#include "program/glsl_text.h"

namespace kiln {

// One error of glslang's log.
struct GlslangMessage {
    int line = 0;
    // What it was looking at, and what is wrong.
    std::string token;
    std::string text;
};

std::vector<GlslangMessage> readGlslangErrors(std::string_view log);

// The first error of a failed compile, in plain words: at the user's token, or labelled as Kiln's own. `glsl` has its
// tokens apart.
Error compileError(std::string_view log, const GlslText& glsl);

}  // namespace kiln
