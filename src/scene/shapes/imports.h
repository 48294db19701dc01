#pragma once

#include <filesystem>
#include <map>

#include "core/diagnostic.h"
#include "scene/document.h"
#include "scene/shapes/shape_table.h"

namespace kiln::scene {

struct CodeOptions;

// The geometry of a text, an SVG or a mesh. An outline is centred, and has a size of 1.
struct Import {
    // Null if it could not be read. The node is then a box.
    std::shared_ptr<const ShapeTable> table;
    std::string error;
    // Empty for a text.
    std::filesystem::path file;
};

// Reads what a document's nodes name, and each thing only once.
class Importer {
public:
    // Gives each visible text, SVG and mesh its Node::imported. Nothing if they all have it.
    std::optional<Nodes> import(const Nodes& nodes, const CodeOptions& options);

    // Of the last import(). Each error names its node.
    const std::vector<Diagnostic>& errors() const { return errors_; }
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    std::optional<Nodes> importList(const Nodes& nodes, const std::string& path, const CodeOptions& options);
    std::shared_ptr<const Import> importOf(const Node& node, const std::string& place, const CodeOptions& options);

    std::map<std::tuple<Shape, std::string, std::string>, std::shared_ptr<const Import>> known_;
    std::vector<Diagnostic> errors_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace kiln::scene
