#pragma once

#include <set>

#include "scene/flattener.h"
#include "scene/scene.h"

namespace kiln::scene {

// With every copy. Each is a line of map(), which a browser must compile.
inline constexpr size_t maxShadertoyShapes = 256;

// A uniform of a scene's shader, and the expression that gives it its value.
struct FormulaUniform {
    std::string name;
    Formula formula;
};

// GLSL that poses a scene in a shader, with the functions of kernels/posing.glsl. Each formula becomes a uniform.
class PoseCode {
public:
    explicit PoseCode(const Scene& scene);

    // It also has the shapes that are absent at this moment and may appear.
    const FlatScene& flat() const { return flat_; }
    // Whether the record is the variable `posedN`.
    bool isPosed(size_t record) const;
    // The members of a Surface between its distance and its record.
    std::string finishOf(size_t record);
    // The function `pose`, and what it needs. It comes after every call of finishOf().
    std::string definitions();

    const std::vector<FormulaUniform>& uniforms() const { return uniforms_; }
    // The keys that keep their values of this moment, since the shader cannot change them.
    std::set<std::string> frozenKeys() const;

private:
    std::string uniformFor(const Formula& formula);
    // A float or a vec3.
    template <typename Value>
    std::string valueOf(const Formulas& formulas, std::string_view key, const Value& value);
    std::string placementOf(const Lineage& lineage);
    std::string shapeOf(const Node& node, const Record& record);
    std::string lookStatements();

    const Scene& scene_;
    Document document_;
    FlatScene flat_;
    std::vector<Lineage> lineages_;
    std::vector<FormulaUniform> uniforms_;
    std::set<const Expression*> used_;
};

}  // namespace kiln::scene
