#include "scene/shadertoy.h"

#include <bit>

#include "core/text.h"
#include "scene/embedded.h"
#include "scene/view.h"

namespace kiln::scene {
namespace {

// Up to the point.
std::string callOfForm(uint32_t form) {
    constexpr std::array forms = {"box", "ring", "cone", "pyramid", "extrude", "revolve"};
    return form < forms.size() ? fmt::format("{}Distance(", forms[form])
                               : fmt::format("codeDistance({}u, ", form - static_cast<uint32_t>(Form::Code));
}

std::string distanceExpression(const Record& record) {
    const auto& [x, y, z] = record.localFromWorld;
    const bool isOnlyMoved =
        glm::vec3(x) == glm::vec3(1, 0, 0) && glm::vec3(y) == glm::vec3(0, 1, 0) && glm::vec3(z) == glm::vec3(0, 0, 1);
    const std::string point =
        isOnlyMoved ? "p + " + glslVector(glm::vec3(x.w, y.w, z.w))
                    : fmt::format("vec4(p, 1.0) * mat3x4({}, {}, {})", glslVector(x), glslVector(y), glslVector(z));
    const std::string scaling = record.distanceScale == 1 ? "" : " * " + glslNumber(record.distanceScale);
    return fmt::format("{}{}, {}){}", callOfForm(record.form), point, glslVector(record.sizes), scaling);
}

// The scene's steps as straight code, with a variable for each depth of group.
std::string foldFunction(PoseCode& pose, bool withFinish) {
    constexpr std::array ops = {"opAdd", "opSubtract", "opIntersect", "opPaint"};
    const FlatScene& flat = pose.flat();
    const char* type = withFinish ? "Surface" : "float";
    std::string body;
    int depth = -1;
    int declared = 0;
    for (const uint32_t code : flat.steps) {
        const uint32_t number = code >> step::recordShift;
        const Record& record = flat.records[number];
        const bool closes = (code & step::closes) != 0;
        const bool isFirst = (code & step::first) != 0;
        const bool isPosed = pose.isPosed(number);
        const auto member = [&](const char* name, float value) {
            return isPosed ? fmt::format("{}posed{}.{}", value < 0 ? "-" : "", number, name) : glslNumber(value);
        };
        std::string operand =
            isPosed ? fmt::format(
                          "{0}vec4(p, 1.0) * posed{1}.localFromWorld, posed{1}.sizes) * posed{1}.distanceScale "
                          "+ posed{1}.absence",
                          callOfForm(record.form), number)
                    : distanceExpression(record);
        if (closes) operand = fmt::format("d{}", depth);
        if (!closes && withFinish) operand = fmt::format("Surface({}, {}, 0u)", operand, pose.finishOf(number));
        if (record.shell > 0) operand = fmt::format("hollow({}, {})", operand, member("shell", record.shell));
        depth += static_cast<int>(isFirst) - static_cast<int>(closes);
        if (!isFirst) {
            const char* finish = (code & step::keepsFinish) != 0 ? ", true" : ", false";
            operand = fmt::format("join(d{}, {}, {}, {}{})", depth, operand, ops[code & step::opMask],
                                  member("blend", record.blend), withFinish ? finish : "");
        }
        body += fmt::format("    {}d{} = {};\n", depth == declared ? fmt::format("{} ", type) : "", depth, operand);
        declared = std::max(declared, depth + 1);
    }
    return fmt::format("{} {}(vec3 p) {{\n{}    return {};\n}}\n", type, withFinish ? "surfaceAt" : "map", body,
                       !flat.steps.empty() ? "d0"
                       : withFinish        ? "plainSurface(vec4(0.0), 0u)"
                                           : "1e20");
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

// They are variables if pose() may change them.
std::string constantsFor(const Scene& scene, const PoseCode& pose, double turntableSeconds) {
    const Extent extent = extentOf(pose.flat());
    const Look look = lookOf(scene, cameraOf(scene, 1));
    std::vector<std::string> members;
    for (const glm::vec4& member : std::bit_cast<std::array<glm::vec4, sizeof look / sizeof(glm::vec4)>>(look))
        members.push_back(glslVector(glm::vec3(member)) + ", " + glslNumber(member.w));
    return fmt::format(
        "{0}Extent extent = Extent({1}, {2}, {3}, {4}, {5});\n{0}Look look = Look(\n    {6});\n"
        "const float turnsPerSecond = {7};\n",
        pose.uniforms().empty() ? "const " : "", glslVector(extent.low), glslNumber(extent.reach),
        glslVector(extent.high), glslNumber(extent.tightness), glslNumber(extent.rounding), join(members, ",\n    "),
        glslNumber(turntableSeconds > 0 ? 1 / turntableSeconds : 0));
}

}  // namespace

SceneShader shadertoyOf(const Scene& scene, double turntableSeconds) {
    using namespace embedded;
    using std::string;
    PoseCode pose(scene);
    const FlatScene& flat = pose.flat();
    string code;
    if (!flat.code.empty())
        code = flat.code == scene.flat->code ? scene.code->glsl.text()
                                             : loadShapeCode(flat.code, *scene.options).glsl.text();
    const string surfaces = foldFunction(pose, true);
    const string posing = pose.definitions();
    return {join({"// A distance-field scene, translated by Kiln.\n", string(extent_glsl), string(look_glsl),
                  constantsFor(scene, pose, turntableSeconds), posing, polygonFunction(flat), string(shapes_glsl), code,
                  foldFunction(pose, false), surfaces, string(trace_glsl), string(tone_glsl), string(shading_glsl),
                  string(orbit_glsl)},
                 "\n"),
            pose.uniforms(), pose.frozenKeys()};
}

}  // namespace kiln::scene
