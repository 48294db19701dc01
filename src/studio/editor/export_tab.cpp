#include "studio/editor/export_tab.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/output_file.h"
#include "publish/portable_program.h"
#include "publish/translate/translate.h"
#include "publish/web/single_page.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/scene_file.h"
#include "scene/shadertoy.h"
#include "studio/editor/forms.h"
#include "studio/window.h"

namespace kiln::editor {
namespace {

namespace fs = std::filesystem;

// Simplifying moves the surface by at most this share of a cell, which is less than meshing already has.
constexpr double simplifyingShare = 0.05;

constexpr Size pageStillSize = {1280, 720};

// A scene's shader is named after the scene, and so is often the code of one of its shapes, hidden or not.
void checkIsNoSource(const fs::path& output, const Artwork& artwork, const fs::path& sceneFolder) {
    std::vector<fs::path> sources = filesOf(artwork);
    forEachNode(*artwork.scene()->document, [&](const Placed& placed) {
        if (placed.node->shape == Shape::Code) sources.push_back(sceneFolder / placed.node->file);
        return true;
    });
    for (const fs::path& source : sources) {
        if (std::error_code isAbsent; equivalent(source, output, isAbsent))
            fail("'{}' is the code of a shape; export under another name", output.filename().string());
    }
}

std::string shaderFor(const fs::path& output, const Artwork& artwork, const DeviceChoice& device,
                      const Supervisor& supervisor) {
    const std::string ending = extensionOf(output);
    if (ending == ".glsl") return shaderOfScene(artwork);
    if (ending == ".metal") return translateToMetal(artwork, supervisor.report);
    if (ending == ".html") return translateToHtml(artwork, *openDevice(device), pageStillSize, supervisor);
    fail("cannot tell what to make of '{}': end it in .glsl, .metal or .html", output.string());
}

}  // namespace

ExportTab::ExportTab(const Session& session, DeviceChoice device)
    : session_(session), device_(std::move(device)), gauge_(device_, Window::wake) {}

void ExportTab::nameAfter(const fs::path& scene) {
    if (std::exchange(scene_, scene) == scene) return;
    pictureForm_.nameAfter(scene);
    for (std::string* name : {&meshName_, &shaderName_}) *name = scene.stem().string() + extensionOf(*name);
}

void ExportTab::choose(ExportKind kind) {
    page_ = kind == ExportKind::Mesh ? Page::Mesh : kind == ExportKind::Shader ? Page::Shader : Page::Picture;
    if (page_ == Page::Picture) pictureForm_.setVideo(kind == ExportKind::Turntable);
}

void ExportTab::draw() {
    fields::choice("", page_, {"Picture", "Mesh", "Shader"});
    if (page_ == Page::Mesh) return drawMesh();
    if (page_ == Page::Shader) return drawShader();
    const Document& document = session_.document();
    const bool isFilm = isAnimated(document);
    if (const std::optional<double> length = lengthOf(document);
        std::exchange(sceneLength_, length) != length && length)
        videoSeconds_ = *length;
    pictureForm_.usualSamples = document.renderer == Method::Path ? samplesForPaths : 1;
    if (pictureForm_.draw(videoSeconds_, exporter_)) exportPicture(isFilm);
    ui::note(
        fmt::format("It is seen as in the view, by the {}. A video {}.",
                    document.renderer == Method::Path ? "path tracer" : "quick renderer; the Light tab has the other",
                    isFilm ? "plays the animation" : "is one turn of a turntable"));
}

bool ExportTab::drawOutput(std::string& name, const std::vector<std::string>& formats,
                           const std::vector<std::string>& endings) {
    fields::row("Format");
    const auto format = fields::buttons(formats, [&](int index) { return endings[index] == extensionOf(name); });
    if (format) name = fs::path(name).replace_extension(endings[*format]);
    fields::row("File", "Beside the scene, unless it is a whole path");
    const bool isEntered = ImGui::InputText("##file", &name, ImGuiInputTextFlags_EnterReturnsTrue);
    std::error_code ignored;
    const bool isTaken = exists(scene_.parent_path() / name, ignored);
    const bool isPressed =
        !exporter_.isBusy() &&
        (ImGui::Button(isTaken ? "Replace###export" : "Export###export", {-FLT_MIN, 0}) || (isEntered && !isTaken));
    exporter_.draw();
    return isPressed;
}

// The length that was typed goes to the export as it is, so that it holds however rough or late the measure.
void ExportTab::drawMeshSize() {
    const std::optional<Vec3> measured = gauge_.sizeOf(session_.scene());
    Vec3 printed = measured.value_or(Vec3(0)) * millimetresIn(session_.document().unit);
    if (const auto& length = mesh_.length) {
        if (measured) printed *= length->millimetres / printed[length->axis];
        printed[length->axis] = length->millimetres;
    }
    const Vec3 before = printed;
    fields::vector("Size, mm", printed, {0.2, positive, "%.1f"}, "Changing one scales the whole mesh");
    for (int axis = 0; axis < 3; ++axis) {
        if (printed[axis] != before[axis]) mesh_.length = {axis, printed[axis]};
    }
}

void ExportTab::drawMesh() {
    drawMeshSize();
    fields::count("Resolution", mesh_.resolution, minResolution, maxResolution, "Cells along the longest side");
    fields::flag("Simplify", simplifies_, "Removes the triangles that do not change the shape");
    if (!drawOutput(meshName_, {"STL", "3MF", "GLB", "OBJ"}, {".stl", ".3mf", ".glb", ".obj"})) return;

    MeshOptions options = mesh_;
    options.output = scene_.parent_path() / meshName_;
    options.tolerance = simplifies_ ? simplifyingShare * cellSize(*session_.scene().flat, options.resolution) : 0;
    options.isZUp = extensionOf(meshName_) == ".stl" || extensionOf(meshName_) == ".3mf";
    if (session_.document().unit == Unit::None) options.unit = Unit::Millimetre;
    start(options.output, 0,
          [options, device = device_, shown = session_.scene().document](const Artwork& artwork,
                                                                         const Supervisor& supervisor) {
              const MeshSummary summary = exportMesh(*openDevice(device), revised(*artwork.scene(), *shown), options,
                                                     supervisor.report, supervisor.stop);
              supervisor.report({Severity::Note, describe(summary)});
          });
}

void ExportTab::drawShader() {
    if (drawOutput(shaderName_, {"GLSL", "Metal", "Page"}, {".glsl", ".metal", ".html"})) {
        const fs::path folder = scene_.parent_path();
        const fs::path output = folder / shaderName_;
        start(output, 0, [folder, output, device = device_](const Artwork& artwork, const Supervisor& supervisor) {
            checkIsNoSource(output, artwork, folder);
            writeFile(output, shaderFor(output, artwork, device, supervisor));
        });
    }
    ui::note(
        fmt::format("The GLSL is for Shadertoy. Each is one file, and holds up to {} shapes.", maxShadertoyShapes));
}

void ExportTab::exportPicture(bool isFilm) {
    const ExportOptions options = pictureForm_.options(session_.time(), videoSeconds_);
    start(options.output, pictureForm_.isVideo() && !isFilm ? videoSeconds_ : 0,
          [options, device = device_](const Artwork& artwork, const Supervisor& supervisor) {
              const ExportPlan plan = planExport(options, artwork.program(), supervisor.report);
              runWithFallback(device, supervisor.report, [&](const DeviceChoice& choice) {
                  runExport(*openDevice(choice), artwork, plan, supervisor);
              });
          });
}

void ExportTab::start(const fs::path& output, double turntableSeconds,
                      const std::function<void(const Artwork&, const Supervisor&)>& work) {
    ArtworkOptions options = {.load = session_.codeOptions().load, .scene = {.turntableSeconds = turntableSeconds}};
    if (!session_.files().empty())
        options.load.includeFolders.insert(options.load.includeFolders.begin(), scene_.parent_path());
    Document document = withCameraOfView(session_);
    if (!session_.looksThroughCamera())
        std::erase_if(document.camera->formulas,
                      [](const Formula& each) { return each.key == "position" || each.key == "target"; });
    exporter_.start(output, [work, options, name = scene_.filename(), document](const Supervisor& supervisor) {
        const ScratchFolder scratch;
        writeFile(scratch.path() / name, formatScene(document));
        work(Artwork(scratch.path() / name, options, ignoreDiagnostic), supervisor);
    });
}

}  // namespace kiln::editor
