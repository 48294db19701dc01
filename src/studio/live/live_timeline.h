#pragma once

#include "studio/live/performance.h"
#include "studio/timeline/timeline.h"
#include "studio/widgets.h"

namespace kiln {

// Shows a Performance's animations on a timeline, and makes its edits.
class LiveTimeline {
public:
    LiveTimeline(Performance& performance, ui::Toast& toast) : performance_(performance), toast_(toast) {}

    // Takes its room from the bottom of `area`, if it is open. It opens by itself when keys or music first appear.
    void draw(ui::Area& area);
    void removeSelectedKey() { timeline_.removeSelectedKey(); }
    // -1 for the key before, and 1 for the next.
    void seekToKey(int direction);

    bool isOpen = false;

private:
    void apply(TimelineEdits edits);

    Performance& performance_;
    ui::Toast& toast_;
    Timeline timeline_;
    bool hadReasonToOpen_ = false;
};

}  // namespace kiln
