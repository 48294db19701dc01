#include "scene/scene.h"

#include <algorithm>

#include "dialect/glsl/folders.h"
#include "scene/kernels.h"
#include "scene/nan_search.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

// Loading the code would fail too, but no longer knows which node asked for it.
void checkCodeFiles(const Nodes& nodes, const std::string& path, const FlatScene& flat, const CodeOptions& options) {
    for (size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = *nodes[index];
        const auto place = [&] { return fmt::format("{}[{}]", path, index); };
        if (node.hidden) continue;
        if (node.shape == Shape::Group) checkCodeFiles(node.children, place() + ".children", flat, options);
        if (node.shape != Shape::Code || std::ranges::count(flat.code, node.file, &CodeReference::file) == 0) continue;
        if (glsl::Folders(options.origin, options.load).find(node.file, options.origin, {options.origin})) continue;
        failAt({options.origin}, R"({}{}: "file" is "{}", which is not beside the scene or in a folder named with -I)",
               place(), node.name.empty() ? "" : fmt::format(R"( ("{}"))", node.name), node.file);
    }
}

}  // namespace

Scene prepareScene(Document document, const CodeOptions& options) {
    Scene scene{.flat = std::make_shared<const FlatScene>(flatten(document))};
    if (!scene.flat->code.empty()) checkCodeFiles(document.nodes, "nodes", *scene.flat, options);
    scene.document = std::make_shared<const Document>(std::move(document));
    scene.code = std::make_shared<const ShapeCode>(loadShapeCode(scene.flat->code, options));
    if (!scene.flat->code.empty()) compileTask(Task::Prune, *scene.code);
    return scene;
}

Scene loadScene(const std::filesystem::path& path, const LoadOptions& options, const Reporter& report) {
    Scene scene = prepareScene(readScene(path, report), {path, options});
    warnOfNan(scene, report);
    return scene;
}

Program describeScene(const Scene& scene, const std::filesystem::path& path) {
    Program program{.entry = "scene", .kind = "scene", .alpha = Alpha::Ignored, .files = {path}};
    program.episode.title = scene.document->title;
    program.files.insert(program.files.end(), scene.code->files.begin(), scene.code->files.end());
    return program;
}

}  // namespace kiln::scene
