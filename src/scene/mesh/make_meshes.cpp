#include "scene/mesh/make_meshes.h"

#include <cmath>
#include <numbers>

#include "scene/mesh/fit.h"
#include "scene/mesh/parts.h"
#include "scene/mesh/simplify.h"
#include "scene/mesh/thin_places.h"

namespace kiln::scene {
namespace {

using std::numbers::sqrt2;

// Fitting mends what a lattice this coarse gets wrong. A coarser one loses the corners of small lettering.
constexpr double tolerancesInCell = 12;
// Of the tolerance: for the first mesh, for simplifying it, and for mending the result. The rest is for what lies
// between the points that are checked.
constexpr double fittingShare = 0.3;
constexpr double simplifyingShare = 0.65;
constexpr double mendingShare = 0.8;
// With two triangles to a cell. The first is for accuracy, which fitting can also give, and the second for thin places.
constexpr double usualSurfaceCells = 5e5;
constexpr double mostSurfaceCells = 4e6;
// Fitting and the search for thin places look this many cells from the surface.
constexpr double exactCells = 4;

std::string placeText(const Vec3& place) {
    return fmt::format("near [{:.4g}, {:.4g}, {:.4g}]", place.x, place.y, place.z);
}

std::string adviceFor(double thickness, double longest) {
    const double needed = std::ceil(longest * sqrt2 / thickness);
    return needed <= maxResolution ? fmt::format("raise the resolution to {}", static_cast<int>(needed))
                                   : "make it thicker";
}

// A wall that the diagonal of a cell's face can span comes out with holes. Returns whether it has warned.
bool warnOfThinShells(const FlatScene& flat, double cell, double longest, const Reporter& report) {
    double thinnest = INFINITY;
    for (size_t number = 0; number < flat.records.size(); ++number) {
        const Record& record = flat.records[number];
        if (record.shell > 0)
            thinnest = std::min<double>(
                thinnest, record.shell / (record.form >> formBits != 0 ? flat.footprints[number].tightness : 1));
    }
    if (thinnest >= cell * sqrt2) return false;
    report(warning("a shell of {:.3g} is too thin for cells of {:.3g}, and may break up; {}", thinnest, cell,
                   adviceFor(thinnest, longest)));
    return true;
}

// Inside a group, the field is zero where two solids touch. So its shell has a wall there.
void warnOfSeams(MeshField& source, Scene scene, double cell, const Reporter& report) {
    const auto solid = std::make_shared<FlatScene>(*scene.flat);
    bool hasShell = false;
    for (const uint32_t code : solid->steps) {
        Record record = solid->records[code >> step::recordShift];
        if ((code & step::closes) == 0 || std::exchange(record.shell, 0) == 0) continue;
        solid->records.set(code >> step::recordShift, record);
        hasShell = true;
    }
    if (!hasShell) return;
    scene.flat = solid;
    source.load(scene, cell, exactCells);
    if (const std::optional<Vec3> seam = findThinPlaces(source, cell / 50, cell / 25, SIZE_MAX).seam)
        report(warning(
            R"(two solids only touch {}, so the "shell" of their group has a wall there; overlap them by twice the shell)",
            placeText(*seam)));
}

Mesh meshAtResolution(MeshField& source, const Scene& scene, double cell, double longest, const Reporter& report) {
    constexpr size_t mostSamples = 30'000;
    source.load(scene, cell);
    Mesh mesh = contour(source);
    const bool hasWarned = warnOfThinShells(*scene.flat, cell, longest, report);
    const ThinPlaces thin = findThinPlaces(source, cell / 50, cell, mostSamples);
    if (thin.wall && !hasWarned) {
        report(warning("a wall of {:.3g} {} is thinner than a cell of {:.3g}, and may break up; {}, or use --tolerance",
                       thin.wall->thickness, placeText(thin.wall->place), cell,
                       adviceFor(thin.wall->thickness, longest)));
    }
    if (thin.gap) {
        report(warning("a gap of {:.3g} {} is narrower than a cell of {:.3g}, and may close; {}, or use --tolerance",
                       thin.gap->thickness, placeText(thin.gap->place), cell, adviceFor(thin.gap->thickness, longest)));
    }
    return mesh;
}

// Leaves the field loaded with the largest cells that keep every wall and gap wider than the tolerance.
void loadForTolerance(MeshField& source, const Scene& scene, double tolerance, const Reporter& report) {
    // A cell's diagonal must not span it.
    constexpr double cellsAcrossThinPlace = 1.8;
    source.load(scene, cellSize(*scene.flat, 64), exactCells);
    const double area = findThinPlaces(source, 1, 1, SIZE_MAX).area;
    const double finest = std::max(std::sqrt(area / mostSurfaceCells), cellSize(*scene.flat, maxResolution));
    double cell = std::max({tolerancesInCell * tolerance, std::sqrt(area / usualSurfaceCells), finest});
    cell = std::min(cell, cellSize(*scene.flat, 64));
    source.load(scene, cell, exactCells);
    if (tolerance >= cellsAcrossThinPlace * cell) return;
    const ThinPlaces thin = findThinPlaces(source, 0.95 * tolerance, cellsAcrossThinPlace * cell, SIZE_MAX);
    for (const auto& [kind, place] : {std::pair{"wall", thin.wall}, {"gap", thin.gap}}) {
        if (!place) continue;
        cell = std::min(cell, std::max(place->thickness / cellsAcrossThinPlace, finest));
        if (place->thickness < sqrt2 * cell)
            report(warning("a {} of {:.3g} {} is too thin to keep in a part this large; cells are {:.3g} across", kind,
                           place->thickness, placeText(place->place), cell));
    }
    if (thin.wall || thin.gap) source.load(scene, cell, exactCells);
}

Scene withSteepnessAllowedFor(MeshField& source, Scene scene, int resolution, const Reporter& report) {
    // Beyond this, every cell would be visited.
    const double factor = std::min(source.steepnessOf(scene), std::clamp(8192.0 / resolution, 1.0, 64.0));
    if (factor == 1) return scene;
    report({Severity::Note,
            fmt::format("the function is steeper than a distance, so its Lipschitz bound is taken to be {:.3g}",
                        factor * scene.flat->code.at(0).lipschitz)});
    const auto flat = std::make_shared<FlatScene>(*scene.flat);
    Record record = flat->records[0];
    record.distanceScale /= static_cast<float>(factor);
    flat->records.set(0, record);
    scene.flat = flat;
    return scene;
}

}  // namespace

std::vector<Mesh> makeMeshes(Device& device, const Scene& scene, std::vector<Part> parts, const MeshQuality& quality,
                             const Reporter& report, const std::stop_token& stop) {
    MeshField source(device, quality.pruning, stop);
    source.expect(scene.flat->features);
    if (quality.checksSteepness) parts[0].scene = withSteepnessAllowedFor(source, scene, quality.resolution, report);
    const double cell = cellSize(*scene.flat, quality.resolution);
    std::vector<Mesh> meshes;
    std::vector<double> cells;
    for (const Part& part : parts) {
        if (parts.size() > 1 && part.scene.flat->bounds.isEmpty())
            fail("the part '{}' has no surface to mesh", part.name);
        warnOfSeams(source, part.scene, cellSize(*part.scene.flat, 64), report);
        if (quality.tolerance) loadForTolerance(source, part.scene, *quality.tolerance, report);
        Mesh& mesh = meshes.emplace_back(
            quality.tolerance ? contour(source)
                              : meshAtResolution(source, part.scene, cell, cell * quality.resolution, report));
        if (quality.tolerance) fitToSurface(mesh, source, fittingShare * *quality.tolerance, 2);
        cells.push_back(source.lattice.spacing);
        mesh.name = part.name;
        const glm::vec4 kept(glm::vec3(quality.keepsColors ? 1 : 0), quality.keepsMaterials ? 1 : 0);
        for (glm::vec4& color : mesh.colors) color *= kept;
    }
    const double simplification = quality.tolerance ? simplifyingShare * *quality.tolerance : quality.simplification;
    if (simplification > 0 || quality.triangles > 0) simplify(meshes, simplification, quality.triangles, stop);

    for (size_t index = 0; index < parts.size() && quality.tolerance; ++index) {
        source.load(parts[index].scene, cells[index], exactCells);
        if (quality.triangles == 0)
            fitToSurface(meshes[index], source, mendingShare * *quality.tolerance,
                         meshes[index].triangles.size() < 30'000 ? 12 : 3);
        if (const Deviation worst = deviationOf(meshes[index], source); worst.distance > *quality.tolerance)
            report(warning("the mesh is {:.3g} from the surface {}, which is more than the tolerance", worst.distance,
                           placeText(worst.place)));
    }
    return meshes;
}

}  // namespace kiln::scene
