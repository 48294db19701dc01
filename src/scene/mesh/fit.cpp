#include "scene/mesh/fit.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>

#include "scene/mesh/mesh_editor.h"
#include "scene/mesh/unfold.h"

namespace kiln::scene {
namespace {

// A point of the mesh that is off the surface, and the vertices round it.
struct Stray {
    Vec3 place{0};
    // The ends of an edge, the corners of a triangle, or the neighbours of a vertex.
    std::vector<uint32_t> around;
    // The triangle or the vertex.
    uint32_t number = 0;
    double error = 0;
};

// The indices of the points that are more than `tolerance` from the surface, and how far they are.
std::vector<std::pair<size_t, double>> errorsBeyond(MeshField& source, const std::vector<Vec3>& points,
                                                    double tolerance) {
    const std::vector<float> distances = source.distancesAt(points);
    std::vector<std::pair<size_t, double>> errors;
    std::vector<Vec3> doubtful;
    for (size_t index = 0; index < points.size(); ++index) {
        if (std::abs(distances[index]) <= tolerance * source.field.flat().tightness * 0.7) continue;
        errors.emplace_back(index, 0);
        doubtful.push_back(points[index]);
    }
    // On a crease of the field, the gradient is shorter than that on either side.
    const double leastSlope = source.field.flat().code.empty() ? 0.7 * source.field.flat().tightness : 0.01;
    auto error = errors.begin();
    for (const Sample& sample : source.surfacesAt(doubtful))
        error++->second = std::abs(sample.value) / std::clamp<double>(glm::length(sample.gradient), leastSlope, 1);
    std::erase_if(errors, [&](const auto& each) { return each.second <= tolerance; });
    return errors;
}

class Fitter {
public:
    Fitter(Mesh& mesh, MeshField& source, double tolerance)
        : editor_(mesh), mesh_(mesh), source_(source), tolerance_(tolerance) {}

    void snapVertices() {
        std::vector<Stray> strays;
        for (const auto& [index, error] :
             errorsBeyond(source_, {mesh_.positions.begin(), mesh_.positions.end()}, tolerance_ / 3)) {
            Stray& stray = strays.emplace_back(Stray{mesh_.positions[index], {}, static_cast<uint32_t>(index), error});
            for (const uint32_t face : editor_.fanOf(index)) stray.around.push_back(editor_.nextAfter(index, face));
        }
        const std::vector<Vec3> places = placesFor(strays, 0.3);
        for (size_t index = 0; index < strays.size(); ++index) mesh_.positions[strays[index].number] = places[index];
    }

    // Returns the triangles to look at again. Seeking edges is exact where it works, but can go round in circles beside
    // a narrow face. Without it, the triangles simply shrink until they fit.
    std::vector<uint32_t> divide(const std::vector<uint32_t>& faces, int divisions, bool seeksEdges) {
        std::vector<Stray> strays = straysOn(faces, divisions);
        if (!seeksEdges) {
            for (Stray& stray : strays) stray = middleOfLongestEdge(stray.number, stray.error);
        }
        std::ranges::sort(strays, std::greater(), [](const Stray& stray) {
            return std::pair(stray.error * (stray.around.size() == 2 ? 1.5 : 1), stray.number);
        });
        const std::vector<Vec3> places = placesFor(strays, seeksEdges ? 0.6 : 0);
        std::vector<Vec3> crossings;
        crossings.reserve(strays.size());
        for (const Stray& stray : strays)
            crossings.push_back(stray.around.size() == 2 ? otherDiagonal(stray) : stray.place);
        const std::vector<float> flippedErrors = source_.distancesAt(crossings);

        std::vector<bool> isChanged(mesh_.triangles.size());
        std::vector<uint32_t> again;
        const size_t firstNew = mesh_.triangles.size();
        for (size_t index = 0; index < strays.size(); ++index) {
            const auto& [place, around, face, error] = strays[index];
            again.push_back(face);
            if (isChanged[face]) continue;
            const uint32_t other = around.size() == 2 ? *editor_.faceWith(around[1], around[0]) : face;
            if (other >= firstNew || isChanged[other]) continue;
            isChanged[face] = isChanged[other] = true;
            again.push_back(other);
            if (around.size() == 3) {
                editor_.splitFace(face, places[index]);
            } else if (seeksEdges && std::abs(flippedErrors[index]) < error / 3 * source_.field.flat().tightness &&
                       flipsWell(around[0], around[1])) {
                editor_.flip(around[0], around[1]);
            } else {
                editor_.splitEdge(around[0], around[1], places[index]);
            }
        }
        for (size_t face = firstNew; face < mesh_.triangles.size(); ++face) again.push_back(face);
        return distinct(std::move(again));
    }

