#pragma once

#include "studio/live/adjustments.h"
#include "studio/live/recorded_keys.h"
#include "studio/live/transport.h"

namespace kiln {

// Decides what a move of a slider or a controller does. At rest, it sets the value, or a key if the parameter has keys.
// While the clock runs, it overrides those keys until the clock stops or jumps. While recording, it becomes keys.
class Automation {
public:
    Automation(Adjustments& adjustments, Transport& transport) : adjustments_(adjustments), transport_(transport) {}

    // `age` is how many seconds ago it happened. Fails if the parameter cannot hold the numbers.
    void move(const std::string& name, const Numbers& numbers, double age = 0);
    void tap(double age = 0);
    // Sets a key at the present time from the slider, or removes the one that is there.
    void toggleKey(const std::string& name);

    // Starts the clock too. A recording ends by itself when the clock stops, jumps or loops.
    void startRecording();
    void stopRecording();
    bool isRecording() const { return recordingSince_.has_value(); }
    // Call it whenever the clock may have changed.
    void followClock();

    // The adjustments, with what is being played over them.
    std::vector<Parameter> parameters() const;
    Parameter asPlayed(const Parameter& parameter) const;
    std::vector<double> taps() const;
    // Counts changes of either.
    uint64_t revision() const { return revision_ + adjustments_.revision(); }

private:
    double timeAgo(double age) const;

    Adjustments& adjustments_;
    Transport& transport_;
    std::map<std::string, std::vector<SliderMove>> moves_;
    std::vector<double> taps_;
    std::optional<double> recordingSince_;
    // The clock as it was last seen.
    Transport seen_;
    uint64_t revision_ = 0;
};

}  // namespace kiln
