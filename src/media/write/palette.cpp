// libimagequant chooses the colours, from a sample. Its own dithering would take several times as long as all the rest
// of a frame, so that is done here.

#include "media/write/palette.h"

#include <libimagequant.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <memory>
#include <numeric>
#include <optional>
#include <unordered_set>
#include <utility>

#include "core/diagnostic.h"

// Present where libimagequant was built with OpenMP. NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void omp_set_num_threads(int count);

namespace kiln {
namespace {

bool isShown(const Rgba8& pixel) {
    return pixel[3] >= 128;
}

Rgba8 madeOpaque(const Rgba8& pixel) {
    return {pixel[0], pixel[1], pixel[2], 255};
}

std::optional<std::vector<Rgba8>> allColors(const PixelRegion& region, size_t maxColors) {
    std::unordered_set<uint32_t> seen;
    std::vector<Rgba8> colors;
    uint32_t last = 0;
    for (int y = 0; y < region.size.height; ++y) {
        for (const Rgba8& pixel : region.row(y)) {
            const auto color = std::bit_cast<uint32_t>(madeOpaque(pixel));
            if (!isShown(pixel) || std::exchange(last, color) == color || !seen.insert(color).second) continue;
            if (colors.size() == maxColors) return std::nullopt;
            colors.push_back(madeOpaque(pixel));
        }
    }
    if (colors.empty()) colors.emplace_back();
    return colors;
}

std::vector<Rgba8> sampleColors(const PixelRegion& region) {
    constexpr size_t wanted = 40'000;
    size_t shown = 0;
    for (int y = 0; y < region.size.height; ++y) shown += std::ranges::count_if(region.row(y), isShown);
    // A step that shared a factor with the width would skip whole columns.
    size_t step = divideRoundingUp(shown, wanted);
    while (std::gcd<size_t>(step, region.size.width) != 1) ++step;
    std::vector<Rgba8> sample;
    size_t untilNext = 1;
    for (int y = 0; y < region.size.height; ++y) {
        for (const Rgba8& pixel : region.row(y)) {
            if (!isShown(pixel) || --untilNext > 0) continue;
            sample.push_back(madeOpaque(pixel));
            untilNext = step;
        }
    }
    return sample;
}

std::vector<Rgba8> chooseColors(const std::vector<Rgba8>& sample, int maxColors) {
    // Frames are already side by side, and with one thread the result is the same on every machine.
    if (omp_set_num_threads) omp_set_num_threads(1);
    const std::unique_ptr<liq_attr, decltype(&liq_attr_destroy)> settings(liq_attr_create(), liq_attr_destroy);
    // The fastest setting that keeps all eight bits of each channel.
    constexpr int speed = 7;
    liq_set_speed(settings.get(), speed);
    liq_set_max_colors(settings.get(), maxColors);
    const std::unique_ptr<liq_image, decltype(&liq_image_destroy)> image(
        liq_image_create_rgba(settings.get(), sample.data(), static_cast<int>(sample.size()), 1, 0), liq_image_destroy);
    liq_result* result = nullptr;
    if (const liq_error code = liq_image_quantize(image.get(), settings.get(), &result); code != LIQ_OK) {
        fail("libimagequant cannot choose a palette: error {}", static_cast<int>(code));
    }
    const std::unique_ptr<liq_result, decltype(&liq_result_destroy)> owner(result, liq_result_destroy);
    const liq_palette& chosen = *liq_get_palette(result);
    std::vector<Rgba8> palette;
    for (const liq_color& color : std::span(chosen.entries, chosen.count))
        palette.push_back({color.r, color.g, color.b, 255});
    return palette;
}

using Channels = std::array<int, 3>;

class NearestColor {
public:
    // `palette` is sorted by green.
    explicit NearestColor(std::span<const Rgba8> palette) : palette_(palette), cache_(1 << cacheBits, search({})) {}

    uint8_t indexFor(const Channels& color) {
        const uint32_t key = color[0] << 16 | color[1] << 8 | color[2];
        constexpr uint32_t goldenRatio = 0x9E3779B1;
        uint32_t& entry = cache_[key * goldenRatio >> (32 - cacheBits)];
        if (entry >> 8 != key) entry = key << 8 | search(color);
        return static_cast<uint8_t>(entry);
    }

private:
    static constexpr int cacheBits = 16;

    // Outwards from the nearest green, until the difference in green alone is too large.
    uint32_t search(const Channels& color) const {
        int least = INT_MAX;
        const auto tryEntry = [&](ptrdiff_t index) {
            const auto squared = [&](size_t c) {
                return (palette_[index][c] - color[c]) * (palette_[index][c] - color[c]);
            };
            least = std::min(least, (squared(0) + squared(1) + squared(2)) << 8 | static_cast<int>(index));
            return squared(1) <= least >> 8;
        };
        const ptrdiff_t start =
            std::ranges::partition_point(palette_, [&](const Rgba8& entry) { return entry[1] < color[1]; }) -
            palette_.begin();
        ptrdiff_t up = start;
        ptrdiff_t down = start - 1;
        while (up < std::ssize(palette_) || down >= 0) {
            if (up < std::ssize(palette_)) up = tryEntry(up) ? up + 1 : std::ssize(palette_);
            if (down >= 0) down = tryEntry(down) ? down - 1 : -1;
        }
        return least & 0xFF;
    }

    std::span<const Rgba8> palette_;
    // A colour in the top three bytes and its index in the lowest. All begin as that of black.
    std::vector<uint32_t> cache_;
};

// Sierra's light filter: half of a pixel's error goes right, a quarter down, and a quarter down and left.
std::vector<uint8_t> dither(const PixelRegion& region, std::span<const Rgba8> palette) {
    NearestColor nearest(palette);
    std::vector<uint8_t> indices(region.size.area(), palette.size());
    uint8_t* index = indices.data();
    std::vector<Channels> errorsBelow(region.size.width + 1);
    for (int y = 0; y < region.size.height; ++y) {
        Channels error = {};
        Channels* below = errorsBelow.data();
        for (const Rgba8& pixel : region.row(y)) {
            if (isShown(pixel)) {
                Channels wanted;
                for (size_t c = 0; c < 3; ++c) wanted[c] = std::clamp(pixel[c] + error[c] / 2 + below[1][c], 0, 255);
                *index = nearest.indexFor(wanted);
                for (size_t c = 0; c < 3; ++c) error[c] = wanted[c] - palette[*index][c];
            } else {
                error = {};
            }
            for (size_t c = 0; c < 3; ++c) {
                below[0][c] += error[c] / 4;
                below[1][c] = error[c] / 4;
            }
            ++below;
            ++index;
        }
    }
    return indices;
}

}  // namespace

IndexedPicture quantize(const PixelRegion& region, int maxColors) {
    std::optional<std::vector<Rgba8>> exact = allColors(region, maxColors);
    std::vector<Rgba8> palette = exact ? std::move(*exact) : chooseColors(sampleColors(region), maxColors);
    std::ranges::sort(palette, {}, [](const Rgba8& color) { return std::pair(color[1], color); });
    return {palette, dither(region, palette)};
}

}  // namespace kiln
