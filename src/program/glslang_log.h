#pragma once

#include <functional>

#include "program/glsl_text.h"

namespace kiln {

// One error of glslang's log.
struct GlslangMessage {
    // "0", or the name of an included file.
    std::string file;
    int line = 0;
    // What it was looking at, and what is wrong.
    std::string token;
    std::string text;
};

std::vector<GlslangMessage> readGlslangErrors(std::string_view log);

// Puts the caret under the message's token, where the line has it.
Diagnostic diagnosticAt(Location location, const GlslangMessage& message);

// The errors of a failed compile, at the user's lines, or labelled as Kiln's own.
Error compileError(std::string_view log, const GlslText& glsl);

}  // namespace kiln
