#include <cmath>

#include "scene/benchmark_scene.h"
#include "scene/scene_file.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

constexpr Pruning unpruned = {.isOn = false};

std::vector<Vec3> pointsIn(const Box& box, Dice& dice, size_t count) {
    std::vector<Vec3> points(box.isEmpty() ? 0 : count);
    for (Vec3& point : points) point = box.low + box.size() * dice.vector(0, 1);
    return points;
}

// The field as the manual defines it, by recursion and in double precision, for spheres and boxes.
std::optional<double> definedDistance(const Nodes& nodes, const Vec3& p);

std::optional<double> definedDistance(const Node& node, Vec3 p) {
    p -= node.position + node.pivot;
    for (const int axis : {2, 1, 0}) {
        const double angle = -node.rotation[axis] * radiansPerDegree;
        double& u = p[(axis + 1) % 3];
        double& v = p[(axis + 2) % 3];
        std::tie(u, v) =
            std::pair(u * std::cos(angle) - v * std::sin(angle), u * std::sin(angle) + v * std::cos(angle));
    }
    p = p / node.scale + node.pivot;
    const Vec3 q = glm::abs(p) - node.size / 2.0 + node.rounding;
    std::optional<double> d = glm::length(glm::max(q, 0.0)) + std::min(largest(q), 0.0) - node.rounding;
    if (node.shape == Shape::Sphere) d = glm::length(p) - node.radius;
    if (node.shape == Shape::Group) d = definedDistance(node.children, p);
    if (d && node.shell > 0) d = std::abs(*d + node.shell / 2) - node.shell / 2;
    return d ? std::optional(*d * smallest(glm::abs(node.scale))) : d;
}

std::optional<double> combined(std::optional<double> a, std::optional<double> b, Op op, double k) {
    const auto smin = [k](double x, double y) {
        return std::min(x, y) - (k > 0 ? std::pow(std::max(k - std::abs(x - y), 0.0), 2) / (4 * k) : 0);
    };
    if (!a) return op == Op::Add ? b : a;
    if (!b) return op == Op::Intersect ? b : a;
    return op == Op::Add ? smin(*a, *b) : -smin(-*a, op == Op::Subtract ? *b : -*b);
}

std::optional<double> definedDistance(const Nodes& nodes, const Vec3& p) {
    std::optional<double> result;
    for (const NodePtr& node : nodes) {
        if (node->hidden) continue;
        std::optional<double> copies;
        for (const Affine& copy : copiesOf(*node)) {
            const std::optional<double> d = definedDistance(*node, copy.inverse()(p));
            copies = combined(copies, d, Op::Add, node->blend);
            if (node->op != Op::Intersect) result = combined(result, d, node->op, node->blend);
        }
        if (node->op == Op::Intersect) result = combined(result, copies, node->op, node->blend);
    }
    return result;
}

