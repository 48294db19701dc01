#pragma once

#include "scene/field.h"
#include "scene/scene.h"

namespace kiln::scene {

// As in kernels/look.glsl.
struct Look {
    glm::vec3 eye;
    float tanHalfFov;
    glm::vec3 target;
    float isOrthographic;
    glm::vec3 keyDirection;
    float groundHeight;
    glm::vec3 keyColor;
    float gridSpacing;
    glm::vec3 fillDirection;
    float targetDistance;
    glm::vec3 fillColor;
    float backdrop;
    glm::vec3 background;
    float fogDensity;
    glm::vec3 groundColor;
    float hasGround;
    glm::vec3 skyAbove;
    float hasEnvironment;
    glm::vec3 skyBelow;
    float exposure;
};

struct QuickLight {
    Vec3 direction{0, 1, 0};
    Vec3 color{0};
    // Null for the environment's.
    const Light* source = nullptr;
};

// As they fall on the middle of the scene: a key, a fill, and any others.
std::vector<QuickLight> quickLightsOf(const Scene& scene);

// An empty scene has no ground.
Look lookOf(const Scene& scene, const Camera& camera);
double groundHeight(const Scene& scene);
// Along the ray. Nothing if it misses the ground.
std::optional<double> distanceToGround(const Scene& scene, const Ray& ray);
// Of a white surface that faces the light, at a distance of 1 from it if it has a position.
Vec3 brightnessOf(const Light& light);

// The scene's own, or one that shows all of it.
Camera cameraOf(const Scene& scene, double aspect);
// Looks the same way, from where all of `box` shows.
Camera framing(Camera camera, const Box& box, double aspect);
// About the target, in radians: anticlockwise seen from above, and upwards.
Camera orbited(Camera camera, double yaw, double pitch);

// A camera and its picture, as kernels/shading.glsl has them. Pixels are from the top left.
class Projection {
public:
    Projection(const Camera& camera, const Vec2& size);

    Ray rayThrough(const Vec2& pixel) const;
    // Nothing if it is behind the camera.
    std::optional<Vec2> pixelOf(const Vec3& point) const;
    // The length in the world of one pixel at this point.
    double pixelSizeAt(const Vec3& point) const;

    const Vec3& forward() const { return forward_; }
    const Vec3& right() const { return right_; }
    Vec3 up() const { return glm::cross(right_, forward_); }

private:
    Vec3 eye_;
    Vec3 forward_;
    Vec3 right_;
    Vec2 size_;
    // The size of a pixel at distance 1.
    double slope_;
    // For an orthographic view: the distance at which it matches a perspective one.
    std::optional<double> fixedDepth_;
};

// For Field::hits: the ray that drawing traces through a pixel.
Probe probeThrough(const Projection& projection, const Vec2& pixel);

}  // namespace kiln::scene
