#include "scene/file/schema.h"

#include "scene/embedded.h"

namespace kiln::scene {

std::string_view sceneSchema() {
    return embedded::scene_schema_json;
}

}  // namespace kiln::scene
