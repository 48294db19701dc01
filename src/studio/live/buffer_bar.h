// The part of the top bar that shows a buffer in place of the picture.
#pragma once

#include "studio/live/viewport.h"

namespace kiln {

void showNextBuffer(const LiveSession& session, Viewport& viewport);
// The picker, the range and the reset, where the shader has buffers.
void drawBufferBar(LiveSession& session, Viewport& viewport);

}  // namespace kiln
