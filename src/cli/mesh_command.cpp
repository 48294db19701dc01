#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/encoding.h"
#include "core/text.h"
#include "scene/animation/pose.h"
#include "scene/mesh/mesh_file.h"
#include "scene/scene_file.h"
#include "scene/shapes/read_mesh.h"

namespace kiln {
namespace {

// Shaders' functions are often steeper than a true distance. Allowing for it costs only a little time.
constexpr double assumedLipschitz = 4;

struct MeshRequest {
    std::filesystem::path file;
    scene::MeshOptions mesh;
    DeviceChoice device;
    scene::CodeOptions code;
    std::string entry;
    std::optional<scene::Box> bounds;
    std::optional<double> lipschitz;
    bool hasUpAxis = false;
    bool hasResolution = false;
};

scene::Box readBounds(const std::string& text) {
    constexpr std::string_view form = "X0,Y0,Z0,X1,Y1,Z1 with the lower corner first, or R for -R to R";
    const bool isCube = split(text, ',').size() == 1;
    const std::vector<double> n = readNumbers(text, isCube ? 1 : 6, form);
    const scene::Box box =
        isCube ? scene::Box{scene::Vec3(-n[0]), scene::Vec3(n[0])} : scene::Box{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    if (scene::smallest(box.size()) < scene::minLength) failUsage("takes {}", form);
    return box;
}

scene::Scene sceneToMesh(MeshRequest& request) {
    request.code.origin = request.file;
    request.code.report = printDiagnostic;
    if (scene::isScenePath(request.file)) {
        if (request.bounds || request.lipschitz || !request.entry.empty())
            failUsage("--entry, --bounds and --lipschitz apply to a shader, and '{}' is a scene",
                      request.file.string());
        const scene::Document document = scene::readScene(request.file, printDiagnostic);
        Program program{.parameters = scene::parametersOf(document)};
        for (const auto& [name, value] : std::exchange(request.code.settings, {}))
            setParameter(program, name, value, printDiagnostic);
        scene::Pose pose = posed(document, program, momentInClip(document, request.code.time));
        if (!pose.fault.empty()) failAt({request.file}, "{}", pose.fault);
        pose.document.environment.reset();
        pose.document.lights = scene::defaultLights();
        return scene::prepareScene(std::move(pose.document), request.code);
    }
    if (scene::isMeshPath(request.file) || extensionOf(request.file) == ".svg") {
        failUsage(
            R"(to import '{}', name it in a scene beside it: {{"kiln": 1, "nodes": [{{"shape": "{}", "file": "{}"}}]}})",
            request.file.string(), scene::isMeshPath(request.file) ? "mesh" : "svg", request.file.filename().string());
    }
    readSource(request.file);
    if (!request.bounds) failUsage("meshing a shader needs --bounds, such as --bounds -2,-2,-2,2,2,2");
    request.code.origin = std::filesystem::canonical(request.file);
    scene::Node node = scene::defaultNode(scene::Shape::Code);
    node.file = request.code.origin.filename();
    node.bounds = *request.bounds;
    node.lipschitz = request.lipschitz.value_or(assumedLipschitz);
    request.mesh.quality.checksSteepness = !request.lipschitz;
    if (!request.entry.empty()) node.entry = request.entry;
    return scene::prepareScene({.nodes = {std::make_shared<const scene::Node>(std::move(node))}}, request.code);
}

int makeMesh(MeshRequest request) {
    scene::checkMeshPath(request.mesh.output);
    const scene::MeshQuality& quality = request.mesh.quality;
    if (quality.tolerance && (request.hasResolution || quality.simplification > 0))
        failUsage(
            "--tolerance chooses the resolution and the simplification, so it cannot go with --resolution or "
            "--simplify");
    const std::string extension = extensionOf(request.mesh.output);
    const bool isForSlicer = extension == ".stl" || extension == ".3mf";
    if (request.mesh.standsOnBed && !request.hasUpAxis) request.mesh.isZUp = isForSlicer;
    const scene::Scene scene = sceneToMesh(request);
    runWithFallback(request.device, printDiagnostic, [&](const DeviceChoice& choice) {
        for (const scene::MeshSummary& summary :
             exportMesh(*openDevice(choice), scene, request.mesh, printDiagnostic)) {
            fmt::print("Wrote {}{}: {}\n", summary.file.string(),
                       summary.part.empty() ? "" : fmt::format(" ({})", printable(summary.part)), describe(summary));
        }
    });
    if (isForSlicer && !request.hasUpAxis && !request.mesh.isZUp)
        printDiagnostic(
            {Severity::Note, "Y is up in this mesh, so a slicer will show it on its side; --up z stands it up"});
    return 0;
}

OptionGroup meshOptions(MeshRequest& request) {
    using Text = const std::string&;
    scene::MeshOptions& mesh = request.mesh;
    return {
        "Options",
        {pathOption("FILE", "", "A scene, or a shader with a distance function", request.file, Option::Count::Required),
         pathOption("-o,--output", "OUT", "The file to write: .stl, .glb, .3mf or .obj", mesh.output,
                    Option::Count::Required),
         {"--tolerance", "DISTANCE", "How far the mesh may be from the surface, in the scene's unit",
          [&](Text text) { mesh.quality.tolerance = readPositive(text, scene::maxLength); }},
         {"--resolution", "N", fmt::format("Grid cells along the longest side (default: {})", mesh.quality.resolution),
          [&](Text text) {
              mesh.quality.resolution = readInteger(text, scene::minResolution, scene::maxResolution);
              request.hasResolution = true;
          }},
         {"--simplify", "DISTANCE", "Removes triangles as long as the surface moves less than this distance",
          [&](Text text) { mesh.quality.simplification = readPositive(text, scene::maxLength); }},
         {"--triangles", "N", "Simplifies the mesh to at most N triangles",
          [&](Text text) { mesh.quality.triangles = readInteger(text, 4, 100'000'000); }},
         {"--part", "NAME", "Exports only this part; may be repeated", [&](Text text) { mesh.parts.push_back(text); },
          Option::Count::Any},
         {"--bed", "", "Stands the parts side by side on a printer's bed, with Z up",
          [&](Text) { mesh.standsOnBed = true; }},
         {"--unit", "UNIT", "The scene's unit of length: mm, cm, m, in or none",
          [&](Text text) { mesh.unit = static_cast<scene::Unit>(readChoice(text, namesOf(scene::Unit{}))); }},
         {"--scale", "FACTOR", "Multiplies every length (default: 1)",
          [&](Text text) { mesh.scale = readNumber(text, scene::minLength, scene::maxLength); }},
         {"--up", "AXIS", "The axis that points up: y, or z as slicers expect (default: y)",
          [&](Text text) {
              mesh.isZUp = readChoice(text, {"y", "z"}) == 1;
              request.hasUpAxis = true;
          }},
         pruneOption(mesh.quality.pruning)}};
}

OptionGroup distanceFunctionOptions(MeshRequest& request) {
    using Text = const std::string&;
    LoadOptions& load = request.code.load;
    return {
        "Shader",
        {{"--entry", "FUNCTION", "The distance function (default: map)", [&](Text text) { request.entry = text; }},
         {"--bounds", "BOX", "The box to mesh: X0,Y0,Z0,X1,Y1,Z1, or R for -R to R on each axis",
          [&](Text text) { request.bounds = readBounds(text); }},
         {"--lipschitz", "L",
          fmt::format("An upper bound on the function's slope; a true distance has 1 (default: {})", assumedLipschitz),
          [&](Text text) { request.lipschitz = readNumber(text, scene::minLength, scene::maxLength); }},
         {"--time", "SECONDS", "The time in an animated scene, or the value of iTime or u_time (default: 0)",
          [&](Text text) { request.code.time = readNumber(text, -maxTime, maxTime); }},
         {"--set", "NAME=VALUE", "Sets a variable of a scene, or a uniform of a GLSL file",
          [&](Text text) { request.code.settings.push_back(readAssignment(text, "NAME=VALUE")); }, Option::Count::Any},
         {"-I,--include", "FOLDER", "Another folder to search for included files",
          [&](Text text) { load.includeFolders.emplace_back(text); }, Option::Count::Any},
         {"-D,--define", "NAME[=VALUE]", "Defines a macro", [&](Text text) { load.defines.push_back(text); },
          Option::Count::Any}}};
}

}  // namespace

Subcommand meshCommand() {
    const auto request = std::make_shared<MeshRequest>();
    return {
        "mesh",
        "Make a watertight mesh of a scene or a distance function",
        {meshOptions(*request), distanceFunctionOptions(*request), {"Device", deviceChoiceOptions(request->device)}},
        {"kiln mesh box.kiln -o box.3mf --tolerance 0.02 --bed --set wall=3",
         "kiln mesh fox.kiln -o fox.glb --triangles 5000",
         "kiln mesh gyroid.glsl --entry map --bounds -1,-1,-1,1,1,1 -o gyroid.stl --resolution 400"},
        [request] { return makeMesh(*request); },
    };
}

}  // namespace kiln
