#include "scene/scene.h"

#include "scene/kernels.h"
#include "scene/scene_file.h"

namespace kiln::scene {

Scene prepareScene(Document document, const CodeOptions& options) {
    Scene scene{.flat = std::make_shared<const FlatScene>(flatten(document))};
    scene.document = std::make_shared<const Document>(std::move(document));
    scene.code = std::make_shared<const ShapeCode>(loadShapeCode(scene.flat->code, options));
    if (!scene.flat->code.empty()) compileTask(Task::Prune, *scene.code);
    return scene;
}

Scene loadScene(const std::filesystem::path& path, const LoadOptions& options, const Reporter& report) {
    return prepareScene(readScene(path, report), {path, options});
}

Program describeScene(const Scene& scene, const std::filesystem::path& path) {
    Program program{.entry = "scene", .kind = "scene", .alpha = Alpha::Ignored, .files = {path}};
    program.episode.title = scene.document->title;
    program.files.insert(program.files.end(), scene.code->files.begin(), scene.code->files.end());
    return program;
}

}  // namespace kiln::scene
