#pragma once

#include "scene/grid_plan.h"
#include "scene/shape_code.h"

namespace kiln::scene {

// A document, ready for a device. It is cheap to copy.
struct Scene {
    std::shared_ptr<const Document> document;
    std::shared_ptr<const FlatScene> flat;
    std::shared_ptr<const ShapeCode> code;
};

struct SceneOptions {
    Pruning pruning;
    // The camera circles its target once in this time. 0 keeps it still.
    double turntableSeconds = 0;
    // With Math::Portable. The other modes are all one to a scene.
    bool isPortable = false;
};

// Flattens the document, and loads and checks the code that it names.
Scene prepareScene(Document document, const CodeOptions& options);
Scene loadScene(const std::filesystem::path& path, const LoadOptions& options, const Reporter& report);

// What callers that deal in Programs need to know of a scene. It has no passes.
Program describeScene(const Scene& scene, const std::filesystem::path& path);

}  // namespace kiln::scene
