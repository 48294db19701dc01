#pragma once

#include <imgui.h>

#include "scene/animation/keyframes.h"
#include "studio/editor/session.h"
#include "studio/live/transport.h"
#include "studio/timeline/timeline.h"

namespace kiln::editor {

// The clock and the keys of the scene, under the view.
class TimelinePanel {
public:
    using Action = std::function<void()>;

    explicit TimelinePanel(Session& session) : session_(session) {}

    // 0 while it is hidden.
    float height(float windowHeight) const;
    // Plays on, to the window's clock.
    void run(double now);
    Action draw();

    bool isPlaying() const { return transport_.isPlaying; }
    // Or being scrubbed.
    bool isMoving() const { return isPlaying() || (isHovered_ && ImGui::IsMouseDown(ImGuiMouseButton_Left)); }
    bool isHovered() const { return isHovered_; }
    void togglePlaying();
    void seek(double time);
    void step(int frames);
    void goToKey(int direction);
    void removeSelectedKey() { timeline_.removeSelectedKey(); }

private:
    void listLanes();
    Action drawControls();

    Session& session_;
    Transport transport_{.isPlaying = false, .loops = true};
    Timeline timeline_;
    double now_ = 0;
    bool isHovered_ = false;
    // What the lanes were listed for.
    std::shared_ptr<const Document> listed_;
    Selection listedSelection_;
    std::vector<OwnedFormula> formulas_;
    std::vector<Lane> lanes_;
};

}  // namespace kiln::editor
