#pragma once

#include "scene/mesh/mesh_file.h"
#include "studio/editor/session.h"
#include "studio/editor/surface_gauge.h"
#include "studio/export_panel.h"

namespace kiln::editor {

enum class ExportKind { Picture, Turntable, Mesh, Shader };

// Makes files from the document as it is now, saved or not, on another thread.
class ExportTab {
public:
    ExportTab(const Session& session, DeviceChoice device);

    // Names the outputs after the scene's file, and beside it.
    void nameAfter(const std::filesystem::path& scene);
    void choose(ExportKind kind);
    // Returns the document, if the settings in it have been changed.
    std::optional<Document> draw();
    bool isBusy() const { return exporter_.isBusy(); }

private:
    enum class Page { Picture, Mesh, Shader };

    bool drawMeshSize(ExportSettings& settings);
    std::optional<Document> drawMesh();
    void exportMeshes(const ExportSettings& settings, double tolerance);
    void drawPicture();
    void drawShader();
    // Returns whether Export was pressed.
    bool drawOutput(std::string& name, const std::vector<std::string>& formats, const std::vector<std::string>& endings,
                    const std::vector<std::string>& parts = {});
    void exportPicture(bool isFilm);
    // Gives `work` the document, as seen in the view, as an Artwork.
    void start(const std::filesystem::path& output, double turntableSeconds,
               const std::function<void(const Artwork&, const Supervisor&)>& work);

    const Session& session_;
    DeviceChoice device_;
    std::filesystem::path scene_;
    Page page_ = Page::Mesh;
    ExportForm pictureForm_{{.samples = 4}};
    double videoSeconds_ = 6;
    std::optional<double> sceneLength_;
    SurfaceGauge gauge_;
    // That which the name was last given the ending of.
    MeshFormat namedFormat_ = MeshFormat::Stl;
    std::string meshName_ = "scene.stl";
    std::string shaderName_ = "scene.glsl";
    Exporter exporter_;
};

}  // namespace kiln::editor
