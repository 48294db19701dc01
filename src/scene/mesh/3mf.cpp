#include <Model/COM/NMR_DLLInterfaces.h>

#include <algorithm>
#include <span>

#include "core/diagnostic.h"
#include "core/source_file.h"
#include "scene/mesh/formats.h"

namespace kiln::scene {
namespace {

using namespace NMR;

struct Handle {
    PLib3MFBase* pointer = nullptr;

    Handle() = default;
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (pointer) lib3mf_release(pointer);
    }
};

void check3mf(LIB3MFRESULT result) {
    if (result != 0) fail("cannot encode the mesh as 3MF: lib3mf gave error {:#x}", static_cast<uint32_t>(result));
}

MODELMESHCOLOR_SRGB color3mf(const glm::vec3& linear) {
    const glm::vec3 codes = srgbOf(linear) * 255.0F + 0.5F;
    return {static_cast<BYTE>(codes.x), static_cast<BYTE>(codes.y), static_cast<BYTE>(codes.z), 255};
}

void paint(const Mesh& mesh, const Handle& object) {
    Handle fallback;
    MODELMESHCOLOR_SRGB first = color3mf(mesh.colors[0]);
    check3mf(lib3mf_object_createdefaultpropertyhandler(object.pointer, &fallback.pointer));
    check3mf(lib3mf_defaultpropertyhandler_setcolor(fallback.pointer, &first));
    Handle properties;
    check3mf(lib3mf_meshobject_createpropertyhandler(object.pointer, &properties.pointer));
    DWORD number = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        MODELMESH_TRIANGLECOLOR_SRGB colors = {
            {color3mf(mesh.colors[a]), color3mf(mesh.colors[b]), color3mf(mesh.colors[c])}};
        check3mf(lib3mf_propertyhandler_setgradientcolor(properties.pointer, number++, &colors));
    }
}

void addObject(const Handle& model, const Mesh& mesh) {
    std::vector<MODELMESHVERTEX> vertices;
    vertices.reserve(mesh.positions.size());
    for (const glm::vec3& p : mesh.positions) vertices.push_back({{p.x, p.y, p.z}});
    std::vector<MODELMESHTRIANGLE> triangles;
    triangles.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({{a, b, c}});
    Handle object;
    check3mf(lib3mf_model_addmeshobject(model.pointer, &object.pointer));
    check3mf(lib3mf_meshobject_setgeometry(object.pointer, vertices.data(), vertices.size(), triangles.data(),
                                           triangles.size()));
    // XML cannot hold control characters.
    std::string name = mesh.name;
    std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' '; }, ' ');
    if (!name.empty()) check3mf(lib3mf_object_setnameutf8(object.pointer, name.c_str()));
    paint(mesh, object);
    Handle item;
    check3mf(lib3mf_model_addbuilditem(model.pointer, object.pointer, nullptr, &item.pointer));
}

}  // namespace

Mesh read3mf(const std::filesystem::path& path, size_t maxBytes) {
    const auto check = [&](LIB3MFRESULT result) {
        if (result != 0)
            fail("'{}' is damaged or is not a mesh (lib3mf gave error {:#x})", path.filename().string(),
                 static_cast<uint32_t>(result));
    };
    std::string bytes = readFile(path, maxBytes);
    Handle model;
    Handle reader;
    Handle merged;
    Handle objects;
    check(lib3mf_createmodel(&model.pointer));
    check(lib3mf_model_queryreader(model.pointer, "3mf", &reader.pointer));
    check(lib3mf_reader_readfrombuffer(reader.pointer, reinterpret_cast<BYTE*>(bytes.data()), bytes.size()));
    check(lib3mf_model_mergetomodel(model.pointer, &merged.pointer));
    check(lib3mf_model_getmeshobjects(merged.pointer, &objects.pointer));
    BOOL hasObject = 0;
    check(lib3mf_resourceiterator_movenext(objects.pointer, &hasObject));
    if (hasObject == 0) return {};

    Handle object;
    DWORD vertexCount = 0;
    DWORD triangleCount = 0;
    check(lib3mf_resourceiterator_getcurrent(objects.pointer, &object.pointer));
    check(lib3mf_meshobject_getvertexcount(object.pointer, &vertexCount));
    check(lib3mf_meshobject_gettrianglecount(object.pointer, &triangleCount));
    std::vector<MODELMESHVERTEX> vertices(vertexCount);
    std::vector<MODELMESHTRIANGLE> triangles(triangleCount);
    check(lib3mf_meshobject_getvertices(object.pointer, vertices.data(), vertexCount, nullptr));
    check(lib3mf_meshobject_gettriangleindices(object.pointer, triangles.data(), triangleCount, nullptr));
    Mesh mesh;
    for (const auto& [p] : vertices) mesh.positions.emplace_back(p[0], p[1], p[2]);
    for (const auto& [corners] : triangles) mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return mesh;
}

void write3mf(std::span<const Mesh> meshes, Unit unit, OutputFile& file) {
    constexpr std::array units = {MODELUNIT_MILLIMETER, MODELUNIT_MILLIMETER, MODELUNIT_CENTIMETER, MODELUNIT_METER,
                                  MODELUNIT_INCH};
    Handle model;
    check3mf(lib3mf_createmodel(&model.pointer));
    check3mf(lib3mf_model_setunit(model.pointer, units[static_cast<size_t>(unit)]));
    for (const Mesh& mesh : meshes) addObject(model, mesh);

    Handle writer;
    ULONG64 size = 0;
    check3mf(lib3mf_model_querywriter(model.pointer, "3mf", &writer.pointer));
    check3mf(lib3mf_writer_getstreamsize(writer.pointer, &size));
    std::vector<BYTE> bytes(size);
    check3mf(lib3mf_writer_writetobuffer(writer.pointer, bytes.data(), size));
    file.write(std::as_bytes(std::span(bytes)));
}

}  // namespace kiln::scene