TEST(Field, ShapesHaveTheirClosedFormDistances) {
    const double root2 = std::numbers::sqrt2;
    const double root5 = std::sqrt(5.0);
    const std::vector<std::tuple<std::string, Vec3, double>> cases = {
        {R"("box", "size": [2, 1, 1])", {1.3, 0.9, 0}, 0.5},
        {R"("box", "rounding": 0.25)", {0.55, 0.65, 0}, 0.25},
        {R"("sphere", "shell": 0.1)", {0, 0, 0}, 0.4},
        {R"("torus")", {0, 0.5, 0}, 0.5},
        {R"("cylinder", "radius": 1, "height": 2)", {0, 1.4, 1.3}, 0.5},
        {R"("cone")", {0, 0.75, 0}, 0.25},
        {R"("cone")", {0.5, 0, 0}, 0.5 / root5},
        {R"("cone", "rounding": 0.1)", {0.5, 0, 0}, 0.5 / root5},
        {R"("cone")", {0, -0.4, 0}, -0.1},
        {R"("pyramid")", {0, 0, 0.5}, 0.5 / root5},
        {R"("pyramid")", {0.5, -0.5, 0.5}, 0},
        {R"("pyramid")", {0.5, 0, 0.5}, 0.5 / std::sqrt(3.0)},
        {R"("pyramid")", {0, 0, 0}, -0.5 / root5},
        {R"("pyramid", "size": [2, 1, 1])", {1.3, -0.9, 0}, 0.5},
        {R"("capsule")", {0.3, 0.65, 0}, 0.25},
        {R"("ellipsoid", "size": [4, 2, 1])", {2, 0, 0}, 0},
        {R"("ellipsoid", "size": [4, 2, 1])", {0, 0, 0.8}, 0.3},
        {R"("extrude", "points": [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]])", {1.5, 0, 1.2}, 0.2},
        {R"("revolve", "points": [[0, -1], [1, -1], [1, 1], [0, 1]])", {0, 0.2, 0}, -0.8},
        {R"("revolve", "points": [[1, 0], [2, 0], [2, 1], [1, 1]])", {0, 0.5, 0.4}, 0.6},
        {R"("box", "chamfer": 0.2)", {0.5, 0.5, 0}, 0.2 / root2},
        {R"("cylinder", "chamfer": 0.2)", {0, -0.5, 0.5}, 0.2 / root2},
        {R"("group", "chamfer": 0.2, "children": [{"shape": "box"}])", {0, 0.5, 0.5}, 0.2 / root2},
        {R"("cone", "chamfer": 0.1)", {0.4, -0.5, 0}, 0},
        {R"("pyramid", "chamfer": 0.1)", {0, -0.5 + 0.2 / root5, 0.5 - 0.1 / root5}, 0},
        {R"("revolve", "points": [[0, 0], [1, 0], [1, 1], [0, 1]], "chamfer": 0.2)", {1, 1, 0}, 0.2 / root2},
        {R"("curve", "points": [[0, 0, 0, 0.2], [1, 0, 0, 0.2], [3, 0, 0, 0.2]])", {2, 0.5, 0}, 0.3},
        {R"("curve", "points": [[0, 0, 0, 0.6], [1, 0, 0, 0]])", {1, 0.5, 0}, 0.4},
        {R"("curve", "points": [[0, 0, 0, 0.1], [1, 1, 0, 0.3], [2, 0, 1, 0.1]])", {1, 1, 0}, -0.3},
        {R"("mesh", "file": "cube.obj")", {0.8, 0.9, 0}, 0.5},
        {R"("mesh", "file": "cube.obj")", {0.4, -0.2, 0.2}, -0.1},
        {R"("mesh", "file": "cube.obj")", {0, 0, 0}, -0.5},
        {R"("svg", "file": "ring.svg", "size": 10, "height": 1)", {4, 0.7, 0}, 0.2},
        {R"("box", "taper": 0.5)", {0.375, 0, 0}, 0},
        {R"("box", "size": [2, 1, 0.2], "twist": 90)", {1 / root2, 0, -1 / root2}, 0},
        {R"("cylinder", "radius": 0.1, "height": 3.14159265, "bend": 90)", {2, 2 - std::numbers::pi / 2, 0}, 0},
        {R"("sphere", "radius": 0.1, "position": [1, 0, 0], "radial": 4)", {0, 0, -1}, -0.1},
        {R"("sphere", "radius": 0.1, "position": [1, 2, 0], "mirror": "xy")", {-1, -2, 0}, -0.1},
        {R"("sphere", "radius": 0.1, "repeat": [3, 1, 2], "spacing": [1, 0, 2])", {2, 0, 2}, -0.1},
    };
    for (const auto& [node, point, expected] : cases)
        EXPECT_NEAR(Prober(documentOf(R"({"shape": )" + node + "}"), unpruned).distance(point), expected, 1e-5) << node;
}

TEST(Field, FollowsTheDefinitionOnRandomScenes) {
    forRandomSeeds([](Dice& dice) {
        const Document document = randomDocument(dice, {Shape::Box, Shape::Sphere});
        Prober prober(document, unpruned);
        const std::vector<Vec3> points = pointsIn(prober.flat().bounds, dice, 30);
        const std::vector<float> found = prober.distances(points);
        for (size_t i = 0; i < points.size(); ++i)
            RC_ASSERT(std::abs(found[i] - definedDistance(document.nodes, points[i]).value()) < 1e-4);
        for (const Vec3& point : pointsIn({Vec3(-3), Vec3(3)}, dice, 30)) {
            const Box within = overlapOf(prober.flat().bounds, {point, point});
            if (within.isEmpty()) RC_ASSERT(definedDistance(document.nodes, point).value_or(1) > 0);
        }
    });
}

// Returns how many points were near the surface.
size_t checkPruning(const Document& document, const Pruning& pruning, Dice& dice) {
    Prober whole(document, unpruned);
    const std::vector<Vec3> points = pointsIn(whole.flat().bounds, dice, 3000);
    const std::vector<Sample> expected = whole.surfaces(points);
    const std::vector<Sample> found = Prober(document, pruning).surfaces(points);
    size_t near = 0;
    for (size_t i = 0; i < points.size(); ++i) {
        const double distance = expected[i].value;
        if (distance < whole.flat().reach && distance > -whole.flat().reach / 4) {
            RC_ASSERT(std::abs(found[i].value - distance) < 1e-6);
            RC_ASSERT(glm::distance(found[i].color, expected[i].color) < 1e-4F);
            RC_ASSERT(found[i].node == expected[i].node);
            ++near;
        } else {
            RC_ASSERT(found[i].value * distance > 0);
            RC_ASSERT(std::abs(found[i].value) < std::abs(distance) + 1e-5);
        }
    }
    return near;
}

