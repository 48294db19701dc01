#pragma once

namespace kiln {

// In seconds.
struct TimeRange {
    double length() const { return end - start; }

    double start = 0;
    double end = 0;
};

}  // namespace kiln
