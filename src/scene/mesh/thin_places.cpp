#include "scene/mesh/thin_places.h"

#include <algorithm>

#include "scene/mesh/bricks.h"
#include "scene/mesh/mesh.h"

namespace kiln::scene {
namespace {

// The cosine of 3 degrees. A wedge that opens faster is thin only along its edge.
constexpr double leastParallel = 0.9986;
// Fewer are a point where two curved surfaces touch.
constexpr size_t leastSightings = 4;

// Points of the surface, each with its normal.
std::vector<Ray> surfacePoints(MeshField& source, size_t mostSamples, double& area) {
    const int side = mostSamples == SIZE_MAX ? brickSide / 2 : brickSide;
    const std::vector<glm::ivec3> cubes = cubesNearSurface(source, side);
    const double spacing = source.lattice.spacing;
    std::vector<Vec3> points;
    const size_t stride = cubes.size() / mostSamples + 1;
    for (size_t index = 0; index < cubes.size(); index += stride)
        points.push_back(Vec3(source.lattice.origin) + (Vec3(cubes[index]) + side / 2.0) * spacing);
    std::vector<Vec3> normals(points.size());
    for (int round = 0; round < 2; ++round) {
        const std::vector<Sample> samples = source.surfacesAt(points);
        for (size_t index = 0; index < points.size(); ++index) {
            const double steps = glm::length(stepToSurface(samples[index])) / spacing;
            // The cubes make a layer that is 1.75 of them thick.
            if (round == 0 && steps < 0.875 * side)
                area += std::pow(side * spacing, 2) * static_cast<double>(stride) / 1.75;
            // On a seam there is no gradient, so a point that has arrived keeps the normal of its way there.
            if (round > 0 && std::abs(samples[index].value) < 1e-3 * spacing * source.field.flat().tightness) continue;
            points[index] += stepToSurface(samples[index]);
            normals[index] = unitOf(samples[index].gradient);
        }
    }
    const std::vector<float> distances = source.distancesAt(points);
    std::vector<Ray> found;
    for (size_t index = 0; index < points.size(); ++index) {
        if (std::abs(distances[index]) < 5e-3 * spacing) found.push_back({points[index], normals[index]});
    }
    return found;
}

// `side` is -1 for walls and 1 for gaps. Also lists the places where there is none of that side at all.
std::optional<ThinPlace> thinnestOn(MeshField& source, const std::vector<Ray>& surface, double side, double least,
                                    double most, std::vector<Vec3>& films) {
    const std::array depths = {least, std::max(least, most / 4), std::max(least, most / 2), most};
    std::vector<Vec3> points;
    for (const Ray& normal : surface) {
        for (const double depth : depths) points.push_back(normal.at(side * depth));
    }
    const std::vector<float> distances = source.distancesAt(points);
    std::vector<Probe> probes;
    std::vector<const Ray*> starts;
    for (size_t index = 0; index < surface.size(); ++index) {
        size_t beyond = index * depths.size();
        while (beyond < (index + 1) * depths.size() && side * distances[beyond] >= 0) ++beyond;
        if (beyond == index * depths.size()) films.push_back(surface[index].origin);
        if (beyond % depths.size() == 0) continue;
        const Vec3& inside = points[side > 0 ? beyond : beyond - 1];
        probes.push_back({inside, 0.004F * source.lattice.spacing, points[side > 0 ? beyond - 1 : beyond] - inside});
        starts.push_back(&surface[index]);
    }
    const std::vector<Sample> crossings = source.field.crossings(source.queue, probes);
    std::vector<ThinPlace> places;
    for (size_t index = 0; index < probes.size(); ++index) {
        if (glm::dot(unitOf(crossings[index].gradient), starts[index]->direction) > -leastParallel) continue;
        const Vec3 far = probes[index].point + probes[index].toward * crossings[index].value;
        places.push_back({glm::distance(far, starts[index]->origin), starts[index]->origin});
    }
    if (places.size() < leastSightings) return std::nullopt;
    std::ranges::nth_element(places, places.begin() + leastSightings - 1, {}, &ThinPlace::thickness);
    return places[leastSightings - 1];
}

}  // namespace

ThinPlaces findThinPlaces(MeshField& source, double least, double most, size_t mostSamples) {
    ThinPlaces thin;
    const std::vector<Ray> surface = surfacePoints(source, mostSamples, thin.area);
    std::vector<Vec3> films;
    thin.gap = thinnestOn(source, surface, 1, least, most, films);
    if (films.size() >= leastSightings) thin.seam = films[films.size() / 2];
    thin.wall = thinnestOn(source, surface, -1, least, most, films);
    return thin;
}

}  // namespace kiln::scene
