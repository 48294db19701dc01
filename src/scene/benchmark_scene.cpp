#include "scene/benchmark_scene.h"

#include <cmath>
#include <random>

namespace kiln::scene {

Document benchmarkScene(int shapes, uint32_t seed) {
    // The standard fixes this engine's output, but not that of its distributions.
    std::mt19937 engine(seed);
    const auto uniform = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(engine()) / 0x1p32;
    };
    constexpr std::array kinds = {Shape::Sphere, Shape::Box, Shape::Torus};
    constexpr std::array<Color, 4> palette = {
        {{{0xe0, 0x60, 0x2a}}, {{0xf2, 0xc5, 0x7c}}, {{0x3e, 0x8e, 0x9b}}, {{0xe8, 0xe2, 0xd4}}}};
    const double unit = 1 / std::cbrt(shapes);
    Document document{.camera = Camera{.position = {4, 3, 6}}};
    for (int number = 0; number < shapes; ++number) {
        Node node = defaultNode(kinds[number % kinds.size()]);
        node.id = newNodeId();
        if (node.shape == Shape::Box) node.size *= 1.8 * unit;
        if (node.shape != Shape::Box) node.radius *= 1.8 * unit;
        if (node.shape == Shape::Torus) node.tube *= 1.8 * unit;
        node.blend = 0.4 * unit;
        node.position = {uniform(-1.5, 1.5), uniform(-1.5, 1.5), uniform(-1.5, 1.5)};
        node.rotation = {uniform(-180, 180), std::asin(uniform(-1, 1)) / radiansPerDegree, uniform(-180, 180)};
        node.color = palette[engine() % palette.size()];
        if (number % 10 == 9) {
            node.op = Op::Subtract;
            node.color.reset();
        }
        document.nodes.push_back(std::make_shared<const Node>(std::move(node)));
    }
    return document;
}

}  // namespace kiln::scene
