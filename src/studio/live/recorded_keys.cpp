#include "studio/live/recorded_keys.h"

#include <algorithm>
#include <cmath>

#include "expression/key_edits.h"
#include "studio/timeline/parameter_keys.h"

namespace kiln {
namespace {

constexpr Easing jump = {Easing::Kind::Hold};
// Between a recording and the keys on each side of it.
constexpr double seam = 0.001;

void append(std::vector<Key>& keys, Key key) {
    key.time = roundedKeyTime(key.time);
    if (keys.empty() || key.time > keys.back().time) return keys.push_back(std::move(key));
    keys.back().value = std::move(key.value);
}

double spanOf(const Parameter& parameter, const std::vector<SliderMove>& moves) {
    if (parameter.range) return parameter.range->max - parameter.range->min;
    double widest = 0;
    for (size_t lane = 0; lane < moves.front().value.size(); ++lane) {
        const auto [least, most] =
            std::ranges::minmax_element(moves, {}, [&](const SliderMove& move) { return move.value.at(lane); });
        widest = std::max(widest, most->value[lane] - least->value[lane]);
    }
    return widest;
}

// Moves that follow closely are one gesture, and are joined by lines through the middle of the time that each lasted.
// A move after a rest is a jump.
std::vector<Key> keysOfMoves(const Parameter& parameter, const std::vector<SliderMove>& moves, double frameSeconds) {
    const double longestGap = 2 * (frameSeconds - 2 * keyTimeGrain);
    const bool isWhole = parameter.type.scalar != Scalar::Float && parameter.type.scalar != Scalar::Double;
    const auto gapAfter = [&](size_t i) { return i + 1 < moves.size() ? moves[i + 1].time - moves[i].time : HUGE_VAL; };
    std::vector<Key> keys;
    for (size_t i = 0; i < moves.size(); ++i) {
        const Expression value = keyValueFor(parameter, moves[i].value);
        const bool continues = !isWhole && i > 0 && gapAfter(i - 1) <= longestGap;
        const bool goesOn = !isWhole && gapAfter(i) <= longestGap;
        if (!continues && (keys.empty() || keys.back().value != value || goesOn))
            append(keys, {moves[i].time, value, jump});
        if (continues || goesOn) append(keys, {moves[i].time + (goesOn ? gapAfter(i) : 0) / 2, value});
    }
    return thinned(keys, spanOf(parameter, moves) / 600);
}

}  // namespace

Parameter withRecording(const Parameter& parameter, const std::vector<SliderMove>& moves, double end,
                        double frameSeconds) {
    const double start = moves.front().time;
    const std::vector<Key> earlier = isKeyed(parameter) ? keysOf(parameter) : std::vector<Key>();
    const auto keyAsItWas = [&](double time, Easing easing) {
        return Key{time, keyValueFor(parameter, sliderAt(parameter, time).value()), easing};
    };

    std::vector<Key> keys;
    const auto interrupted = std::ranges::lower_bound(earlier, start - seam, {}, &Key::time);
    keys.assign(earlier.begin(), interrupted);
    if (start > seam && sliderAt(parameter, 0)) {
        const bool isUnderWay = interrupted != earlier.begin() && interrupted != earlier.end();
        if (isUnderWay || keys.empty())
            append(keys, keyAsItWas(isUnderWay ? start - seam : 0, isUnderWay ? interrupted->easing : Easing()));
    }
    for (Key& key : keysOfMoves(parameter, moves, frameSeconds)) append(keys, std::move(key));
    keys.front().easing = {};

    const double resumed = std::max(end, keys.back().time) + seam;
    const auto later = std::ranges::upper_bound(earlier, resumed, {}, &Key::time);
    if (later != earlier.end()) append(keys, keyAsItWas(resumed, jump));
    keys.insert(keys.end(), later, earlier.end());
    return withSliderKeyed(parameter, std::move(keys));
}

}  // namespace kiln
