#include "scene/mesh/mesh_field.h"

#include <algorithm>

namespace kiln::scene {

void MeshField::load(const Scene& scene, double spacing, double reachInCells) {
    if (scene.flat->bounds.isEmpty()) fail("the scene has no surface to mesh");
    const auto flat = std::make_shared<FlatScene>(*scene.flat);
    const Box& shapes = flat->shapeBounds;
    if (spacing < 4e-6 * largest(glm::max(-flat->bounds.low, flat->bounds.high)))
        fail("the scene is too far from the origin for cells this small; move it nearer, or lower --resolution");
    flat->reach = spacing * reachInCells;
    flat->features = features_ |= flat->features;

    // Faces at round numbers fall between lattice points, where their sign is not in doubt.
    const Vec3 margin = glm::ceil((shapes.low - flat->bounds.low) / spacing) + Vec3(1.4863, 1.5171, 1.4709);
    lattice = {shapes.low - margin * spacing, static_cast<float>(spacing)};
    cells = (flat->bounds.high - Vec3(lattice.origin)) / spacing + 2.0;
    field.update(queue, flat, scene.code);
}

double MeshField::steepnessOf(const Scene& scene) {
    constexpr int count = 20'000;
    const Box& box = scene.flat->shapeBounds;
    field.setPruning({.isOn = false});
    load(scene, largest(box.size()) / 16);
    field.setPruning(pruning_);
    // Steps of irrational length fill the box evenly.
    std::vector<Vec3> points(count);
    for (int index = 0; index < count; ++index)
        points[index] =
            box.low + box.size() * glm::fract(Vec3(0.8191725134, 0.6710436067, 0.5497004779) * (index + 1.0));
    std::vector<float> slopes;
    for (const Sample& sample : surfacesAt(points)) slopes.push_back(glm::length(sample.gradient));
    // The steepest few may lie across a jump, for which no bound would do.
    const auto steep = slopes.end() - count / 200;
    std::ranges::nth_element(slopes, steep);
    return *steep > 1.05 ? 1.5 * *steep : 1;
}

std::vector<Probe> MeshField::probesAt(const std::vector<Vec3>& points) const {
    std::vector<Probe> probes;
    probes.reserve(points.size());
    for (const Vec3& point : points) probes.push_back({point, 0.004F * lattice.spacing});
    return probes;
}

std::vector<float> MeshField::distancesAt(const std::vector<Vec3>& points) {
    return field.distances(queue, probesAt(points));
}

std::vector<Sample> MeshField::surfacesAt(const std::vector<Vec3>& points) {
    return field.surfaces(queue, probesAt(points));
}

}  // namespace kiln::scene
