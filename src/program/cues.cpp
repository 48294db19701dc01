#include "program/cues.h"

#include <algorithm>

namespace kiln {

double Cues::valueOf(const Source& source, double time) const {
    if (source.signal == Signal::Tap) {
        const auto next = std::ranges::upper_bound(taps, time);
        return next == taps.begin() ? time : time - *std::prev(next);
    }
    if (music) return music->valueOf(source, time);
    return source.signal == Signal::Onset ? longAgo : 0;
}

}  // namespace kiln
