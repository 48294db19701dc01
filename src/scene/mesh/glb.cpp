#include <tiny_gltf.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

#include "core/diagnostic.h"
#include "scene/mesh/formats.h"
#include "scene/mesh/mesh_editor.h"

namespace kiln::scene {
namespace {

// Returns the accessor's number.
template <typename Item>
int addAccessor(tinygltf::Model& model, const std::vector<Item>& items) {
    constexpr bool isIndices = std::is_same_v<Item, Triangle>;
    std::vector<unsigned char>& data = model.buffers[0].data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = items.size() * sizeof(Item);
    view.target = isIndices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
    const auto* bytes = reinterpret_cast<const unsigned char*>(items.data());
    data.insert(data.end(), bytes, bytes + view.byteLength);

    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
    accessor.componentType = isIndices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = isIndices ? TINYGLTF_TYPE_SCALAR : TINYGLTF_TYPE_VEC3;
    accessor.count = items.size() * (isIndices ? 3 : 1);
    return accessor.bufferView;
}

// The triangles of one material. A vertex is repeated for each side of a sharp edge.
struct Primitive {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> colors;
    std::vector<Triangle> triangles;
};

// That of most of its corners.
size_t materialOf(const Mesh& mesh, const Triangle& corners) {
    const float second = mesh.colors[corners[1]].w;
    return static_cast<size_t>(second == mesh.colors[corners[2]].w ? second : mesh.colors[corners[0]].w);
}

// The triangles at a vertex share a normal as far as they are joined by edges that are not sharp.
std::map<size_t, Primitive> primitivesOf(const Mesh& mesh) {
    const double leastSmooth = std::cos(40 * radiansPerDegree);
    Mesh copy{.positions = mesh.positions, .triangles = mesh.triangles};
    const MeshEditor editor(copy);
    std::map<size_t, Primitive> primitives;
    std::vector<Triangle> renumbered(mesh.triangles.size());
    const auto areaOf = [&](uint32_t face) { return mesh.areaOf(mesh.triangles[face]); };
    for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        std::vector<uint32_t> fan = {editor.fanOf(vertex).front()};
        while (fan.size() < editor.fanOf(vertex).size())
            fan.push_back(*editor.faceWith(editor.nextAfter(vertex, fan.back()), vertex));
        const auto isSharp = [&](uint32_t a, uint32_t b) {
            return glm::dot(unitOf(areaOf(a)), unitOf(areaOf(b))) < leastSmooth;
        };
        if (const auto edge = std::ranges::adjacent_find(fan, isSharp); edge != fan.end())
            std::ranges::rotate(fan, edge + 1);
        for (auto first = fan.begin(); first != fan.end();) {
            const auto end = std::min(std::adjacent_find(first, fan.end(), isSharp), fan.end() - 1) + 1;
            Vec3 sum(0);
            for (const uint32_t face : std::span(first, end)) sum += areaOf(face);
            std::map<size_t, uint32_t> numbers;
            for (const uint32_t face : std::span(std::exchange(first, end), end)) {
                const size_t material = materialOf(mesh, mesh.triangles[face]);
                Primitive& primitive = primitives[material];
                if (numbers.try_emplace(material, primitive.positions.size()).second) {
                    primitive.positions.push_back(mesh.positions[vertex]);
                    primitive.normals.emplace_back(sum == Vec3(0) ? Vec3(0, 1, 0) : unitOf(sum));
                    primitive.colors.emplace_back(mesh.colors[vertex]);
                }
                renumbered[face][std::ranges::find(mesh.triangles[face], vertex) - mesh.triangles[face].begin()] =
                    numbers[material];
            }
        }
    }
    for (size_t face = 0; face < renumbered.size(); ++face)
        primitives[materialOf(mesh, mesh.triangles[face])].triangles.push_back(renumbered[face]);
    return primitives;
}

// Returns its number. Colours are on the vertices, but glTF does not tint a glow with those.
int addMaterial(tinygltf::Model& model, const MeshMaterial& own, const Primitive& primitive) {
    tinygltf::Material material;
    material.pbrMetallicRoughness.roughnessFactor = glm::clamp(own.roughness, 0.0F, 1.0F);
    material.pbrMetallicRoughness.metallicFactor = glm::clamp(own.metalness, 0.0F, 1.0F);
    Vec3 glow(0);
    for (const glm::vec3& color : primitive.colors)
        glow += color * own.emission / static_cast<float>(primitive.colors.size());
    glow /= std::max(largest(glow), 1.0);
    material.emissiveFactor = {glow.x, glow.y, glow.z};
    if (own.transmission > 0) {
        model.extensionsUsed = {"KHR_materials_transmission"};
        material.extensions[model.extensionsUsed[0]] =
            tinygltf::Value(tinygltf::Value::Object{{"transmissionFactor", tinygltf::Value(double{own.transmission})}});
    }
    auto known = std::ranges::find(model.materials, material);
    if (known == model.materials.end()) known = model.materials.insert(known, material);
    return static_cast<int>(known - model.materials.begin());
}

void addNode(tinygltf::Model& model, const Mesh& mesh) {
    tinygltf::Node& node = model.nodes.emplace_back();
    node.mesh = static_cast<int>(model.meshes.size());
    node.name = model.meshes.emplace_back().name = mesh.name;
    model.scenes[0].nodes.push_back(node.mesh);
    for (const auto& [material, own] : primitivesOf(mesh)) {
        tinygltf::Primitive& primitive = model.meshes.back().primitives.emplace_back();
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.material = addMaterial(model, mesh.materials.at(material), own);
        primitive.attributes["POSITION"] = addAccessor(model, own.positions);
        Box box;
        for (const glm::vec3& position : own.positions) box.include(Vec3(position));
        model.accessors.back().minValues = {box.low.x, box.low.y, box.low.z};
        model.accessors.back().maxValues = {box.high.x, box.high.y, box.high.z};
        primitive.attributes["NORMAL"] = addAccessor(model, own.normals);
        primitive.attributes["COLOR_0"] = addAccessor(model, own.colors);
        primitive.indices = addAccessor(model, own.triangles);
    }
}

}  // namespace

void writeGlb(std::span<const Mesh> meshes, OutputFile& file) {
    tinygltf::Model model;
    model.asset.generator = "Kiln";
    model.buffers.emplace_back();
    model.scenes.emplace_back();
    model.defaultScene = 0;
    for (const Mesh& mesh : meshes) addNode(model, mesh);
    for (size_t index = 0; index < model.materials.size(); ++index)
        model.materials[index].name = fmt::format("material {}", index + 1);
    std::ostringstream stream;
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true))
        fail("cannot encode the mesh as GLB");
    file.write(stream.view());
}

}  // namespace kiln::scene