    // Returns those, and the others that it has changed.
    std::vector<uint32_t> unfolded(std::vector<uint32_t> faces) {
        std::ranges::copy(unfold(editor_, source_, faces), std::back_inserter(faces));
        return distinct(std::move(faces));
    }

    void finish() { editor_.compact(); }

private:
    std::vector<uint32_t> distinct(std::vector<uint32_t> faces) const {
        std::erase_if(faces, [&](uint32_t face) { return mesh_.triangles[face] == Triangle{}; });
        std::ranges::sort(faces);
        faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
        return faces;
    }

    Vec3 at(uint32_t vertex) const { return mesh_.positions[vertex]; }

    Stray middleOfLongestEdge(uint32_t face, double error) const {
        Triangle corners = mesh_.triangles[face];
        const auto lengthOf = [&](int side) { return glm::distance(at(corners[side]), at(corners[(side + 1) % 3])); };
        std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, lengthOf));
        return {(at(corners[0]) + at(corners[1])) / 2.0, {corners[0], corners[1]}, face, error};
    }

    Vec3 otherDiagonal(const Stray& edge) const {
        return (at(editor_.apexOf(edge.around[0], edge.around[1])) +
                at(editor_.apexOf(edge.around[1], edge.around[0]))) /
               2.0;
    }

    bool flipsWell(uint32_t from, uint32_t to) const {
        if (!editor_.canFlip(from, to)) return false;
        const uint32_t left = editor_.apexOf(from, to);
        const uint32_t right = editor_.apexOf(to, from);
        return glm::dot(unitOf(mesh_.areaOf({from, right, left})), unitOf(mesh_.areaOf({to, left, right}))) > -0.9;
    }

    // The worst point of each edge and of each triangle, among those that divide it this many times.
    std::vector<Stray> straysOn(const std::vector<uint32_t>& faces, int divisions) const {
        const bool isWholeMesh = faces.size() == mesh_.triangles.size();
        std::vector<Vec3> points;
        std::vector<std::pair<uint32_t, int>> owners;
        for (const uint32_t face : faces) {
            const Triangle& corners = mesh_.triangles[face];
            for (int side = 0; side < 3; ++side) {
                const uint32_t from = corners[side];
                const uint32_t to = corners[(side + 1) % 3];
                if ((isWholeMesh && from > to) || glm::distance(at(from), at(to)) < tolerance_) continue;
                for (int step = 1; step < divisions; ++step)
                    points.push_back(glm::mix(at(from), at(to), 1.0 * step / divisions));
                owners.resize(points.size(), {face, side});
            }
            const int inner = std::max(divisions, 3);
            for (int u = 1; u < inner; ++u) {
                for (int v = 1; u + v < inner; ++v)
                    points.push_back(Mat3(at(corners[0]), at(corners[1]), at(corners[2])) *
                                     (Vec3(u, v, inner - u - v) / (1.0 * inner)));
            }
            owners.resize(points.size(), {face, 3});
        }
        std::vector<Stray> strays;
        std::pair<uint32_t, int> last = {0, -1};
        for (const auto& [index, error] : errorsBeyond(source_, points, tolerance_)) {
            const auto [face, side] = owners[index];
            const auto [a, b, c] = mesh_.triangles[face];
            const std::array ring = {a, b, c, a};
            if (std::exchange(last, owners[index]) != owners[index]) strays.emplace_back();
            if (error > strays.back().error)
                strays.back() = {points[index],
                                 side < 3 ? std::vector{ring[side], ring[side + 1]} : std::vector{a, b, c}, face,
                                 error};
        }
        return strays;
    }

