// A Hammersley set, with each coordinate replaced by its rank so that any count is evenly spread and centred.

#include "render/sampling.h"

#include <algorithm>
#include <numeric>

namespace kiln {
namespace {

double radicalInverse(int index, int base) {
    double value = 0;
    for (double weight = 1.0 / base; index > 0; index /= base, weight /= base) value += weight * (index % base);
    return value;
}

std::vector<double> spread(int count, int base) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int index) { return radicalInverse(index, base); });
    std::vector<double> places(count);
    for (int rank = 0; rank < count; ++rank) places[order[rank]] = (rank + 0.5) / count - 0.5;
    return places;
}

}  // namespace

std::vector<SamplePlace> samplePlaces(int count) {
    const std::vector<double> across = spread(count, count + 1);
    const std::vector<double> up = spread(count, 2);
    const std::vector<double> during = spread(count, 3);
    std::vector<SamplePlace> places(count);
    for (int i = 0; i < count; ++i) places[i] = {{static_cast<float>(across[i]), static_cast<float>(up[i])}, during[i]};
    return places;
}

Moment movedInTime(Moment moment, double time) {
    moment.progress = std::clamp(moment.progress + (time - moment.time) * moment.progressPerSecond, 0.0, 1.0);
    moment.time = time;
    return moment;
}

Moment momentOfSample(const Moment& moment, const SamplePlace& place) {
    return movedInTime(moment, moment.time + place.inShutter * moment.shutterDegrees / 360 * moment.frameSeconds);
}

}  // namespace kiln
