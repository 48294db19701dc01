#pragma once

#include "scene/path/environment_map.h"

namespace kiln::scene {

// Each is made once.
std::shared_ptr<const EnvironmentMap> presetEnvironment(Preset preset);

// For a scene with no environment: the soft sky of the quick view, which takes a little of the background's colour.
EnvironmentMap defaultSky(const Document& document);

}  // namespace kiln::scene
