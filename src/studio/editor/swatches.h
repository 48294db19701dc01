#pragma once

#include "scene/edit/materials.h"

namespace kiln::editor {

// A button with a shaded ball for each preset, in `color` if it has none of its own. Returns that which was clicked.
const scene::MaterialPreset* drawSwatches(const scene::Color& color);

}  // namespace kiln::editor
