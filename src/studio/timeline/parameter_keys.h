// What a slider means for a parameter that may be animated.
//
// A slider moves the parameter's value if that counts, as it does in `size + @bass`. Otherwise it moves the keys of its
// animation, at the present time. Setting the first key turns the one into the other: `keys(...) + @bass`.
#pragma once

#include "program/parameter.h"

namespace kiln {

// The keys that its lane shows.
std::vector<Key> keysOf(const Parameter& parameter);
// Whether its slider moves those.
bool isKeyed(const Parameter& parameter);
// Nothing if it has no slider, like a parameter that only follows the clock.
std::optional<Numbers> sliderAt(const Parameter& parameter, double time);

// Rounded so that it is short to write, and a colour as #rrggbb where that is exact.
Expression keyValueFor(const Parameter& parameter, const Numbers& numbers);

// With other keys in its lane. With none, the slider takes their place, at the value of the first that there was.
Parameter withLane(Parameter parameter, std::vector<Key> keys);
// With keys in place of what its slider moves, or of its whole animation if it has no slider.
Parameter withSliderKeyed(Parameter parameter, std::vector<Key> keys);
// With its slider at these numbers at all times.
Parameter withSliderHeld(Parameter parameter, const Numbers& numbers);

}  // namespace kiln
