#include "scene/mesh/mesh_file.h"

#include <cmath>
#include <numbers>

#include "media/picture.h"
#include "scene/mesh/formats.h"
#include "scene/nan_search.h"

namespace kiln::scene {
namespace {

// STL and OBJ have no unit, and slicers take them as millimetres. glTF is in metres, and 3MF names its unit.
double millimetresInFile(const std::string& extension, Unit unit) {
    if (unit == Unit::None || extension == ".3mf") return millimetresIn(unit);
    return extension == ".glb" ? 1000 : 1;
}

void warnOfThinShells(const FlatScene& flat, int resolution, const Reporter& report) {
    const double cell = cellSize(flat, resolution);
    double thinnest = INFINITY;
    for (size_t number = 0; number < flat.records.size(); ++number) {
        const Record& record = flat.records[number];
        if (record.shell > 0) thinnest = std::min<double>(thinnest, record.shell);
    }
    // A wall that the diagonal of a cell's face can span comes out with holes.
    const double needed = std::ceil(resolution * cell * std::numbers::sqrt2 / thinnest);
    if (needed <= resolution) return;
    report(warning("a shell of {:.3g} is too thin for cells of {:.3g}, and may break up; {}", thinnest, cell,
                   needed <= maxResolution ? fmt::format("raise the resolution to {}", static_cast<int>(needed))
                                           : "make it thicker"));
}

// To four figures, but a large number in full.
std::string rounded(double number) {
    return number < 1000 ? fmt::format("{:.4g}", number) : fmt::format("{:.0f}", number);
}

// Gathers small pieces into large writes.
class BufferedOutput {
public:
    explicit BufferedOutput(OutputFile& file) : file_(file) {}

    void add(std::string_view text) {
        pending_ += text;
        if (pending_.size() > size_t{1} << 20) flush();
    }

    template <typename Value>
    void addBytesOf(const Value& value) {
        add({reinterpret_cast<const char*>(&value), sizeof value});
    }

    void flush() { file_.write(std::exchange(pending_, {})); }

private:
    OutputFile& file_;
    std::string pending_;
};

}  // namespace

glm::vec3 srgbOf(const glm::vec3& linear) {
    return {srgbFromLinear(linear.x), srgbFromLinear(linear.y), srgbFromLinear(linear.z)};
}

void writeStl(const Mesh& mesh, OutputFile& file) {
    BufferedOutput output(file);
    output.add(fmt::format("{:80}", "Binary STL from Kiln"));
    output.addBytesOf(static_cast<uint32_t>(mesh.triangles.size()));
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 area = areaVector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
        const glm::vec3 normal = area / std::max(glm::length(area), 1e-300);
        output.addBytesOf(std::array{normal, mesh.positions[a], mesh.positions[b], mesh.positions[c]});
        output.addBytesOf(uint16_t{0});
    }
    output.flush();
}

void writeObj(const Mesh& mesh, OutputFile& file) {
    BufferedOutput output(file);
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const glm::vec3& p = mesh.positions[vertex];
        const glm::vec3 color = srgbOf(mesh.colors[vertex]);
        output.add(fmt::format("v {} {} {} {:.3f} {:.3f} {:.3f}\n", p.x, p.y, p.z, color.x, color.y, color.z));
    }
    for (const auto& [a, b, c] : mesh.triangles) output.add(fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1));
    output.flush();
}

double millimetresIn(Unit unit) {
    constexpr std::array millimetres = {1.0, 1.0, 10.0, 1000.0, 25.4};
    return millimetres[static_cast<size_t>(unit)];
}

void checkMeshPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    if (extension != ".stl" && extension != ".glb" && extension != ".3mf" && extension != ".obj")
        failUsage("cannot tell what to make of '{}': end it in .stl, .glb, .3mf or .obj", path.string());
}

std::string describe(const MeshSummary& summary) {
    const auto& [triangles, pieces, size, volume, hasUnit] = summary;
    return fmt::format("{} x {} x {} {}, volume {}, {} triangles in {} piece{}", rounded(size.x), rounded(size.y),
                       rounded(size.z), hasUnit ? "mm" : "with no unit",
                       hasUnit ? rounded(volume / 1000) + " cm³" : rounded(volume), triangles, pieces,
                       pieces == 1 ? "" : "s");
}

MeshSummary exportMesh(Device& device, const Scene& scene, const MeshOptions& options, const Reporter& report,
                       const std::stop_token& stop) {
    checkMeshPath(options.output);
    OutputFile file(options.output);
    warnOfNan(scene, report);
    Mesh mesh = contour(device, scene, options.resolution, options.pruning, stop);
    warnOfThinShells(*scene.flat, options.resolution, report);
    if (options.tolerance > 0) simplify(mesh, options.tolerance, stop);

    const Unit unit = options.unit.value_or(scene.document->unit);
    Vec3 size = boundsOf(mesh).size();
    // Millimetres to a length of 1 in the scene.
    const double zoom =
        options.length ? options.length->millimetres / size[options.length->axis] : millimetresIn(unit) * options.scale;
    if (options.isZUp) std::swap(size.y, size.z);
    const MeshSummary summary = {mesh.triangles.size(), countPieces(mesh), size * zoom,
                                 volumeOf(mesh) * std::pow(zoom, 3), unit != Unit::None};

    const std::string extension = extensionOf(options.output);
    const double scale = zoom / millimetresInFile(extension, unit);
    for (glm::vec3& p : mesh.positions) p = Vec3(options.isZUp ? glm::vec3(p.x, -p.z, p.y) : p) * scale;
    separateVertices(mesh);

    if (extension == ".stl") writeStl(mesh, file);
    if (extension == ".obj") writeObj(mesh, file);
    if (extension == ".glb") writeGlb(mesh, file);
    if (extension == ".3mf") write3mf(mesh, unit, file);
    file.commit();
    return summary;
}

}  // namespace kiln::scene
