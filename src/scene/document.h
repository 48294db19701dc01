#pragma once

#include "scene/node.h"

// A scene as its file describes it. Nodes are shared and never changed, so a copy of a Document is cheap.
namespace kiln::scene {

inline constexpr int formatVersion = 1;
inline constexpr size_t maxLights = 256;
inline constexpr size_t maxVariables = 1024;

enum class Method { Quick, Path };
enum class Preset { Plain, Studio, Sky };
enum class MeshFormat { Stl, ThreeMf, Glb, Obj };

const std::vector<std::string>& namesOf(Method);
const std::vector<std::string>& namesOf(Preset);
const std::vector<std::string>& namesOf(MeshFormat);

struct Camera {
    Vec3 position{3, 2, 5};
    Vec3 target{0};
    // Vertical, in degrees. An orthographic view shows as much as this does at the target.
    double fov = 45;
    bool orthographic = false;
    // The diameter of the lens.
    double aperture = 0;
    // The distance from the camera that is in focus. Left empty, as far as the target.
    std::optional<double> focus;
    Formulas formulas;
    Extras extras;

    bool operator==(const Camera&) const = default;
};

struct Light {
    // Towards the light.
    Vec3 direction{0, 1, 0};
    Color color = white;
    double intensity = 1;
    // How wide a distant light looks, in degrees.
    double angle = 12;
    // With this it is a ball, and has no direction.
    std::optional<Vec3> position;
    double radius = 0.25;
    Formulas formulas;
    Extras extras;
};

using Lights = std::vector<Light>;
// A key and a fill.
Lights defaultLights();
// What the keys of a light are if they are left out, by its place in the list.
Light defaultLight(size_t index);

// The light from all around.
struct EnvironmentLight {
    Preset preset = Preset::Plain;
    // A panorama, in place of the preset.
    std::string file;
    Color color = white;
    double intensity = 1;
    // Degrees about Y.
    double rotation = 0;
    Formulas formulas;
    Extras extras;
};

struct Background {
    Color color = {{0x2b, 0x30, 0x3a}};
    bool isTransparent = false;

    bool operator==(const Background&) const = default;
};

struct Variable {
    std::string name;
    // One number, a vector or a colour from 0 to 1.
    std::vector<double> value;
    bool isColor = false;
    // Empty, or one for all of "value".
    Formulas formulas;
    // Of its slider.
    std::optional<double> min;
    std::optional<double> max;
    std::string description;
    Extras extras;

    bool operator==(const Variable&) const = default;
};

struct Ground {
    bool visible = true;
    // Left empty, it is 0 or the scene's lowest point, whichever is lower.
    std::optional<double> height;
    Color color = {{0x59, 0x5e, 0x68}};
    // Between lines; 0 draws none.
    double grid = 1;
    Formulas formulas;
    Extras extras;
};

// How the editor exports a mesh.
struct ExportSettings {
    MeshFormat format = MeshFormat::Stl;
    // Left empty, it follows the size of the scene.
    std::optional<double> tolerance;
    // 0 sets no limit.
    int triangles = 0;
    // Of the mesh along `sizeAxis`, in millimetres.
    std::optional<double> size;
    Axis sizeAxis = Axis::Y;
    bool bed = false;
    // Always empty.
    Formulas formulas;
    Extras extras;
};

struct Document {
    std::string title;
    Unit unit = Unit::None;
    Method renderer = Method::Quick;
    bool denoise = true;
    // The seconds of a clip.
    std::optional<double> length;
    std::vector<Variable> variables;
    // Left empty, one that shows everything.
    std::optional<Camera> camera;
    // Without an environment, there are at least two.
    Lights lights = defaultLights();
    std::optional<EnvironmentLight> environment;
    // In stops.
    double exposure = 0;
    // Left empty, the camera sees the environment, or failing that the default.
    std::optional<Background> background;
    Ground ground;
    double fog = 1;
    // How far occlusion and penumbras spread. Left empty, it follows the size of the shapes.
    std::optional<double> softness;
    ExportSettings exportSettings;
    Nodes nodes;
    Formulas formulas;
    Extras extras;
};

bool isTransparent(const Document& document);

}  // namespace kiln::scene
