#include "media/resample.h"

#include <algorithm>
#include <cmath>

namespace kiln {

StereoSample mixed(StereoSample from, StereoSample to, float share) {
    return {std::lerp(from.left, to.left, share), std::lerp(from.right, to.right, share)};
}

std::vector<StereoSample> resample(SoundSource& source, double start, double step, size_t count) {
    std::vector<StereoSample> own(static_cast<size_t>(static_cast<double>(count) * step) + 2);
    source.read(start, 0, own);
    const auto audible = [](float value) { return std::isnan(value) ? 0 : std::clamp(value, -1.0F, 1.0F); };
    for (StereoSample& sample : own) sample = {audible(sample.left), audible(sample.right)};

    std::vector<StereoSample> samples(count);
    for (size_t i = 0; i < count; ++i) {
        const double place = static_cast<double>(i) * step;
        const auto before = static_cast<size_t>(place);
        samples[i] = mixed(own[before], own[before + 1], static_cast<float>(place - std::floor(place)));
    }
    return samples;
}

}  // namespace kiln
