#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene/space.h"

// A scene as its file describes it. Nodes are shared and never changed, so a copy of a Document is cheap.
namespace kiln::scene {

inline constexpr int formatVersion = 1;
inline constexpr int maxGroupDepth = 32;
// With every copy that mirrors and repeats make.
inline constexpr size_t maxShapes = 1'000'000;
inline constexpr size_t maxPolygonPoints = 4096;
inline constexpr int maxCopies = 10'000;
inline constexpr double maxLength = 1e6;
inline constexpr double minLength = 1e-6;

enum class Shape { Box, Sphere, Torus, Cylinder, Cone, Pyramid, Capsule, Ellipsoid, Extrude, Revolve, Code, Group };
enum class Op { Add, Subtract, Intersect };
enum class Axis { X, Y, Z };
enum class Unit { None, Millimetre, Centimetre, Metre, Inch };

// As files spell them, in the order of the enumeration.
const std::vector<std::string>& namesOf(Shape);
const std::vector<std::string>& namesOf(Op);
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
inline constexpr double defaultRoughness = 0.5;

// Keys that Kiln does not know, with their values as JSON.
using Extras = std::vector<std::pair<std::string, std::string>>;

// Tells nodes apart within one run of the program. It is not saved, and 0 is no node.
using NodeId = uint32_t;
NodeId newNodeId();

struct Node;
using NodePtr = std::shared_ptr<const Node>;
using Nodes = std::vector<NodePtr>;

struct Node {
    NodeId id = 0;
    std::string name;
    Shape shape = Shape::Box;
    Op op = Op::Add;
    double blend = 0;
    bool hidden = false;

    Vec3 position{0};
    // Degrees about X, then Y, then Z.
    Vec3 rotation{0};
    Vec3 scale{1};

    // Each shape uses some of these.
    Vec3 size{1};
    double radius = 0.5;
    double tube = 0.125;
    double height = 1;
    std::vector<Vec2> points;
    std::string file;
    std::string entry = "map";
    Box bounds = {Vec3(-0.5), Vec3(0.5)};
    double lipschitz = 1;
    double rounding = 0;
    double shell = 0;

    // Left empty, they are the group's.
    std::optional<Color> color;
    std::optional<double> roughness;
    std::optional<double> metalness;

    // Copies are made in this order, in the space of the node's group.
    std::array<int, 3> repeat = {1, 1, 1};
    Vec3 spacing{1};
    int radial = 1;
    Axis radialAxis = Axis::Y;
    std::array<bool, 3> mirror = {};

    Nodes children;
    Extras extras;
};

// With no id, and the sizes that make it fit the unit cube.
Node defaultNode(Shape shape);
bool hasSize(Shape shape);
bool hasRadius(Shape shape);
bool hasHeight(Shape shape);
bool hasPoints(Shape shape);

Affine parentFromLocal(const Node& node);
// Of a shape, in its own space.
Box localBounds(const Node& node);
// Its name, or failing that its shape's.
const std::string& labelOf(const Node& node);

struct Camera {
    Vec3 position{3, 2, 5};
    Vec3 target{0};
    // Vertical, in degrees. An orthographic view shows as much as this does at the target.
    double fov = 45;
    bool orthographic = false;
    Extras extras;

    bool operator==(const Camera&) const = default;
};

struct Light {
    // Towards the light.
    Vec3 direction{0, 1, 0};
    Color color = {{255, 255, 255}};
    double intensity = 1;
    Extras extras;
};

// The first casts shadows.
using Lights = std::array<Light, 2>;
Lights defaultLights();

struct Ground {
    bool visible = true;
    // Left empty, it is 0 or the scene's lowest point, whichever is lower.
    std::optional<double> height;
    Color color = {{0x59, 0x5e, 0x68}};
    // Between lines; 0 draws none.
    double grid = 1;
    Extras extras;
};

struct Document {
    std::string title;
    Unit unit = Unit::None;
    // Left empty, one that shows everything.
    std::optional<Camera> camera;
    Lights lights = defaultLights();
    Color background = {{0x2b, 0x30, 0x3a}};
    Ground ground;
    double fog = 1;
    // How far occlusion and penumbras spread. Left empty, it follows the size of the shapes.
    std::optional<double> softness;
    Nodes nodes;
    Extras extras;
};

}  // namespace kiln::scene
