#include "scene/scene.h"

#include <algorithm>

#include "dialect/glsl/folders.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/kernels.h"
#include "scene/nan_search.h"
#include "scene/path/presets.h"
#include "scene/scene_file.h"
#include "scene/shapes/imports.h"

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

Method methodOf(const Document& document, const SceneOptions& options) {
    return options.method.value_or(document.renderer);
}

std::shared_ptr<const EnvironmentMap> loadEnvironment(const Document& document, const CodeOptions& options) {
    if (!document.environment) return nullptr;
    const std::string& name = document.environment->file;
    if (name.empty()) return presetEnvironment(document.environment->preset);
    try {
        const auto path = glsl::Folders(options.origin, options.load).find(name, options.origin, {options.origin});
        if (!path) fail("it is not beside the scene or in a folder named with -I");
        return std::make_shared<const EnvironmentMap>(readEnvironment(*path));
    } catch (const Error& error) {
        failAt({options.origin}, R"(environment: "file" is "{}", but {})", name, error.diagnostics().front().message);
    }
}

bool hasSameEnvironmentMap(const Document& a, const Document& b) {
    if (!a.environment || !b.environment) return !a.environment && !b.environment;
    return a.environment->file == b.environment->file && a.environment->preset == b.environment->preset;
}

Scene prepareScene(Document document, const CodeOptions& options) {
    Importer importer;
    if (std::optional<Nodes> nodes = importer.import(document.nodes, options)) document.nodes = std::move(*nodes);
    if (!importer.errors().empty()) throw Error(importer.errors());
    Scene scene{.flat = std::make_shared<const FlatScene>(flatten(document)),
                .environment = loadEnvironment(document, options),
                .options = std::make_shared<const CodeOptions>(options),
                .importedFiles = importer.files()};
    if (!scene.flat->code.empty()) checkCodeFiles(document.nodes, "nodes", *scene.flat, options);
    scene.document = std::make_shared<const Document>(std::move(document));
    scene.code = std::make_shared<const ShapeCode>(loadShapeCode(scene.flat->code, options));
    if (!scene.flat->code.empty()) compileTask(Task::Prune, *scene.code);
    return scene;
}

Scene loadScene(const std::filesystem::path& path, const LoadOptions& options, const Reporter& report) {
    Scene scene = prepareScene(readScene(path, report), {path, options});
    warnOfNan(scene, report);
    if (scene.environment && !scene.environment->file.empty()) {
        const auto [width, height] = scene.environment->size;
        if (std::abs(width - 2 * height) > 2) {
            report({Severity::Warning,
                    fmt::format(R"(environment: "file" is "{}", which is not twice as wide as it is high, as a )"
                                "panorama is; it is stretched to cover 360°",
                                scene.document->environment->file),
                    {path}});
        }
    }
    return scene;
}

Scene revised(Scene scene, Document document) {
    const auto flat = std::make_shared<const FlatScene>(reflatten(*scene.flat, *scene.document, document));
    if (flat->code != scene.flat->code)
        scene.code = std::make_shared<const ShapeCode>(loadShapeCode(flat->code, *scene.options));
    if (!hasSameEnvironmentMap(document, *scene.document))
        scene.environment = loadEnvironment(document, *scene.options);
    scene.flat = flat;
    scene.document = std::make_shared<const Document>(std::move(document));
    return scene;
}

Program describeScene(const Scene& scene, const std::filesystem::path& path, const SceneOptions& options) {
    const Document& document = *scene.document;
    Program program{.entry = "scene",
                    .kind = std::string(methodOf(document, options) == Method::Path ? tracedSceneKind : "scene"),
                    .parameters = parametersOf(document),
                    .alpha = isTransparent(document) ? Alpha::Straight : Alpha::Ignored,
                    .files = {path}};
    program.sceneSources = sourcesOf(document);
    program.episode.title = document.title;
    if (options.turntableSeconds == 0) program.episode.length = lengthOf(document);
    if (scene.environment && !scene.environment->file.empty()) program.files.push_back(scene.environment->file);
    program.files.insert(program.files.end(), scene.code->files.begin(), scene.code->files.end());
    program.files.insert(program.files.end(), scene.importedFiles.begin(), scene.importedFiles.end());
    return program;
}

}  // namespace kiln::scene
