// The panel of keys and music that the live view and the editor share. It only draws, and says what the user did.
#pragma once

#include "expression/parse.h"
#include "media/frame_sink.h"
#include "studio/timeline/time_axis.h"
#include "studio/timeline/time_range.h"

namespace kiln {

class Track;

struct Lane {
    // Tells it from the others.
    std::string name;
    // Empty if it only has a curve to show.
    std::vector<Key> keys;
    // For the curve. It may return nothing.
    std::function<Numbers(double time)> valueAt;
    bool isColor = false;
    // For a key's value that is typed.
    ParseRules rules;
};

struct TimelineModel {
    std::vector<Lane> lanes;
    double time = 0;
    double length = 10;
    FrameRate rate;
    std::optional<TimeRange> loop;
    // Null if there is no soundtrack, or it is still being analysed.
    std::shared_ptr<const Track> track;
    std::vector<double> taps;
    // Shown while there are no lanes.
    std::string hint;
};

struct TimelineEdits {
    std::optional<double> seek;
    // The seek only goes along with a key that was picked or moved.
    bool isSeekToKey = false;
    // A range with no length means that there is to be none.
    std::optional<TimeRange> loop;
    // A lane's name, and all of its keys.
    std::optional<std::pair<std::string, std::vector<Key>>> keys;
    std::string complaint;
};

class Timeline {
public:
    // What its panel should have, within this much of the window.
    static float heightFor(size_t lanes, float windowHeight);

    // Fills the ImGui window that is open.
    TimelineEdits draw(const TimelineModel& model);
    // Done in the next draw().
    void removeSelectedKey() { isRemovalDue_ = true; }

    bool snaps = true;

private:
    struct Selection {
        std::string lane;
        size_t key = 0;
    };

    double snapped(double time, const TimelineModel& model) const;
    void steerHeader(const TimelineModel& model, TimelineEdits& edits);
    void drawLane(const Lane& lane, const TimelineModel& model, TimelineEdits& edits);
    void steerLane(const Lane& lane, const TimelineModel& model, TimelineEdits& edits);
    void drawInspector(const TimelineModel& model, TimelineEdits& edits);

    TimeAxis axis_;
    std::optional<Selection> selection_;
    // From the pointer to the key that it holds, in seconds.
    std::optional<double> grip_;
    std::optional<double> loopAnchor_;
    bool isRemovalDue_ = false;
};

// The time of the nearest key before or after `time`, in any lane.
std::optional<double> neighbouringKey(const std::vector<Lane>& lanes, double time, int direction);

}  // namespace kiln
