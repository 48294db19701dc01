#pragma once

#include <algorithm>

#include "scene/document.h"

// The keys of a scene file, listed once for reading and writing. `key` is called with each one's name, its member, its
// default, and for numbers their limits.
namespace kiln::scene {

struct Limits {
    double min = -maxLength;
    double max = maxLength;
    bool excludesZero = false;

    bool operator==(const Limits&) const = default;
};

inline constexpr Limits anyNumber;
inline constexpr Limits positive = {minLength};
inline constexpr Limits notNegative = {0};
inline constexpr Limits notZero = {.excludesZero = true};
inline constexpr Limits share = {0, 1};
inline constexpr Limits copyCount = {1, maxCopies};
inline constexpr Limits fieldOfView = {1, 170};
inline constexpr Limits strength = {0, 100};
inline constexpr Limits refraction = {1, 4};
inline constexpr Limits lightAngle = {0, 180};
inline constexpr Limits stops = {-32, 32};
inline constexpr Limits taperShare = {-10, 1};
inline constexpr Limits twistAngle = {-3600, 3600};
inline constexpr Limits bendAngle = {-330, 330};
inline constexpr Limits triangleBudget = {0, 1e8};
inline constexpr Limits clipLength = {0.001, 86400};

// In the order of materialNumbers.
inline constexpr std::array<std::string_view, 8> materialKeys = {"roughness",    "metalness", "specular",   "coat",
                                                                 "transmission", "ior",       "absorption", "emission"};
inline constexpr std::array<std::string_view, 9> vectorKeys = {"size",    "position", "rotation", "scale",    "pivot",
                                                               "spacing", "repeat",   "target",   "direction"};

inline bool isMaterialKey(std::string_view key) {
    return key == "color" || std::ranges::count(materialKeys, key) > 0;
}

// All but "name", "shape" and "children".
void forEachKey(auto& node, const Node& usual, auto& key) {
    const Shape shape = usual.shape;
    if (hasSize(shape)) key("size", node.size, usual.size, positive);
    if (hasRadius(shape)) key("radius", node.radius, usual.radius, positive);
    if (shape == Shape::Torus) key("tube", node.tube, usual.tube, positive);
    if (shape == Shape::Text) {
        key("text", node.text, usual.text);
        key("font", node.font, usual.font);
    }
    if (hasFile(shape)) key("file", node.file, usual.file);
    if (hasOutlineSize(shape)) key("size", node.outlineSize, usual.outlineSize, positive);
    if (shape == Shape::Thread) {
        key("diameter", node.diameter, usual.diameter, positive);
        key("pitch", node.pitch, usual.pitch, positive);
        key("clearance", node.clearance, usual.clearance, notNegative);
    }
    if (hasHeight(shape)) key("height", node.height, usual.height, positive);
    if (hasPoints(shape)) {
        key("points", node.points, usual.points);
        key("smooth", node.smooth, usual.smooth);
    }
    if (shape == Shape::Curve) {
        key("points", node.controlPoints, usual.controlPoints);
        key("closed", node.closed, usual.closed);
    }
    if (shape == Shape::Code) {
        key("entry", node.entry, usual.entry);
        key("bounds", node.bounds, usual.bounds);
        key("lipschitz", node.lipschitz, usual.lipschitz, positive);
    }
    if (hasRounding(shape)) key("rounding", node.rounding, usual.rounding, notNegative);
    if (hasChamfer(shape)) key("chamfer", node.chamfer, usual.chamfer, notNegative);
    key("shell", node.shell, usual.shell, notNegative);
    key("taper", node.taper, usual.taper, taperShare);
    key("twist", node.twist, usual.twist, twistAngle);
    key("bend", node.bend, usual.bend, bendAngle);
    key("position", node.position, usual.position, anyNumber);
    key("rotation", node.rotation, usual.rotation, anyNumber);
    key("scale", node.scale, usual.scale, notZero);
    key("pivot", node.pivot, usual.pivot, anyNumber);
    key("op", node.op, usual.op);
    key("blend", node.blend, usual.blend, notNegative);
    key("join", node.join, usual.join);
    key("color", node.color, usual.color);
    key("roughness", node.roughness, usual.roughness, share);
    key("metalness", node.metalness, usual.metalness, share);
    key("specular", node.specular, usual.specular, share);
    key("coat", node.coat, usual.coat, share);
    key("transmission", node.transmission, usual.transmission, share);
    key("ior", node.ior, usual.ior, refraction);
    key("absorption", node.absorption, usual.absorption, notNegative);
    key("emission", node.emission, usual.emission, notNegative);
    key("repeat", node.repeat, usual.repeat, copyCount);
    key("spacing", node.spacing, usual.spacing, anyNumber);
    key("radial", node.radial, usual.radial, copyCount);
    key("radialAxis", node.radialAxis, usual.radialAxis);
    key("mirror", node.mirror, usual.mirror);
    key("part", node.part, usual.part);
    key("hidden", node.hidden, usual.hidden);
}

void forEachKey(auto& camera, const Camera& usual, auto& key) {
    key("position", camera.position, usual.position, anyNumber);
    key("target", camera.target, usual.target, anyNumber);
    key("fov", camera.fov, usual.fov, fieldOfView);
    key("orthographic", camera.orthographic, usual.orthographic);
    key("aperture", camera.aperture, usual.aperture, notNegative);
    key("focus", camera.focus, usual.focus, positive);
}

void forEachKey(auto& light, const Light& usual, auto& key) {
    key("direction", light.direction, usual.direction, anyNumber);
    key("color", light.color, usual.color);
    key("intensity", light.intensity, usual.intensity, notNegative);
    key("angle", light.angle, usual.angle, lightAngle);
    key("position", light.position, usual.position, anyNumber);
    key("radius", light.radius, usual.radius, positive);
}

void forEachKey(auto& environment, const EnvironmentLight& usual, auto& key) {
    key("preset", environment.preset, usual.preset);
    key("file", environment.file, usual.file);
    key("color", environment.color, usual.color);
    key("intensity", environment.intensity, usual.intensity, notNegative);
    key("rotation", environment.rotation, usual.rotation, anyNumber);
}

void forEachKey(auto& ground, const Ground& usual, auto& key) {
    key("visible", ground.visible, usual.visible);
    key("height", ground.height, usual.height, anyNumber);
    key("color", ground.color, usual.color);
    key("grid", ground.grid, usual.grid, notNegative);
}

void forEachKey(auto& settings, const ExportSettings& usual, auto& key) {
    key("format", settings.format, usual.format);
    key("tolerance", settings.tolerance, usual.tolerance, positive);
    key("triangles", settings.triangles, usual.triangles, triangleBudget);
    key("size", settings.size, usual.size, positive);
    key("sizeAxis", settings.sizeAxis, usual.sizeAxis);
    key("bed", settings.bed, usual.bed);
}

// Those that hold no objects, but for "kiln".
void forEachKey(auto& document, const Document& usual, auto& key) {
    key("title", document.title, usual.title);
    key("unit", document.unit, usual.unit);
    key("renderer", document.renderer, usual.renderer);
    key("denoise", document.denoise, usual.denoise);
    key("length", document.length, usual.length, clipLength);
    key("exposure", document.exposure, usual.exposure, stops);
    key("background", document.background, usual.background);
    key("fog", document.fog, usual.fog, strength);
    key("softness", document.softness, usual.softness, positive);
}

// But for its name, its id and its children.
template <typename Part>
bool hasSameKeys(const Part& a, const Part& b) {
    bool isAlike = a.extras == b.extras && a.formulas == b.formulas;
    auto compare = [&](std::string_view, const auto& first, const auto& second, Limits = {}) {
        isAlike = isAlike && first == second;
    };
    forEachKey(a, b, compare);
    return isAlike;
}

}  // namespace kiln::scene