    // Where the tangent planes meet that are found at each point, and `spread` of the way to the vertices round it. If
    // that is not on the surface, or is far away, the nearest point of the surface has to do.
    std::vector<Vec3> placesFor(const std::vector<Stray>& strays, double spread) const {
        std::vector<Vec3> taps;
        for (const Stray& stray : strays) {
            taps.push_back(stray.place);
            for (const uint32_t vertex : stray.around) taps.push_back(glm::mix(stray.place, at(vertex), spread));
        }
        const std::vector<Sample> samples = source_.surfacesAt(taps);
        // For each, the sharp place and then the plain one.
        std::vector<Vec3> places;
        size_t tap = 0;
        for (const Stray& stray : strays) {
            constexpr double tie = 0.02;
            const Vec3 nearest = stepToSurface(samples[tap]);
            Mat3 square(tie);
            Vec3 pull(0);
            for (const size_t end = tap + 1 + stray.around.size(); tap < end; ++tap) {
                const Vec3 normal = unitOf(samples[tap].gradient);
                square += glm::outerProduct(normal, normal);
                pull += normal * glm::dot(normal, taps[tap] + stepToSurface(samples[tap]) - stray.place);
            }
            const Mat3 solver = glm::inverse(square);
            Vec3 sharp = nearest;
            for (int round = 0; round < 8; ++round) sharp = solver * (pull + tie * sharp);
            places.insert(places.end(), {stray.place + sharp, stray.place + nearest});
        }
        const std::vector<Sample> found = settle(places);
        std::vector<Vec3> chosen;
        for (size_t index = 0; index < strays.size(); ++index) {
            const auto suits = [&](size_t place, double errors) {
                return glm::length(stepToSurface(found[place])) < strays[index].error / 2 &&
                       glm::distance(places[place], strays[index].place) < errors * strays[index].error;
            };
            const auto isThere = [&](uint32_t vertex) {
                return glm::distance(at(vertex), places[2 * index]) < strays[index].error / 2;
            };
            chosen.push_back(suits(2 * index, 8) && std::ranges::none_of(strays[index].around, isThere)
                                 ? places[2 * index]
                             : suits(2 * index + 1, 8) ? places[2 * index + 1]
                                                       : strays[index].place);
        }
        return chosen;
    }

    // Moves the points onto the surface by Newton's method, and returns what is there.
    std::vector<Sample> settle(std::vector<Vec3>& points) const {
        std::vector<Sample> samples = source_.surfacesAt(points);
        for (int round = 0; round < 2; ++round) {
            for (size_t index = 0; index < points.size(); ++index) points[index] += stepToSurface(samples[index]);
            samples = source_.surfacesAt(points);
        }
        return samples;
    }

    MeshEditor editor_;
    Mesh& mesh_;
    MeshField& source_;
    double tolerance_;
};

}  // namespace

void fitToSurface(Mesh& mesh, MeshField& source, double tolerance, int divisions) {
    constexpr int edgeSeekingRounds = 5;
    constexpr int mostRounds = 60;
    constexpr size_t mostTriangles = 16'000'000;
    std::vector<uint32_t> faces(mesh.triangles.size());
    std::iota(faces.begin(), faces.end(), 0);
    Fitter fitter(mesh, source, tolerance);
    fitter.snapVertices();
    size_t mostFaces = SIZE_MAX;
    for (int round = 0; round < mostRounds && !faces.empty() && mesh.triangles.size() < mostTriangles; ++round) {
        if (round == edgeSeekingRounds) mostFaces = 3 * faces.size() + 200;
        faces = fitter.divide(faces, round == 0 ? divisions : std::max(divisions, 4), round < edgeSeekingRounds);
        // Unfolding may undo a division, so it stops before dividing does.
        if (round < edgeSeekingRounds) faces = fitter.unfolded(std::move(faces));
        // Where the lattice has bridged a narrow wedge, no division helps, and the work would double for ever.
        if (faces.size() > mostFaces) break;
    }
    fitter.finish();
}

Deviation deviationOf(const Mesh& mesh, MeshField& source) {
    constexpr size_t batchSize = 1 << 18;
    const int divisions = mesh.triangles.size() < 100'000 ? 6 : 3;
    Deviation worst;
    std::vector<Vec3> points;
    for (const Triangle& corners : mesh.triangles) {
        const Mat3 places(mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]);
        for (int u = 0; u < divisions; ++u) {
            for (int v = 0; u + v < divisions; ++v)
                points.push_back(places * (Vec3(u, v, divisions - u - v) / (1.0 * divisions)));
        }
        if (points.size() < batchSize && &corners != &mesh.triangles.back()) continue;
        for (const auto& [index, error] : errorsBeyond(source, points, worst.distance)) {
            if (error > worst.distance) worst = {error, points[index]};
        }
        points.clear();
    }
    return worst;
}

}  // namespace kiln::scene
