#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "core/diagnostic.h"
#include "core/text.h"
#include "media/picture.h"
#include "scene/mesh/formats.h"

namespace kiln::scene {

glm::vec3 srgbOf(const glm::vec3& linear) {
    return {srgbFromLinear(linear.x), srgbFromLinear(linear.y), srgbFromLinear(linear.z)};
}

void writeStl(const Mesh& mesh, OutputFile& file) {
    constexpr size_t facetBytes = 50;
    constexpr size_t batchSize = 1 << 17;
    file.write(fmt::format("{:80}", "Binary STL from Kiln"));
    const std::array count = {static_cast<uint32_t>(mesh.triangles.size())};
    file.write(std::as_bytes(std::span(count)));
    std::vector<std::byte> bytes;
    for (size_t first = 0; first < mesh.triangles.size(); first += batchSize) {
        bytes.resize(facetBytes * std::min(batchSize, mesh.triangles.size() - first));
        tbb::parallel_for(size_t{0}, bytes.size() / facetBytes, [&](size_t index) {
            const Triangle& corners = mesh.triangles[first + index];
            const std::array facet = {glm::vec3(unitOf(mesh.areaOf(corners))), mesh.positions[corners[0]],
                                      mesh.positions[corners[1]], mesh.positions[corners[2]]};
            std::memcpy(&bytes[facetBytes * index], facet.data(), sizeof facet);
        });
        file.write(std::span<const std::byte>(bytes));
    }
}

void writeObj(std::span<const Mesh> meshes, OutputFile& file) {
    std::string pending;
    const auto add = [&](const std::string& line) {
        pending += line;
        if (pending.size() > size_t{1} << 20) file.write(std::exchange(pending, {}));
    };
    size_t first = 1;
    for (const Mesh& mesh : meshes) {
        if (!mesh.name.empty()) add(fmt::format("o {}\n", fileNameOfPart(mesh.name)));
        for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const glm::vec3& p = mesh.positions[vertex];
            const glm::vec3 color = srgbOf(mesh.colors[vertex]);
            add(fmt::format("v {} {} {} {:.3f} {:.3f} {:.3f}\n", p.x, p.y, p.z, color.x, color.y, color.z));
        }
        for (const auto& [a, b, c] : mesh.triangles) add(fmt::format("f {} {} {}\n", a + first, b + first, c + first));
        first += mesh.positions.size();
    }
    file.write(pending);
}

std::string fileNameOfPart(std::string name) {
    const auto isUnsafe = [](unsigned char byte) {
        return byte < 128 && !isIdentifierCharacter(static_cast<char>(byte));
    };
    std::ranges::replace_if(name, isUnsafe, '-');
    return name;
}

}  // namespace kiln::scene
