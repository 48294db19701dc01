#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene/space.h"

namespace kiln {
struct Expression;
}

// A shape or a group, as a scene's file describes it.
namespace kiln::scene {

inline constexpr int maxGroupDepth = 32;
// With every copy that mirrors and repeats make.
inline constexpr size_t maxShapes = 1'000'000;
inline constexpr size_t maxPolygonPoints = 4096;
inline constexpr int maxCopies = 10'000;
inline constexpr double maxLength = 1e6;
inline constexpr double minLength = 1e-6;

enum class Shape {
    Box,
    Sphere,
    Torus,
    Cylinder,
    Cone,
    Pyramid,
    Capsule,
    Ellipsoid,
    Extrude,
    Revolve,
    Curve,
    Thread,
    Text,
    Svg,
    Mesh,
    Code,
    Group
};
enum class Op { Add, Subtract, Intersect, Paint };
enum class Join { Round, Chamfer };
enum class Axis { X, Y, Z };
enum class Unit { None, Millimetre, Centimetre, Metre, Inch };

// As files spell them, in the order of the enumeration.
const std::vector<std::string>& namesOf(Shape);
const std::vector<std::string>& namesOf(Op);
const std::vector<std::string>& namesOf(Join);
const std::vector<std::string>& namesOf(Axis);
const std::vector<std::string>& namesOf(Unit);

template <typename Choice>
const std::string& nameOf(Choice choice) {
    return namesOf(choice)[static_cast<size_t>(choice)];
}

// In sRGB.
struct Color {
    std::array<uint8_t, 3> channels = {};

    Vec3 linear() const;
    bool operator==(const Color&) const = default;
};

inline constexpr Color defaultColor = {{0xc8, 0xbe, 0xb0}};
inline constexpr Color white = {{0xff, 0xff, 0xff}};
inline constexpr double defaultRoughness = 0.5;
inline constexpr double defaultIor = 1.5;

// An expression that stands for numbers of a key. The key itself holds its value at some moment: see animation/pose.h.
struct Formula {
    std::string key;
    // Among the key's numbers, with nested lists taken in order.
    int first = 0;
    int count = 1;
    std::string text;
    std::shared_ptr<const Expression> expression;

    bool operator==(const Formula& other) const {
        return key == other.key && first == other.first && count == other.count && text == other.text;
    }
};

using Formulas = std::vector<Formula>;

// Keys that Kiln does not know, with their values as JSON.
using Extras = std::vector<std::pair<std::string, std::string>>;

// Tells nodes apart within one run of the program. It is not saved, and 0 is no node.
using NodeId = uint32_t;
NodeId newNodeId();

struct Import;
struct Node;
using NodePtr = std::shared_ptr<const Node>;
using Nodes = std::vector<NodePtr>;

struct Node {
    NodeId id = 0;
    // Beside the id, since a search through a large scene reads only these.
    Nodes children;
    Formulas formulas;
    std::string name;
    Shape shape = Shape::Box;
    Op op = Op::Add;
    Join join = Join::Round;
    double blend = 0;
    bool hidden = false;
    // It is exported as an object of its own.
    bool part = false;

    Vec3 position{0};
    // Degrees about X, then Y, then Z.
    Vec3 rotation{0};
    Vec3 scale{1};
    // The point of its own space that turning and scaling leave in place.
    Vec3 pivot{0};

    // Each shape uses some of these.
    Vec3 size{1};
    double radius = 0.5;
    double tube = 0.125;
    double height = 1;
    std::vector<Vec2> points;
    // The numbers of the points through which the outline curves.
    std::vector<int> smooth;
    // Of a curve. The fourth number is the radius.
    std::vector<Vec4> controlPoints;
    bool closed = false;
    double diameter = 1;
    double pitch = 0.15;
    double clearance = 0;
    std::string text = "Text";
    std::string font = "Inter Bold";
    // The em of a text, or the longer side of an SVG.
    double outlineSize = 1;
    std::string file;
    // What was read from the font or the file. It is not saved: see shapes/imports.h.
    std::shared_ptr<const Import> imported;
    std::string entry = "map";
    Box bounds = {Vec3(-0.5), Vec3(0.5)};
    double lipschitz = 1;
    double rounding = 0;
    double chamfer = 0;
    double shell = 0;
    // From its bottom to its top: the share by which it narrows, and degrees.
    double taper = 0;
    double twist = 0;
    double bend = 0;

    // Left empty, they are the group's.
    std::optional<Color> color;
    std::optional<double> roughness;
    std::optional<double> metalness;
    std::optional<double> specular;
    std::optional<double> coat;
    std::optional<double> transmission;
    std::optional<double> ior;
    std::optional<double> absorption;
    std::optional<double> emission;

    // Copies are made in this order, in the space of the node's group.
    std::array<int, 3> repeat = {1, 1, 1};
    Vec3 spacing{1};
    int radial = 1;
    Axis radialAxis = Axis::Y;
    std::array<bool, 3> mirror = {};

    Extras extras;
};

// With the colour, they are its material.
inline constexpr std::array materialNumbers = {&Node::roughness,  &Node::metalness,    &Node::specular,
                                               &Node::coat,       &Node::transmission, &Node::ior,
                                               &Node::absorption, &Node::emission};

// For each unit of length. A model in millimetres would otherwise be of black glass.
double defaultAbsorption(Unit unit);

// With no id, and the sizes that make it fit the unit cube.
Node defaultNode(Shape shape);
bool hasSize(Shape shape);
bool hasRadius(Shape shape);
bool hasHeight(Shape shape);
bool hasPoints(Shape shape);
bool hasOutlineSize(Shape shape);
bool hasFile(Shape shape);
bool hasRounding(Shape shape);
bool hasChamfer(Shape shape);

Affine parentFromLocal(const Node& node);
// Of a shape, in its own space, before it is tapered, twisted or bent.
Box localBounds(const Node& node);
// Its name, or failing that its shape's.
const std::string& labelOf(const Node& node);

}  // namespace kiln::scene
