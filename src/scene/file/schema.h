#pragma once

#include <string_view>

namespace kiln::scene {

// The text of a JSON Schema (draft 7) for scene files, with a description of every key.
std::string_view sceneSchema();

}  // namespace kiln::scene
