#include "scene/path/environment_map.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "media/read/picture_reader.h"

namespace kiln::scene {
namespace {

// The share of all directions that a texel of this row has.
double shareOfTexel(Size size, int row) {
    const double step = std::numbers::pi / size.height;
    return (std::cos(row * step) - std::cos((row + 1) * step)) / 2 / size.width;
}

// Makes them rise from 0 to 1, evenly if all were 0. The first is not counted.
void accumulate(std::span<float> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (float& weight : weights.subspan(1)) {
        sum += total > 0 ? weight / total : 1.0 / static_cast<double>(weights.size() - 1);
        weight = static_cast<float>(sum);
    }
    weights.back() = 1;
}

void distribute(EnvironmentMap& map, double mean) {
    const auto [width, height] = map.size;
    const Size cells = {std::min<int>(std::bit_floor<unsigned>(width), 512),
                        std::min<int>(std::bit_floor<unsigned>(height), 256)};
    map.cells = cells;
    map.sums.assign(cells.height + 1 + cells.height * (cells.width + 1), 0);
    const auto rowOfCells = [&](int row) {
        return std::span(map.sums).subspan(cells.height + 1 + row * (cells.width + 1), cells.width + 1);
    };
    for (int row = 0; row < height; ++row) {
        const double share = shareOfTexel(map.size, row);
        for (int column = 0; column < width; ++column) {
            const double excess = (luminance(map.texels[row * width + column]) - 1.001 * mean) * share;
            if (excess <= 0) continue;
            map.importance += excess;
            // Filtering spreads a quarter of a texel's light to its neighbours on each axis.
            for (int tap = 0; tap < 9; ++tap) {
                const int across = tap % 3 - 1;
                const int down = tap / 3 - 1;
                const int x = (column + across + width) % width * cells.width / width;
                const int y = std::clamp(row + down, 0, height - 1) * cells.height / height;
                const auto weight = static_cast<float>(excess * (across == 0 ? 6 : 1) * (down == 0 ? 6 : 1));
                rowOfCells(y)[x + 1] += weight;
                map.sums[y + 1] += weight;
            }
        }
    }
    accumulate(std::span(map.sums).first(cells.height + 1));
    for (int row = 0; row < cells.height; ++row) accumulate(rowOfCells(row));
}

// What is more than twice the mean, and above the horizon, goes to the key light.
void summarise(EnvironmentMap& map, double mean) {
    Vec3 pull(0);
    double keyBrightness = 0;
    Vec3 keyLight(0);
    for (int row = 0; row < map.size.height; ++row) {
        const double share = shareOfTexel(map.size, row);
        const double up = directionOfTexel(map.size, 0, row).y;
        for (int column = 0; column < map.size.width; ++column) {
            Vec3 light = Vec3(map.texels[row * map.size.width + column]);
            map.onGround += light * (4 * share * std::max(up, 0.0));
            if (const double excess = luminance(light) - 2 * mean; excess > 0 && up > 0) {
                const Vec3 part = light * (excess / luminance(light));
                pull += directionOfTexel(map.size, column, row) * (excess * share);
                keyBrightness += excess * share;
                keyLight += part * share;
                light -= part;
            }
            (up > 0 ? map.above : map.below) += light * (2 * share);
        }
    }
    if (glm::length(pull) == 0) return;
    // Lights that pull different ways are partly soft light.
    const double agreement = glm::length(pull) / keyBrightness;
    map.keyDirection = glm::normalize(pull);
    map.keyColor = keyLight * (4 * agreement);
    map.above += keyLight * (2 * (1 - agreement));
}

}  // namespace

double luminance(const Vec3& color) {
    return glm::dot(color, Vec3(0.2126, 0.7152, 0.0722));
}

Vec3 directionOfTexel(Size size, int column, int row) {
    const double down = std::numbers::pi * (row + 0.5) / size.height;
    const double around = 2 * std::numbers::pi * ((column + 0.5) / size.width - 0.5);
    return {std::sin(down) * std::sin(around), std::cos(down), -std::sin(down) * std::cos(around)};
}

EnvironmentMap environmentOf(Size size, std::vector<glm::vec4> texels) {
    EnvironmentMap map{size, std::move(texels)};
    double mean = 0;
    for (int row = 0; row < size.height; ++row) {
        double sum = 0;
        for (int column = 0; column < size.width; ++column) sum += luminance(map.texels[row * size.width + column]);
        mean += sum * shareOfTexel(size, row);
    }
    distribute(map, mean);
    summarise(map, mean);
    return map;
}

EnvironmentMap readEnvironment(const std::filesystem::path& path) {
    constexpr float brightest = 1e9F;
    const Picture picture = readPicture(path);
    const auto [width, height] = picture.size;
    const int shrink = divideRoundingUp(std::max(width, 2 * height), maxEnvironmentWidth);
    const Size size = {divideRoundingUp(width, shrink), divideRoundingUp(height, shrink)};
    std::vector<glm::vec4> texels(size.area(), glm::vec4(0));
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const auto stored = picture.at(static_cast<size_t>(row) * width + column);
            glm::vec4& sum = texels[row / shrink * size.width + column / shrink];
            // NaN is black.
            for (int channel = 0; channel < 3; ++channel)
                sum[channel] += stored[channel] > 0 ? std::min(linearFromSrgb(stored[channel]), brightest) : 0;
            ++sum.w;
        }
    }
    for (glm::vec4& texel : texels) texel /= texel.w;
    EnvironmentMap map = environmentOf(size, std::move(texels));
    map.file = path;
    return map;
}

}  // namespace kiln::scene
