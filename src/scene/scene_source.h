#pragma once

#include "render/frame_source.h"
#include "scene/field.h"
#include "scene/scene.h"

namespace kiln::scene {

// How the editor wants its view drawn: the ground hides nothing, and alpha is a half on what is selected.
struct EditorView {
    Camera camera;
    bool hasShadows = true;
    // Otherwise only the selected ones show as ghosts.
    bool showsAllVoids = true;
};

// A scene as a source of frames. Dragging the pointer orbits the camera.
class SceneSource : public FrameSource {
public:
    SceneSource(Device& device, Scene scene, const SceneOptions& options);

    // It is uploaded and pruned by the next advance(). A small picture is soonest done with less `detail` in the grid.
    void setScene(Scene scene, double detail = 1);
    void setEditorView(const EditorView& view) { editorView_ = view; }
    Field& field() { return field_; }

    Alpha alpha() const override { return editorView_ ? Alpha::Straight : Alpha::Ignored; }
    bool hasHistory() const override { return false; }
    void advance(WorkQueue& queue, const Moment& moment) override;
    void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
              const std::shared_ptr<Buffer>& colors) override;
    std::unique_ptr<FrameSource> twin() const override;

private:
    Camera cameraAt(const Moment& moment) const;

    Device& device_;
    Scene scene_;
    SceneOptions options_;
    Field field_;
    bool isUploaded_ = false;
    double detail_ = 1;
    std::optional<EditorView> editorView_;
    // Yaw and pitch, from drags that have ended and from the one under way.
    Vec2 turned_{0};
    Vec2 turning_{0};
};

}  // namespace kiln::scene
