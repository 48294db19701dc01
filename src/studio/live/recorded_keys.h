// Turns the movements of a slider into keys.
#pragma once

#include "program/parameter.h"

namespace kiln {

// The slider has this value from this time until the next move.
struct SliderMove {
    double time = 0;
    Numbers value;
};

// The parameter, doing what was played from the first move until `end`, and what it did before outside that. The keys
// give each value within a frame of when it was played, and within 1/500 of the slider's range.
Parameter withRecording(const Parameter& parameter, const std::vector<SliderMove>& moves, double end,
                        double frameSeconds);

}  // namespace kiln
