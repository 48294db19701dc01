#include "scene/shapes/imports.h"

#include <algorithm>

#include "core/notes.h"
#include "dialect/glsl/folders.h"
#include "media/lettering/outline.h"
#include "scene/key_numbers.h"
#include "scene/shape_code.h"
#include "scene/shapes/read_mesh.h"

namespace kiln::scene {
namespace {

ShapeTable centredTable(Outline outline, bool isNormalised) {
    Box box;
    for (const Contour& contour : outline) {
        for (const Vec2& point : contour) box.include(Vec3(point, 0));
    }
    for (Contour& contour : outline) {
        for (Vec2& point : contour) point = (point - Vec2(box.centre())) / (isNormalised ? largest(box.size()) : 1);
    }
    return outlineTable(outline);
}

ShapeTable tableOfMeshFile(const std::filesystem::path& file) {
    std::vector<Corners> triangles = readTriangles(file);
    if (const size_t holes = closeHoles(triangles); holes > 0)
        reportOnce(warning("'{}' has {} hole{}, which Kiln has closed", file.filename().string(), holes,
                           holes == 1 ? "" : "s"));
    return meshTable(triangles);
}

void readImport(const Node& node, const CodeOptions& options, Import& import) {
    if (node.shape == Shape::Text) {
        import.table = std::make_shared<const ShapeTable>(centredTable(outlineOfText(node.text, node.font), false));
        return;
    }
    const auto path = glsl::Folders(options.origin, options.load).find(node.file, options.origin);
    // The editor waits for a missing file to appear.
    import.file = path.value_or(options.origin.parent_path() / node.file);
    if (!path) fail(R"("file" is "{}", which is not beside the scene or in a folder named with -I)", node.file);
    import.table = std::make_shared<const ShapeTable>(node.shape == Shape::Svg ? centredTable(outlineOfSvg(*path), true)
                                                                               : tableOfMeshFile(*path));
}

}  // namespace

std::optional<Nodes> Importer::import(const Nodes& nodes, const CodeOptions& options) {
    errors_.clear();
    files_.clear();
    return importList(nodes, "nodes", options);
}

std::optional<Nodes> Importer::importList(const Nodes& nodes, const std::string& path, const CodeOptions& options) {
    std::optional<Nodes> changed;
    for (size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = *nodes[index];
        const bool imports = hasOutlineSize(node.shape) || node.shape == Shape::Mesh;
        if ((!imports && node.children.empty()) || (node.hidden && !hasFormula(node.formulas, "hidden"))) continue;
        const std::string place = fmt::format("{}[{}]", path, index);
        const std::shared_ptr<const Import> imported = imports ? importOf(node, place, options) : nullptr;
        std::optional<Nodes> children = importList(node.children, place + ".children", options);
        if (!children && imported == node.imported) continue;
        Node complete = node;
        if (children) complete.children = std::move(*children);
        complete.imported = imported;
        if (!changed) changed = nodes;
        (*changed)[index] = std::make_shared<const Node>(std::move(complete));
    }
    return changed;
}

std::shared_ptr<const Import> Importer::importOf(const Node& node, const std::string& place,
                                                 const CodeOptions& options) {
    std::shared_ptr<const Import>& known =
        known_[{node.shape, node.shape == Shape::Text ? node.text : node.file, node.font}];
    if (!known) {
        Import made;
        try {
            readImport(node, options, made);
        } catch (const Error& error) {
            made.error = error.diagnostics().front().message;
        }
        known = std::make_shared<const Import>(std::move(made));
    }
    if (!known->file.empty() && std::ranges::count(files_, known->file) == 0) files_.push_back(known->file);
    if (!known->table) {
        const std::string name = node.name.empty() ? "" : fmt::format(R"( ("{}"))", node.name);
        errors_.push_back({Severity::Error, fmt::format("{}{}: {}", place, name, known->error), {options.origin}});
    }
    return known;
}

}  // namespace kiln::scene