// Each is blended with a ball, in a group that is cut and painted.
std::vector<Document> shapesWithEachWarp(Dice& dice) {
    std::vector<Document> documents;
    for (int shape = 0; shape < static_cast<int>(Shape::Code); ++shape) {
        for (const char* warp :
             {R"("chamfer": 0.1)", R"("taper": 1)", R"("twist": -270)", R"("bend": 120)", R"("bend": -320)"}) {
            Document document = documentOf(fmt::format(
                R"({{"shape": "group", {}, "children": [{{"shape": "capsule", "radius": 0.1, "height": 6}},
                    {{"shape": "box", "size": [9, 0.2, 0.2], "op": "subtract", "blend": 0.1}}]}},
                   {{"shape": "sphere", "blend": 0.2, "join": "chamfer"}},
                   {{"shape": "box", "op": "paint", "color": "#00f", "blend": 0.1, "position": [0.5, 0, 0]}})",
                warp));
            Node node = randomNode(dice, 0, {static_cast<Shape>(shape)});
            node.op = Op::Add;
            node.hidden = false;
            node.position *= 0.1;
            Node group = *document.nodes[0];
            group.children.insert(group.children.begin(), std::make_shared<const Node>(std::move(node)));
            document.nodes[0] = std::make_shared<const Node>(std::move(group));
            document.softness.reset();
            documents.push_back(withImports(std::move(document)));
        }
    }
    return documents;
}

TEST(Pruning, IsExactNearTheSurfaceAndSafeElsewhere) {
    size_t near = 0;
    forRandomSeeds([&](Dice& dice) { near += checkPruning(randomDocument(dice), {}, dice); });
    EXPECT_GT(near, 5000U);
}

TEST(Pruning, IsStillExactWhenMemoryRunsOut) {
    forRandomSeeds([](Dice& dice) {
        checkPruning(randomDocument(dice), {.detail = 2, .maxBytes = size_t{1} << (8 + dice.below(12))}, dice);
    });
}

TEST(Pruning, IsExactOnTheBenchmarkScene) {
    Dice dice(1);
    EXPECT_GT(checkPruning(benchmarkScene(500, 1), {}, dice), 300U);
}

TEST(Pruning, IsExactForEachShapeAndWarp) {
    Dice dice(2);
    for (const Document& document : shapesWithEachWarp(dice)) EXPECT_GT(checkPruning(document, {}, dice), 0U);
}

void checkLipschitzBound(const Document& document, Dice& dice, double reach) {
    Prober prober(document, unpruned);
    const Box& box = prober.flat().bounds;
    const std::vector<Vec3> from = pointsIn(box, dice, 1000);
    std::vector<Vec3> to = from;
    for (Vec3& point : to) point = glm::clamp(point + dice.vector(-reach, reach), box.low, box.high);
    const std::vector<float> before = prober.distances(from);
    const std::vector<float> after = prober.distances(to);
    for (size_t i = 0; i < from.size(); ++i)
        RC_ASSERT(std::abs(before[i] - after[i]) <= glm::distance(from[i], to[i]) + 1e-5);
}

TEST(Field, NoShapeOrWarpExceedsItsLipschitzBound) {
    Dice dice(3);
    for (const Document& document : shapesWithEachWarp(dice)) {
        for (const double reach : {0.01, 0.2})
            EXPECT_NO_THROW(checkLipschitzBound(document, dice, reach)) << formatScene(document);
    }
}

TEST(Field, NoNodeExceedsItsLipschitzBound) {
    forRandomSeeds([](Dice& dice) {
        Node node = randomNode(dice, 2);
        node.op = Op::Add;
        node.scale *= dice.vector(0.1, 3);
        checkLipschitzBound({.nodes = {std::make_shared<const Node>(node)}}, dice, 0.05);
    });
}

TEST(Field, GradientsAreFiniteOnAxesFacesAndApexes) {
    constexpr std::array places = {-0.5, -0.375, -0.25, 0.0, 0.25, 0.375, 0.5};
    std::vector<Vec3> points;
    points.reserve(343);
    for (int i = 0; i < 343; ++i) points.emplace_back(places[i % 7], places[i / 7 % 7], places[i / 49]);
    for (int shape = 0; shape < static_cast<int>(Shape::Code); ++shape) {
        for (const double rounding : {0.0, 0.1, 5.0}) {
            Node node = defaultNode(static_cast<Shape>(shape));
            node.rounding = rounding;
            node.file = node.shape == Shape::Svg ? "ring.svg" : "cube.obj";
            for (const Sample& sample :
                 Prober(withImports({.nodes = {std::make_shared<const Node>(node)}})).surfaces(points))
                ASSERT_TRUE(std::isfinite(glm::length(sample.gradient) + sample.value)) << nameOf(node.shape);
        }
    }
}

