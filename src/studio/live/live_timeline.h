#pragma once

#include "studio/live/live_session.h"
#include "studio/timeline/timeline.h"
#include "studio/widgets.h"

namespace kiln {

// Shows a LiveSession's animations on a timeline, and makes its edits.
class LiveTimeline {
public:
    LiveTimeline(LiveSession& session, ui::Toast& toast) : session_(session), toast_(toast) {}

    // Takes its room from the bottom of `area`, if it is open. It opens by itself when keys or music first appear.
    void draw(ui::Area& area);
    void removeSelectedKey() { timeline_.removeSelectedKey(); }
    // -1 for the key before, and 1 for the next.
    void seekToKey(int direction);

    bool isOpen = false;

private:
    void apply(TimelineEdits edits);

    LiveSession& session_;
    ui::Toast& toast_;
    Timeline timeline_;
    bool hadReasonToOpen_ = false;
};

}  // namespace kiln
