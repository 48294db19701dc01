#pragma once

#include <array>
#include <vector>

#include "render/moment.h"

namespace kiln {

// Each from -1/2 to 1/2.
struct SamplePlace {
    std::array<float, 2> inPixel = {};
    double inShutter = 0;
};

// Along x, y and time alike, each of `count` equal strips holds one sample at its middle.
std::vector<SamplePlace> samplePlaces(int count);

// The same frame at another time, with @progress to match.
Moment movedInTime(Moment moment, double time);
Moment momentOfSample(const Moment& moment, const SamplePlace& place);

}  // namespace kiln
