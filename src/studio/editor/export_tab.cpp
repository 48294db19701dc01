#include "studio/editor/export_tab.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/output_file.h"
#include "core/round_number.h"
#include "publish/portable_program.h"
#include "publish/translate/translate.h"
#include "publish/web/single_page.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/scene_file.h"
#include "scene/shadertoy.h"
#include "studio/control_places.h"
#include "studio/editor/forms.h"
#include "studio/window.h"

namespace kiln::editor {
namespace {

namespace fs = std::filesystem;

constexpr Size pageStillSize = {1280, 720};

// A round number near a thousandth of the scene's size.
double usualTolerance(const FlatScene& flat) {
    const double wanted = flat.bounds.isEmpty() ? 0.01 : std::max(cellSize(flat, 1500), minLength);
    const double power = lastDigitStep(wanted);
    return power * (wanted < 2 * power ? 1 : wanted < 5 * power ? 2 : 5);
}

std::vector<std::string> partNamesOf(const Document& document) {
    std::vector<std::string> names;
    forEachNode(document, [&](const Placed& placed) {
        if (placed.node->part && !placed.node->hidden) names.push_back(labelOf(*placed.node));
        return !placed.node->hidden;
    });
    return names;
}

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
    fail("cannot tell the format of '{}': end it in .glsl, .metal or .html", output.string());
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

std::optional<Document> ExportTab::draw() {
    fields::choice("", page_, {"Picture", "Mesh", "Shader"});
    if (page_ == Page::Mesh) return drawMesh();
    if (page_ == Page::Shader) drawShader();
    if (page_ == Page::Picture) drawPicture();
    return std::nullopt;
}

void ExportTab::drawPicture() {
    const Document& document = session_.document();
    const bool isFilm = isAnimated(document);
    if (const std::optional<double> length = lengthOf(document);
        std::exchange(sceneLength_, length) != length && length)
        videoSeconds_ = *length;
    pictureForm_.usualSamples = document.renderer == Method::Path ? samplesForPaths : 1;
    if (pictureForm_.draw(videoSeconds_, exporter_)) exportPicture(isFilm);
    ui::note(fmt::format("The {} draws it from the view's camera. A video {}.",
                         document.renderer == Method::Path ? "path tracer" : "quick renderer",
                         isFilm ? "plays the animation" : "orbits the scene once"));
}

bool ExportTab::drawOutput(std::string& name, const std::vector<std::string>& formats,
                           const std::vector<std::string>& endings, const std::vector<std::string>& parts) {
    fields::row("Format");
    const auto format = fields::buttons(formats, [&](int index) { return endings[index] == extensionOf(name); });
    if (format) name = fs::path(name).replace_extension(endings[*format]);
    fields::row("File", "Saved beside the scene, unless you type a full path");
    const bool isEntered = ImGui::InputText("##file", &name, ImGuiInputTextFlags_EnterReturnsTrue);
    ui::nameControl("File");
    bool isTaken = false;
    // The export says what is wrong with a name.
    attempt([&] {
        for (const fs::path& file : filesFor(scene_.parent_path() / name, parts)) isTaken = isTaken || exists(file);
    });
    const bool isPressed =
        !exporter_.isBusy() &&
        (ImGui::Button(isTaken ? "Replace###export" : "Export###export", {-FLT_MIN, 0}) || (isEntered && !isTaken));
    ui::nameControl("Export file");
    exporter_.draw();
    return isPressed;
}

// The length that was typed goes to the export as it is, so that it holds however rough or late the measure.
bool ExportTab::drawMeshSize(ExportSettings& settings) {
    const std::optional<Vec3> measured = gauge_.sizeOf(session_.scene());
    Vec3 printed = measured.value_or(Vec3(0)) * millimetresIn(session_.document().unit);
    if (const auto axis = static_cast<int>(settings.sizeAxis); settings.size) {
        if (measured) printed *= *settings.size / printed[axis];
        printed[axis] = *settings.size;
    }
    const Vec3 before = printed;
    const bool isChanged = fields::vector("Size, mm", printed, {0.2, positive, "%.1f"},
                                          "Along the scene's X, Y and Z. Changing one scales the whole mesh.");
    for (int axis = 0; axis < 3; ++axis) {
        if (printed[axis] != before[axis])
            std::tie(settings.size, settings.sizeAxis) = std::pair(printed[axis], static_cast<Axis>(axis));
    }
    ImGui::BeginDisabled(!settings.size);
    const bool isReset = fields::button("Use the scene's own size");
    ImGui::EndDisabled();
    if (isReset) std::tie(settings.size, settings.sizeAxis) = std::pair(std::nullopt, Axis::Y);
    return isChanged || isReset;
}

std::optional<Document> ExportTab::drawMesh() {
    Document document = session_.document();
    ExportSettings& settings = document.exportSettings;
    bool isChanged = drawMeshSize(settings);
    double tolerance = settings.tolerance.value_or(usualTolerance(*session_.scene().flat));
    if (fields::number("Tolerance", tolerance, {tolerance / 100, positive, "%.3g"},
                       "How far the mesh may be from the surface, in the scene's unit")) {
        settings.tolerance = tolerance;
        isChanged = true;
    }
    isChanged |= fields::count("Triangles", settings.triangles, 0, static_cast<int>(triangleBudget.max),
                               "The most triangles that the mesh may have. 0 sets no limit.");
    isChanged |= fields::flag("On the bed", settings.bed, "Stands the parts side by side for printing");

    if (std::exchange(namedFormat_, settings.format) != settings.format)
        meshName_ = fs::path(meshName_).replace_extension(nameOf(settings.format));
    const std::vector<std::string> endings = {".stl", ".3mf", ".glb", ".obj"};
    if (drawOutput(meshName_, {"STL", "3MF", "GLB", "OBJ"}, endings, partNamesOf(document)))
        exportMeshes(settings, tolerance);
    if (const auto ending = std::ranges::find(endings, extensionOf(meshName_)); ending != endings.end()) {
        namedFormat_ = static_cast<MeshFormat>(ending - endings.begin());
        isChanged |= std::exchange(settings.format, namedFormat_) != namedFormat_;
    }
    return isChanged ? std::optional(std::move(document)) : std::nullopt;
}

void ExportTab::exportMeshes(const ExportSettings& settings, double tolerance) {
    MeshOptions options = {.output = scene_.parent_path() / meshName_,
                           .quality = {.triangles = static_cast<size_t>(settings.triangles)},
                           .isZUp = extensionOf(meshName_) == ".stl" || extensionOf(meshName_) == ".3mf",
                           .standsOnBed = settings.bed};
    // A budget overrides a tolerance that nobody has asked for.
    if (settings.tolerance || settings.triangles == 0) options.quality.tolerance = tolerance;
    if (settings.size) options.length = {static_cast<int>(settings.sizeAxis), *settings.size};
    if (session_.document().unit == Unit::None) options.unit = Unit::Millimetre;
    start(options.output, 0,
          [options, device = device_, shown = session_.scene().document](const Artwork& artwork,
                                                                         const Supervisor& supervisor) {
              for (MeshSummary& summary : exportMesh(*openDevice(device), revised(*artwork.scene(), *shown), options,
                                                     supervisor.report, supervisor.stop)) {
                  // In the order of the fields above.
                  if (options.isZUp) std::swap(summary.size.y, summary.size.z);
                  const std::string label =
                      summary.file == options.output ? summary.part : summary.file.filename().string();
                  supervisor.report({Severity::Note, (label.empty() ? "" : label + ": ") + describe(summary)});
              }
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
