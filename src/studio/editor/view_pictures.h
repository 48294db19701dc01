#pragma once

#include "studio/editor/session.h"
#include "studio/preview.h"
#include "studio/window.h"

namespace kiln::editor {

// The picture in the view: small while things move, then at full size, then anti-aliased. The selection is outlined.
// A rendered view is path-traced once things are at rest, with ever more samples.
class ViewPictures {
public:
    // With `logsFrames`, the time and size of each picture go to the standard error.
    ViewPictures(Window& window, DeviceChoice device, bool logsFrames);

    // Before the frame draws the texture.
    void collect();
    // `isMoving` is whether more changes are likely to follow at once.
    void request(const Session& session, bool isMoving);

    const WindowTexture& texture() const { return texture_; }
    const std::vector<Diagnostic>& errors() const { return errors_; }
    std::string status() const;

private:
    enum class Stage { Quick, Sharp, Smooth };

    struct Contents {
        std::shared_ptr<const FlatScene> flat;
        std::shared_ptr<const ShapeCode> code;
        std::shared_ptr<const EnvironmentMap> environment;
        Camera camera;
        Size size;
        bool showsGhosts = true;
        bool isRendered = false;
        InspectionAids inspection;

        bool operator==(const Contents&) const = default;
    };

    void send(const Scene& scene, Stage stage, bool onlyRefines);

    Window& window_;
    DeviceChoice choice_;
    bool logsFrames_;
    std::shared_ptr<Device> device_;
    std::shared_ptr<Subject> subject_;
    WindowTexture texture_;
    std::vector<Diagnostic> errors_;
    Contents contents_;
    Stage stage_ = Stage::Quick;
    int64_t requests_ = 0;
    bool isAnswered_ = false;
    double changedAt_ = 0;
    int tracedSamples_ = 0;
    // Of the last picture, and of the last at full size with one sample.
    double seconds_ = 0;
    double sharpSeconds_ = 1;
    Preview preview_{Window::wake};
};

}  // namespace kiln::editor
