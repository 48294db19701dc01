#pragma once

#include <cstddef>

#include "core/geometry.h"

namespace kiln {

// Where the pixels of a stored picture go when it is shown: (x, y) to the index first + x * alongRow + y * alongColumn.
struct Placement {
    Size shown;
    ptrdiff_t first = 0;
    ptrdiff_t alongRow = 1;
    ptrdiff_t alongColumn = 0;
};

// `orientation` is as EXIF numbers them, from 1 to 8.
Placement placementOf(Size stored, int orientation, bool bottomRowFirst = false);

}  // namespace kiln
