#pragma once

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <random>

#include "scene/field.h"
#include "scene/scene.h"

namespace kiln::scene::test {

// The CPU engine, or the device that KILN_TEST_DEVICE names.
Device& device();

// Beside the scene that these name are ring.svg and cube.obj.
CodeOptions sampleFiles();
Document withImports(Document document);

// With every feature, so that one set of kernels serves all such scenes.
Scene sceneOf(Document document);

// From the text of its list of nodes.
Document documentOf(const std::string& nodes);

class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 0x1p32; }
    int below(size_t count) { return static_cast<int>(engine_() % count); }
    bool oneIn(int count) { return below(count) == 0; }
    Vec3 vector(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }

private:
    std::mt19937 engine_;
};

// Those that need no feature of the kernels. Nodes of only these have no modifiers either, and are quick to draw.
std::vector<Shape> plainShapes();

// With every kind of shape, operation, transform and copy, in nested groups.
Node randomNode(Dice& dice, int depth, const std::vector<Shape>& shapes = {});
Document randomDocument(Dice& dice, const std::vector<Shape>& shapes = {});

// Checks the property with seeds that RapidCheck chooses.
void forRandomSeeds(const std::function<void(Dice&)>& property);

// A field whose kernels are compiled once for all tests.
class Prober {
public:
    explicit Prober(const Document& document, const Pruning& pruning = {});

    const FlatScene& flat() const { return *flat_; }
    std::vector<float> distances(const std::vector<Vec3>& points);
    double distance(const Vec3& point) { return distances({point})[0]; }
    std::vector<Sample> surfaces(const std::vector<Vec3>& points);
    Sample hit(const Ray& ray);

private:
    Field& field();

    std::shared_ptr<const FlatScene> flat_;
    Pruning pruning_;
};

}  // namespace kiln::scene::test
