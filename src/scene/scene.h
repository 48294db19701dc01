#pragma once

#include "scene/grid_plan.h"
#include "scene/path/environment_map.h"
#include "scene/shape_code.h"

namespace kiln::scene {

// The Program::kind of one that is path-traced.
inline constexpr std::string_view tracedSceneKind = "path-traced scene";

// A document, ready for a device. It is cheap to copy.
struct Scene {
    std::shared_ptr<const Document> document;
    std::shared_ptr<const FlatScene> flat;
    std::shared_ptr<const ShapeCode> code;
    // Null if the document has none.
    std::shared_ptr<const EnvironmentMap> environment;
    // Where its files are found.
    std::shared_ptr<const CodeOptions> options;
    // Its SVGs and meshes.
    std::vector<std::filesystem::path> importedFiles;
    // Of an animation: the box that its shapes move in, which stands for their bounds in placing the ground, the fog
    // and the camera.
    std::optional<Box> stage;

    const Box& bounds() const { return stage ? *stage : flat->shapeBounds; }
};

struct SceneOptions {
    Pruning pruning;
    // The camera circles its target once in this time. 0 keeps it still.
    double turntableSeconds = 0;
    // With Math::Portable. The other modes are all one to a scene.
    bool isPortable = false;
    // In place of the document's.
    std::optional<Method> method;
    std::optional<bool> denoises;
    // A window asks for a path-traced picture again and again, with more samples each time, up to these.
    uint32_t refinedSamples = 0;
};

Method methodOf(const Document& document, const SceneOptions& options);

// Reads the fonts and files that the document names, flattens it, and checks its code.
Scene prepareScene(Document document, const CodeOptions& options);
Scene loadScene(const std::filesystem::path& path, const LoadOptions& options, const Reporter& report);
// For another version of its document, redoing only what has changed.
Scene revised(Scene scene, Document document);

// Fails if it names a file that cannot be read.
std::shared_ptr<const EnvironmentMap> loadEnvironment(const Document& document, const CodeOptions& options);
bool hasSameEnvironmentMap(const Document& a, const Document& b);

// What callers that deal in Programs need to know of a scene. It has no passes.
Program describeScene(const Scene& scene, const std::filesystem::path& path, const SceneOptions& options = {});

}  // namespace kiln::scene
