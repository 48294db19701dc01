#include "scene/mesh/sheets.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace kiln::scene {
namespace {

// Where a face has two inside corners across its diagonal, each is cut off on its own.
Sheets sheetsFor(int insideCorners) {
    const auto isInside = [&](int corner) { return (insideCorners >> corner & 1) != 0; };
    std::array<int, 24> label{};
    std::iota(label.begin(), label.end(), 0);
    std::array<bool, 24> isCrossed{};
    for (int face = 0; face < 6; ++face) {
        const std::array axes = {(face / 2 + 1) % 3, (face / 2 + 2) % 3};
        // Twice round the face, joining the edge on which each run of inside corners begins to that on which it ends.
        int corner = face % 2 << face / 2;
        int entered = -1;
        for (int turn = 0; turn < 8; ++turn) {
            const int next = corner ^ 1 << axes[turn % 2];
            const int edge = std::min(corner, next) * 3 + axes[turn % 2];
            isCrossed[edge] = isInside(corner) != isInside(next);
            if (isCrossed[edge] && isInside(next)) entered = edge;
            if (isCrossed[edge] && isInside(corner) && entered >= 0)
                std::ranges::replace(label, int{label[edge]}, int{label[entered]});
            corner = next;
        }
    }
    Sheets sheets;
    std::map<int, uint8_t> numbers;
    for (int edge = 0; edge < 24; ++edge) {
        if (isCrossed[edge]) sheets.ofEdge[edge] = numbers.try_emplace(label[edge], numbers.size()).first->second;
    }
    sheets.count = numbers.size();
    return sheets;
}

}  // namespace

const std::array<Sheets, 256>& sheetTable() {
    static const std::array<Sheets, 256> table = [] {
        std::array<Sheets, 256> all;
        for (int corners = 0; corners < 256; ++corners) all[corners] = sheetsFor(corners);
        return all;
    }();
    return table;
}

}  // namespace kiln::scene
