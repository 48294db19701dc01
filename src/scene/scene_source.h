#pragma once

#include "scene/animation/animation.h"
#include "scene/path/path_tracer.h"

namespace kiln::scene {

// Ways of looking into a scene, in the quick view.
struct InspectionAids {
    // The points p for which dot(p, section.xyz) > section.w are cut away. All zeros cut nothing.
    Vec4 section{0};
    // Walls and gaps thinner than this are marked.
    double thinLimit = 0;

    bool operator==(const InspectionAids&) const = default;
};

// How the editor wants its view drawn. In the quick view the ground hides nothing, and alpha is a half on what is
// selected.
struct EditorView {
    Camera camera;
    bool hasShadows = true;
    // Otherwise only the selected ones show as ghosts.
    bool showsAllVoids = true;
    Method method = Method::Quick;
    InspectionAids inspection;
};

// A scene as a source of frames. Dragging the pointer orbits the camera, and a click moves the focus of its lens.
class SceneSource : public FrameSource {
public:
    // The program's parameters are the scene's variables. With none, they are as the document has them.
    SceneSource(Device& device, Scene scene, const SceneOptions& options, std::optional<Program> program = {});

    // It is drawn as it is posed, after the next advance(). A small picture is soonest done with less `detail` in the
    // grid.
    void setScene(Scene scene, double detail = 1);
    void setEditorView(const EditorView& view) { editorView_ = view; }
    Field& field() { return field_; }

    Alpha alpha() const override;
    bool hasHistory() const override { return false; }
    bool takesAllSamples() const override;
    void setParameters(const std::vector<Parameter>& parameters) override;
    void advance(WorkQueue& queue, const Moment& moment) override;
    void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
              const std::shared_ptr<Buffer>& colors) override;
    void drawGuide(WorkQueue& queue, const Moment& moment, const PixelTile& tile, const std::shared_ptr<Buffer>& colors,
                   Guide guide) override;
    std::unique_ptr<FrameSource> twin() const override;

private:
    // All that the path tracer's film depends on.
    struct Exposure {
        std::shared_ptr<const Document> document;
        std::shared_ptr<const ShapeCode> code;
        std::shared_ptr<const EnvironmentMap> environment;
        Camera camera;
        Size size;
        uint32_t finalSamples = 0;
        bool isDenoised = false;
        // Where the shutter is open on something that moves.
        std::optional<double> time;

        bool operator==(const Exposure&) const = default;
    };

    void pose(WorkQueue& queue, const Moment& moment);
    void followPointer(WorkQueue& queue, const Moment& moment);
    Camera cameraAt(const Moment& moment) const;
    void drawQuickly(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                     const std::shared_ptr<Buffer>& colors);
    void trace(WorkQueue& queue, const Moment& moment, const PixelTile& tile, const std::shared_ptr<Buffer>& colors,
               std::optional<Guide> guide);

    Device& device_;
    SceneOptions options_;
    std::optional<Animation> animation_;
    Scene scene_;
    double detail_ = 1;
    Field field_;
    Scene uploaded_;
    PathTracer tracer_;
    Exposure exposure_;
    std::optional<EditorView> editorView_;
    // Yaw and pitch, from drags that have ended and from the one under way.
    Vec2 turned_{0};
    Vec2 turning_{0};
    // Of the last click, as a share of the picture, and the focus that it gave.
    std::optional<Vec2> clicked_;
    std::optional<double> focus_;
};

}  // namespace kiln::scene
