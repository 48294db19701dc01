#include "scene/shapes/read_mesh.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <span>

#include "core/shared_library.h"
#include "core/source_file.h"
#include "scene/mesh/formats.h"

namespace kiln::scene {
namespace {

constexpr size_t maxMeshBytes = size_t{256} << 20;

const SharedLibrary& assimpLibrary() {
    static const SharedLibrary library("libassimp.so.5", "reading a mesh needs the package libassimp5");
    return library;
}

// The only file that Assimp can open. Otherwise it would follow an OBJ's materials and a GLB's buffers anywhere.
struct OnlyFile {
    std::string name;
    std::string bytes;
};

struct OpenFile : aiFile {
    std::string_view bytes;
    size_t at = 0;
};

OpenFile& opened(aiFile* file) {
    return *static_cast<OpenFile*>(file);
}

aiFile* openOnlyFile(aiFileIO* system, const char* name, const char*) {
    const OnlyFile& only = *reinterpret_cast<const OnlyFile*>(system->UserData);
    if (only.name != name) return nullptr;
    auto file = std::make_unique<OpenFile>();
    file->bytes = only.bytes;
    file->ReadProc = [](aiFile* self, char* target, size_t size, size_t count) {
        OpenFile& open = opened(self);
        count = std::min(count, (open.bytes.size() - open.at) / std::max<size_t>(size, 1));
        open.at += open.bytes.copy(target, size * count, open.at);
        return count;
    };
    file->TellProc = [](aiFile* self) { return opened(self).at; };
    file->FileSizeProc = [](aiFile* self) { return opened(self).bytes.size(); };
    file->SeekProc = [](aiFile* self, size_t offset, aiOrigin origin) {
        OpenFile& open = opened(self);
        offset += origin == aiOrigin_CUR ? open.at : origin == aiOrigin_END ? open.bytes.size() : 0;
        if (offset > open.bytes.size()) return aiReturn_FAILURE;
        open.at = offset;
        return aiReturn_SUCCESS;
    };
    return file.release();
}

std::shared_ptr<const aiScene> importWithAssimp(const std::filesystem::path& path) {
    OnlyFile only = {"mesh" + extensionOf(path), readFile(path, maxMeshBytes)};
    if (only.bytes.starts_with("\xEF\xBB\xBF")) only.bytes.erase(0, 3);
    aiFileIO system = {openOnlyFile, [](aiFileIO*, aiFile* file) { delete &opened(file); },
                       reinterpret_cast<aiUserData>(&only)};
    // Assimp keeps its last error in a global.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const aiScene* scene = KILN_FUNCTION_OF(assimpLibrary(), aiImportFileEx)(
        only.name.c_str(), aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices,
        &system);
    if (!scene)
        fail("'{}' is damaged or is not a mesh ({})", path.filename().string(),
             KILN_FUNCTION_OF(assimpLibrary(), aiGetErrorString)());
    return {scene, KILN_FUNCTION_OF(assimpLibrary(), aiReleaseImport)};
}

Mesh mergedMeshOf(const aiScene& scene) {
    Mesh merged;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        const auto first = static_cast<uint32_t>(merged.positions.size());
        for (const aiVector3D& vertex : std::span(mesh->mVertices, mesh->mNumVertices))
            merged.positions.emplace_back(vertex.x, vertex.y, vertex.z);
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            if (face.mNumIndices == 3)
                merged.triangles.push_back(
                    {first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
        }
    }
    return merged;
}

}  // namespace

bool isMeshPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return !extension.empty() && std::ranges::count(namesOf(MeshFormat()), extension.substr(1)) > 0;
}

std::vector<Corners> readTriangles(const std::filesystem::path& path) {
    const std::string name = path.filename();
    if (!isMeshPath(path)) fail("'{}' is not an STL, OBJ, GLB or 3MF file", name);
    const Mesh mesh = extensionOf(path) == ".3mf" ? read3mf(path, maxMeshBytes) : mergedMeshOf(*importWithAssimp(path));
    if (mesh.triangles.size() > maxImportedTriangles)
        fail("'{}' has more than the limit of {} triangles", name, maxImportedTriangles);
    if (!std::ranges::all_of(mesh.positions,
                             [](const glm::vec3& position) { return glm::length(position) <= maxLength; }))
        fail("'{}' has a vertex that is not a number, or is beyond {}", name, maxLength);
    std::vector<Corners> triangles;
    triangles.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles)
        triangles.push_back({mesh.positions.at(a), mesh.positions.at(b), mesh.positions.at(c)});
    if (triangles.empty()) fail("'{}' has no triangles", name);
    return triangles;
}

}  // namespace kiln::scene
