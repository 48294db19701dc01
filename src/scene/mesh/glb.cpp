#include <tiny_gltf.h>

#include <sstream>

#include "core/diagnostic.h"
#include "scene/mesh/formats.h"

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

}  // namespace

// It has no normals, so that vertices stay shared across sharp edges. Viewers then shade each triangle flat.
void writeGlb(const Mesh& mesh, OutputFile& file) {
    tinygltf::Model model;
    model.asset.generator = "Kiln";
    model.buffers.emplace_back();
    tinygltf::PbrMetallicRoughness& finish = model.materials.emplace_back().pbrMetallicRoughness;
    finish.roughnessFactor = glm::clamp(mesh.roughness, 0.0, 1.0);
    finish.metallicFactor = glm::clamp(mesh.metalness, 0.0, 1.0);

    tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = 0;
    primitive.attributes["POSITION"] = addAccessor(model, mesh.positions);
    Box box;
    for (const glm::vec3& position : mesh.positions) box.include(Vec3(position));
    model.accessors.back().minValues = {box.low.x, box.low.y, box.low.z};
    model.accessors.back().maxValues = {box.high.x, box.high.y, box.high.z};
    primitive.attributes["COLOR_0"] = addAccessor(model, mesh.colors);
    primitive.indices = addAccessor(model, mesh.triangles);

    model.nodes.emplace_back().mesh = 0;
    model.scenes.emplace_back().nodes = {0};
    model.defaultScene = 0;
    std::ostringstream stream;
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true))
        fail("cannot encode the mesh as GLB");
    file.write(stream.view());
}

}  // namespace kiln::scene
