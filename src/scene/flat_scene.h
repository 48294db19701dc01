#pragma once

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float4.hpp>

#include "scene/document.h"
#include "scene/shapes/shape_table.h"
#include "scene/shared_vector.h"

// A scene as the device reads it: every copy of every shape placed in the world, and one list of steps that folds them
// into a distance. The layouts are those of kernels/field.glsl.
namespace kiln::scene {

// The function of kernels/shapes.glsl that measures a shape. A box with rounding is also a sphere or a capsule, and a
// ring is a cylinder or a torus. Those from Outline to Mesh have a ShapeTable; a lathe is a revolved outline.
enum class Form : uint32_t { Box, Ring, Cone, Pyramid, Extrude, Revolve, Thread, Outline, Lathe, Curve, Mesh, Code };
inline constexpr uint32_t formBits = 8;

// Parts of the kernels that are compiled only for scenes that need them.
enum Feature : uint32_t { ModifiersFeature = 1, TablesFeature = 2, InspectionFeature = 4 };

// A shape, or the end of a group, which uses only `blend` and `shell`.
struct Record {
    // Rows of the matrix that takes the world to the shape's space.
    std::array<glm::vec4, 3> localFromWorld = {};
    // Three sizes and the rounding. For a polygon: its first point, how many it has, and half its height. A table's
    // first row takes the place of the first point.
    glm::vec4 sizes{0};
    // Code number n is Form::Code + n. Above `formBits` is one more than its first row of modifiers, if it has any.
    uint32_t form = 0;
    // One over the Lipschitz bound of the shape as it is placed. Scaled by this, no distance changes faster than the
    // point moves, which is what tracing, pruning and meshing rely on.
    float distanceScale = 1;
    // In the world's units. The blend of a chamfered join is negative.
    float blend = 0;
    float shell = 0;
};

struct Finish {
    // Linear colour, and roughness.
    glm::vec4 color{0};
    float transmission = 0;
    float ior = defaultIor;
    float coat = 0;
    float specular = 1;
    float emission = 0;
    float absorption = 1;
    float metalness = 0;
    NodeId node = 0;
    uint32_t isSelected = 0;
    std::array<uint32_t, 3> unused = {};
};

// The room that a shape takes in the world.
struct Footprint {
    Vec3 centre{0};
    // Of its box, and of that with room for blends to bulge.
    Vec3 half{0};
    Vec3 bulgedHalf{0};
    double logSize = 0;
    // Its distance is at least `tightness` times that to a sphere of this radius.
    float radius = 0;
    float tightness = 1;

    // Whether its distance may be as little as this, somewhere in the box.
    bool isWithin(double distance, const Box& box) const {
        const Vec3 away = (glm::clamp(centre, box.low, box.high) - centre) * static_cast<double>(tightness);
        const double range = distance + radius * tightness;
        return glm::dot(away, away) <= range * range;
    }
};

// The records that a node has made. There is one for each node in the order of the file, with a group's children once
// for each of its copies.
struct NodeSpan {
    uint32_t firstRecord = 0;
    uint32_t endRecord = 0;
    // The number of the span after its children's.
    uint32_t next = 0;
    // How far the blends of its list can bulge.
    double bulge = 0;

    bool operator==(const NodeSpan&) const = default;
};

// A step is a record's number above these bits. Its two lowest bits are an Op.
namespace step {
inline constexpr uint32_t opMask = 3;
// Nothing precedes it in its list.
inline constexpr uint32_t first = 4;
// Its operand is the list that has just ended, and not a shape.
inline constexpr uint32_t closes = 8;
// The surface that it cuts keeps the finish of what was cut.
inline constexpr uint32_t keepsFinish = 16;
inline constexpr uint32_t recordShift = 5;
}  // namespace step

// A distance function in a user's file.
struct CodeReference {
    std::string file;
    std::string entry;
    double lipschitz = 1;
    // Of its bounds.
    Vec3 centre{0};

    bool operator==(const CodeReference&) const = default;
};

struct FlatScene {
    std::vector<uint32_t> steps;
    SharedVector<Record> records;
    SharedVector<Finish> finishes;
    SharedVector<Footprint> footprints;
    // For each record, a centre and a radius: its distance less its blend is at least that to this sphere.
    SharedVector<glm::vec4> spheres;
    std::vector<glm::vec2> points;
    // On the device, their rows follow each other.
    std::vector<std::shared_ptr<const ShapeTable>> tables;
    // Chamfers and warps, as kernels/modifiers.glsl has them.
    std::vector<glm::vec4> modifiers;
    uint32_t features = 0;
    std::vector<CodeReference> code;
    // The records of shapes that cut, and of selected ones that intersect or paint.
    std::vector<uint32_t> voids;
    size_t shapeCount = 0;
    std::vector<NodeId> selected;
    std::shared_ptr<const std::vector<NodeSpan>> spans;

    // Holds the whole surface. Empty if there can be none.
    Box bounds;
    // The same without the room for blends to bulge.
    Box shapeBounds;
    // Across a usual shape.
    double typicalSize = 1;
    // Up to this far from the surface, the pruned field is exact.
    double reach = 0.25;
    // The least share of the true distance that a squashed shape reports.
    double tightness = 1;
    // No blend is wider than the first, and the shells around no shape add up to more than the second.
    double widestBlend = 0;
    double mostWalls = 0;
};

// `selected` is sorted. Fails past maxShapes.
FlatScene flatten(const Document& document, const std::vector<NodeId>& selected = {});
// The same, given `flat` of the earlier version `before`. Where nodes have only been moved, resized or recoloured, it
// redoes only those, and shares the rest with `flat`.
FlatScene reflatten(const FlatScene& flat, const Document& before, const Document& document,
                    const std::vector<NodeId>& selected = {});

// Where each copy of a node goes, within its group. The first is the node itself.
std::vector<Affine> copiesOf(const Node& node);

// With every copy, and no more than just past maxShapes.
size_t countShapes(const Nodes& nodes);

}  // namespace kiln::scene
