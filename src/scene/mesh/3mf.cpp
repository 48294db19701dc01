#include <Model/COM/NMR_DLLInterfaces.h>

#include "core/diagnostic.h"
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

}  // namespace

void write3mf(const Mesh& mesh, Unit unit, OutputFile& file) {
    constexpr std::array units = {MODELUNIT_MILLIMETER, MODELUNIT_MILLIMETER, MODELUNIT_CENTIMETER, MODELUNIT_METER,
                                  MODELUNIT_INCH};
    Handle model;
    check3mf(lib3mf_createmodel(&model.pointer));
    check3mf(lib3mf_model_setunit(model.pointer, units[static_cast<size_t>(unit)]));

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
    paint(mesh, object);
    Handle item;
    check3mf(lib3mf_model_addbuilditem(model.pointer, object.pointer, nullptr, &item.pointer));

    Handle writer;
    ULONG64 size = 0;
    check3mf(lib3mf_model_querywriter(model.pointer, "3mf", &writer.pointer));
    check3mf(lib3mf_writer_getstreamsize(writer.pointer, &size));
    std::vector<BYTE> bytes(size);
    check3mf(lib3mf_writer_writetobuffer(writer.pointer, bytes.data(), size));
    file.write(std::as_bytes(std::span(bytes)));
}

}  // namespace kiln::scene
