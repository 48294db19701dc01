#pragma once

#include "studio/editor/tools.h"
#include "studio/editor/view_pictures.h"
#include "studio/widgets.h"

namespace kiln::editor {

// The view: its picture, what the tools draw over it, and the pointer's way to them and to the camera.
class ViewPanel {
public:
    ViewPanel(Session& session, Tools& tools) : session_(session), tools_(tools) {}

    // Before keys are handled, so that a gesture starts where the pointer is.
    void trackPointer(ui::Area area);
    // Returns whether a context menu was asked for.
    bool draw(ui::Area area, const ViewPictures& pictures);
    bool isMoving() const;

    // Of tools that have failed since they were last cleared.
    std::vector<Diagnostic> errors;

private:
    enum class Drag { None, Tool, Orbit, Pan, Zoom };

    // An end of an axis, on the compass in the corner.
    struct Pole {
        int axis = 0;
        int side = 1;
        Vec2 place{0};
        double depth = 0;
    };

    bool handleButtons();
    void beginDrag();
    std::vector<Pole> poles() const;
    std::optional<Pole> poleUnderPointer() const;
    Vec2 compassCentre() const;
    void drawCompass(const Vec2& corner) const;
    void drawCaptions(ui::Area area) const;

    Session& session_;
    Tools& tools_;
    Vec2 place_{0};
    Drag drag_ = Drag::None;
    int button_ = 0;
    double travelled_ = 0;
    double zoomedAt_ = 0;
};

}  // namespace kiln::editor