TEST(Field, FinishesBlendAcrossAJoin) {
    const Sample middle = Prober(documentOf(R"(
        {"shape": "sphere", "position": [-0.5, 0, 0], "color": "#ff0000", "roughness": 0},
        {"shape": "sphere", "position": [0.5, 0, 0], "color": "#0000ff", "roughness": 1, "metalness": 1, "blend": 0.3})"))
                              .surfaces({{0, 0.2, 0}})[0];
    EXPECT_LT(glm::distance(middle.color, glm::vec4(0.5, 0, 0.5, 0.5)), 1e-5);
    EXPECT_NEAR(middle.metalness, 0.5, 1e-5);
}

TEST(Field, PaintColoursWhatCameBeforeItAndMovesNothing) {
    const std::vector<Sample> samples = Prober(documentOf(R"({"shape": "box", "color": "#ff0000"},
        {"shape": "sphere", "radius": 0.3, "position": [0, 0.5, 0], "op": "paint", "color": "#0000ff"},
        {"shape": "sphere", "radius": 0.05, "position": [0.2, 0.5, 0], "color": "#00ff00"})"))
                                            .surfaces({{0, 0.5, 0}, {-0.31, 0.5, 0}, {0.2, 0.55, 0}});
    for (int index = 0; index < 3; ++index) {
        EXPECT_NEAR(samples[index].value, 0, 1e-6);
        EXPECT_EQ(samples[index].color[(index + 2) % 3], 1);
    }
}

TEST(Field, AChamferedJoinIsFlatAndAsWideAsItsBlend) {
    Prober prober(documentOf(R"({"shape": "box", "size": [4, 2, 4], "position": [0, -1, 0]},
        {"shape": "box", "size": [2, 4, 4], "position": [-1, 0, 0], "blend": 0.4, "join": "chamfer"})"));
    for (const double x : {0.0, 0.1, 0.2, 0.4}) EXPECT_NEAR(prober.distance({x, 0.4 - x, 0}), 0, 1e-6);
}

// ISO 68-1: the crest is P/8 wide, the root P/4, and the minor diameter of M10 x 1.5 is 8.376.
TEST(Field, AThreadHasTheMetricProfileAndIsRightHanded) {
    Prober prober(documentOf(R"({"shape": "thread", "diameter": 10, "pitch": 1.5, "height": 9})"));
    for (const Vec3& point : {Vec3(0, 1.5 / 16, 5), Vec3(0, -1.5 / 16, 5), Vec3(0, 0.75 - 1.5 / 8, 8.376 / 2),
                              Vec3(0, 0.75, 8.376 / 2), Vec3(5, 1.5 / 4, 0)})
        EXPECT_NEAR(prober.distance(point), 0, 2e-4);
    EXPECT_GT(prober.distance({5, -1.5 / 4, 0}), 0.4);
}

TEST(Picking, TheWallOfAHoleIsTheVoidButKeepsTheSolidsColour) {
    const Document document = documentOf(R"({"shape": "box", "color": "#ff0000"},
        {"shape": "group", "op": "subtract", "scale": [1, 3, 0.5], "children": [{"shape": "cylinder", "radius": 0.25}]})");
    Prober prober(document);
    const Sample wall = prober.hit({{0, 0.2, 0}, {1, 0, 0}});
    EXPECT_EQ(wall.node, document.nodes[1]->children[0]->id);
    EXPECT_NEAR(wall.value, 0.25, 1e-3);
    EXPECT_EQ(glm::vec3(wall.color), glm::vec3(1, 0, 0));
    EXPECT_EQ(prober.hit({{0.4, 3, 0}, {0, -1, 0}}).node, document.nodes[0]->id);
    EXPECT_EQ(prober.hit({{0, 3, 0}, {0, -1, 0}}).node, 0U);
}

TEST(Picking, AFlattenedShapeKeepsItsOutline) {
    Prober prober(documentOf(R"({"shape": "sphere", "scale": [10, 0.1, 10]})"));
    EXPECT_NEAR(prober.hit({{-8, 0, 0}, {1, 0, 0}}).value, 3, 0.02);
    EXPECT_NE(prober.hit({{4.95, 1, 0}, {0, -1, 0}}).node, 0U);
    EXPECT_EQ(prober.hit({{5.05, 1, 0}, {0, -1, 0}}).node, 0U);
}

TEST(Field, AnEditCompilesNothing) {
    WorkQueue queue(device());
    Field field(device());
    for (const int shapes : {3, 40, 4}) {
        const Scene scene = prepareScene(benchmarkScene(shapes, shapes), {});
        field.update(queue, scene.flat, scene.code);
        field.drawingShader();
        EXPECT_EQ(field.kernelsCompiled(), 2);
    }
}

}  // namespace
}  // namespace kiln::scene::test
