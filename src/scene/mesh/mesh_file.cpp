#include "scene/mesh/mesh_file.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "scene/mesh/formats.h"
#include "scene/mesh/parts.h"
#include "scene/nan_search.h"
#include "scene/shapes/read_mesh.h"

namespace kiln::scene {
namespace {

// STL and OBJ have no unit, and slicers take them as millimetres. glTF is in metres, and 3MF names its unit.
double millimetresInFile(const std::string& extension, Unit unit) {
    if (unit == Unit::None || extension == ".3mf") return millimetresIn(unit);
    return extension == ".glb" ? 1000 : 1;
}

// To four figures, but a large number in full.
std::string rounded(double number) {
    return number < 1000 ? fmt::format("{:.4g}", number) : fmt::format("{:.0f}", number);
}

void checkIsNotImported(const std::filesystem::path& output, const Scene& scene) {
    for (const std::filesystem::path& source : scene.importedFiles) {
        if (std::error_code isAbsent; equivalent(source, output, isAbsent))
            fail("the scene imports '{}', so the mesh needs another name", output.filename().string());
    }
}

}  // namespace

double millimetresIn(Unit unit) {
    constexpr std::array millimetres = {1.0, 1.0, 10.0, 1000.0, 25.4};
    return millimetres[static_cast<size_t>(unit)];
}

void checkMeshPath(const std::filesystem::path& path) {
    if (!isMeshPath(path))
        failUsage("cannot tell the format of '{}': end it in .stl, .glb, .3mf or .obj", path.string());
}

std::string describe(const MeshSummary& summary) {
    const auto& [file, part, triangles, pieces, size, volume, hasUnit] = summary;
    return fmt::format("{} x {} x {} {}, volume {}, {} triangles in {} piece{}", rounded(size.x), rounded(size.y),
                       rounded(size.z), hasUnit ? "mm" : "with no unit",
                       hasUnit ? rounded(volume / 1000) + " cm³" : rounded(volume), triangles, pieces,
                       pieces == 1 ? "" : "s");
}

std::vector<std::filesystem::path> filesFor(const std::filesystem::path& output,
                                            const std::vector<std::string>& parts) {
    if (parts.size() <= 1 || extensionOf(output) != ".stl") return {output};
    std::vector<std::filesystem::path> files;
    for (const std::string& part : parts) {
        std::filesystem::path file = output;
        file.replace_filename(
            fmt::format("{}-{}{}", output.stem().string(), fileNameOfPart(part), output.extension().string()));
        if (std::ranges::count(files, file) > 0)
            fail("two parts would both be written to '{}'; rename one", file.string());
        files.push_back(file);
    }
    return files;
}

std::vector<MeshSummary> exportMesh(Device& device, const Scene& scene, const MeshOptions& options,
                                    const Reporter& report, const std::stop_token& stop) {
    constexpr double millimetresBetweenParts = 5;
    checkMeshPath(options.output);
    const std::vector<Part> parts = partsOf(scene, options.parts, report);
    const std::vector<std::filesystem::path> paths = filesFor(options.output, namesOf(parts));
    std::deque<OutputFile> files;
    for (const std::filesystem::path& path : paths) {
        checkIsNotImported(path, scene);
        files.emplace_back(path);
    }
    warnOfNan(scene, report);
    const std::string extension = extensionOf(options.output);
    MeshQuality quality = options.quality;
    quality.keepsColors = extension != ".stl";
    quality.keepsMaterials = extension == ".glb";
    std::vector<Mesh> meshes = makeMeshes(device, scene, parts, quality, report, stop);

    const Unit unit = options.unit.value_or(scene.document->unit);
    Box whole;
    for (const Mesh& mesh : meshes) whole.include(boundsOf(mesh));
    // Millimetres to a length of 1 in the scene.
    const double zoom = options.length ? options.length->millimetres / whole.size()[options.length->axis]
                                       : millimetresIn(unit) * options.scale;
    if (options.standsOnBed) standOnBed(meshes, millimetresBetweenParts / zoom);
    const double millimetres = millimetresInFile(extension, unit);
    std::vector<MeshSummary> summaries;
    for (Mesh& mesh : meshes) {
        for (glm::vec3& p : mesh.positions)
            p = Vec3(options.isZUp ? glm::vec3(p.x, -p.z, p.y) : p) * (zoom / millimetres);
        separateVertices(mesh);
        summaries.push_back({.file = paths[summaries.size() % paths.size()],
                             .part = mesh.name,
                             .triangles = mesh.triangles.size(),
                             .hasUnit = unit != Unit::None});
    }
    tbb::parallel_invoke(
        [&] {
            for (size_t index = 0; index < files.size() && extension == ".stl"; ++index)
                writeStl(meshes[index], files[index]);
            if (extension == ".obj") writeObj(meshes, files[0]);
            if (extension == ".glb") writeGlb(meshes, files[0]);
            if (extension == ".3mf") write3mf(meshes, unit, files[0]);
        },
        [&] {
            for (size_t index = 0; index < meshes.size(); ++index) summaries[index].pieces = countPieces(meshes[index]);
        },
        [&] {
            for (size_t index = 0; index < meshes.size(); ++index) {
                summaries[index].size = boundsOf(meshes[index]).size() * millimetres;
                summaries[index].volume = volumeOf(meshes[index]) * std::pow(millimetres, 3);
            }
        });
    for (OutputFile& file : files) file.commit();
    return summaries;
}

}  // namespace kiln::scene
