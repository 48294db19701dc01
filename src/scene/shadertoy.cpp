#include "scene/shadertoy.h"

#include <bit>

#include "core/text.h"
#include "scene/embedded.h"
#include "scene/view.h"

namespace kiln::scene {
namespace {

std::string distanceExpression(const Record& record) {
    constexpr std::array forms = {"box", "ring", "cone", "pyramid", "extrude", "revolve"};
    const auto& [x, y, z] = record.localFromWorld;
    const bool isOnlyMoved =
        glm::vec3(x) == glm::vec3(1, 0, 0) && glm::vec3(y) == glm::vec3(0, 1, 0) && glm::vec3(z) == glm::vec3(0, 0, 1);
    const std::string point =
        isOnlyMoved ? "p + " + glslVector(glm::vec3(x.w, y.w, z.w))
                    : fmt::format("vec4(p, 1.0) * mat3x4({}, {}, {})", glslVector(x), glslVector(y), glslVector(z));
    const std::string start = record.form < forms.size()
                                  ? fmt::format("{}Distance(", forms[record.form])
                                  : fmt::format("codeDistance({}u, ", record.form - forms.size());
    const std::string scaling = record.distanceScale == 1 ? "" : " * " + glslNumber(record.distanceScale);
    return fmt::format("{}{}, {}){}", start, point, glslVector(record.sizes), scaling);
}

// The scene's steps as straight code, with a variable for each depth of group.
std::string foldFunction(const FlatScene& flat, bool withFinish) {
    constexpr std::array ops = {"opAdd", "opSubtract", "opIntersect"};
    const char* type = withFinish ? "Surface" : "float";
    const auto leaf = [&](const std::string& distance, const Finish& finish) {
        return withFinish ? fmt::format("Surface({}, {}, {}, 0u)", distance, glslVector(finish.color),
                                        glslNumber(finish.metalness))
                          : distance;
    };
    std::string body;
    int depth = -1;
    int declared = 0;
    for (const uint32_t code : flat.steps) {
        const Record& record = flat.records[code >> step::recordShift];
        const bool closes = (code & step::closes) != 0;
        const bool isFirst = (code & step::first) != 0;
        std::string operand = closes ? fmt::format("d{}", depth)
                                     : leaf(distanceExpression(record), flat.finishes[code >> step::recordShift]);
        if (record.shell > 0) operand = fmt::format("hollow({}, {})", operand, glslNumber(record.shell));
        depth += static_cast<int>(isFirst) - static_cast<int>(closes);
        if (!isFirst) {
            const char* finish = (code & step::keepsFinish) != 0 ? ", true" : ", false";
            operand = fmt::format("join(d{}, {}, {}, {}{})", depth, operand, ops[code & step::opMask],
                                  glslNumber(record.blend), withFinish ? finish : "");
        }
        body += fmt::format("    {}d{} = {};\n", depth == declared ? fmt::format("{} ", type) : "", depth, operand);
        declared = std::max(declared, depth + 1);
    }
    return fmt::format("{} {}(vec3 p) {{\n{}    return {};\n}}\n", type, withFinish ? "surfaceAt" : "map", body,
                       flat.steps.empty() ? leaf("1e20", {}) : "d0");
}

std::string polygonFunction(const FlatScene& flat) {
    std::vector<std::string> points;
    points.reserve(flat.points.size() + 1);
    for (const glm::vec2& point : flat.points) points.push_back(glslVector(point));
    if (points.empty()) points.push_back(glslVector(glm::vec2(0)));
    return fmt::format(
        "const vec2 points[{0}] = vec2[{0}]({1});\nvec2 polygonPoint(int index) {{ return points[index]; }}\n",
        points.size(), join(points, ", "));
}

std::string constantsFor(const Scene& scene, double turntableSeconds) {
    const Extent extent = extentOf(*scene.flat);
    const Look look = lookOf(*scene.document, *scene.flat, cameraOf(*scene.document, *scene.flat, 1));
    std::vector<std::string> members;
    for (const glm::vec4& member : std::bit_cast<std::array<glm::vec4, sizeof look / sizeof(glm::vec4)>>(look))
        members.push_back(glslVector(member));
    return fmt::format(
        "const Extent extent = Extent({}, {}, {}, {});\nconst Look look = Look(\n    {});\n"
        "const float turnsPerSecond = {};\n",
        glslVector(extent.low), glslNumber(extent.reach), glslVector(extent.high), glslNumber(extent.tightness),
        join(members, ",\n    "), glslNumber(turntableSeconds > 0 ? 1 / turntableSeconds : 0));
}

}  // namespace

std::string shadertoyOf(const Scene& scene, double turntableSeconds) {
    using namespace embedded;
    using std::string;
    const FlatScene& flat = *scene.flat;
    if (flat.shapeCount > maxShadertoyShapes) {
        fail("the scene has {} shapes, counting copies, and a shader made from it can hold {}", flat.shapeCount,
             maxShadertoyShapes);
    }
    return join({"// A distance-field scene, translated by Kiln.\n", string(extent_glsl), string(look_glsl),
                 constantsFor(scene, turntableSeconds), polygonFunction(flat), string(shapes_glsl),
                 flat.code.empty() ? "" : scene.code->glsl.text(), foldFunction(flat, false), foldFunction(flat, true),
                 string(trace_glsl), string(shading_glsl), string(orbit_glsl)},
                "\n");
}

}  // namespace kiln::scene
