#pragma once

#include <array>
#include <cstdint>

namespace kiln::scene {

// The separate pieces of surface that pass through a cell. Bit n of a cell's corner says whether it is at the high end
// of axis n. An edge is its low corner times 3, plus its axis.
struct Sheets {
    std::array<uint8_t, 24> ofEdge = {};
    uint8_t count = 0;
};

// For each set of corners that can be inside, as bits.
const std::array<Sheets, 256>& sheetTable();

}  // namespace kiln::scene
