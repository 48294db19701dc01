#pragma once

#include "media/picture.h"
#include "program/program.h"
#include "render/moment.h"

namespace kiln {

// Draws a one-pass Program as an OpenGL fragment shader through EGL and reads it back with glReadPixels, as
// glslViewer does. Only one may exist at a time.
class OpenGlBaseline {
public:
    OpenGlBaseline(const Program& program, Size size);

    std::string renderer() const;
    // Bottom row first.
    const Picture& draw(const Moment& moment);

private:
    const Program& program_;
    unsigned shader_ = 0;
    Picture picture_;
};

}  // namespace kiln
