#pragma once

#include <stop_token>

#include "scene/field.h"
#include "scene/scene.h"

namespace kiln::scene {

// A scene's field on a device, and the lattice on which it is meshed. The parts of one scene take turns in it, and so
// share its kernels.
class MeshField {
public:
    MeshField(Device& device, const Pruning& pruning, std::stop_token stop)
        : queue(device, std::move(stop)), field(device, pruning), pruning_(pruning) {}

    // The kernels then have these features from the start.
    void expect(uint32_t features) { features_ |= features; }
    // The field is exact up to `reachInCells` outside the surface, and a quarter of that inside. Fails if there can be
    // no surface.
    void load(const Scene& scene, double spacing, double reachInCells = 1);

    // How many times faster than a distance the scene's field is found to change. It is at least 1.
    double steepnessOf(const Scene& scene);

    std::vector<float> distancesAt(const std::vector<Vec3>& points);
    std::vector<Sample> surfacesAt(const std::vector<Vec3>& points);

    WorkQueue queue;
    Field field;
    Lattice lattice;
    glm::ivec3 cells{0};

private:
    std::vector<Probe> probesAt(const std::vector<Vec3>& points) const;

    Pruning pruning_;
    uint32_t features_ = 0;
};

// The way from a sample's point to the surface, if that is flat.
inline Vec3 stepToSurface(const Sample& sample) {
    const Vec3 gradient = sample.gradient;
    return gradient * (-sample.value / std::max(glm::dot(gradient, gradient), 1e-12));
}

}  // namespace kiln::scene
