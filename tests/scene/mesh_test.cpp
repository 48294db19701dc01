#include <cmath>
#include <unordered_map>

#include "core/interrupt.h"
#include "scene/mesh/contour.h"
#include "scene/mesh/make_meshes.h"
#include "scene/mesh/simplify.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

using std::numbers::pi;

Mesh meshOf(const Document& document, int resolution) {
    static auto* const source = new MeshField(device(), {}, {});
    const Scene scene = sceneOf(document);
    source->load(scene, cellSize(*scene.flat, resolution));
    return contour(*source);
}

Mesh meshOf(const std::string& nodes, int resolution) {
    return meshOf(documentOf(nodes), resolution);
}

// Every edge runs once each way, and the triangles at each vertex make a single fan.
bool isClosedManifold(const Mesh& mesh) {
    std::unordered_map<uint64_t, uint32_t> opposite;
    std::vector<uint32_t> someNeighbour(mesh.positions.size());
    std::vector<int> valence(mesh.positions.size());
    for (const Triangle& corners : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            const uint32_t from = corners[i];
            const uint32_t to = corners[(i + 1) % 3];
            if (from == to || !opposite.emplace(uint64_t{from} << 32 | to, corners[(i + 2) % 3]).second) return false;
            someNeighbour[from] = to;
            ++valence[from];
        }
    }
    for (uint64_t vertex = 0; vertex < valence.size(); ++vertex) {
        if (valence[vertex] < 3 || !std::isfinite(glm::length(mesh.positions[vertex]))) return false;
        uint32_t neighbour = someNeighbour[vertex];
        for (int left = valence[vertex] - 1; left >= 0; --left) {
            const auto next = opposite.find(vertex << 32 | neighbour);
            if (next == opposite.end() || (next->second == someNeighbour[vertex]) != (left == 0)) return false;
            neighbour = next->second;
        }
    }
    return true;
}

TEST(Meshing, RandomScenesGiveClosedManifoldsThatSimplificationKeeps) {
    Dice dice(7);
    for (int round = 0; round < 25; ++round) {
        Document document = randomDocument(dice);
        document.nodes.push_back(documentOf(R"({"shape": "sphere", "radius": 0.7})").nodes[0]);
        Mesh mesh = meshOf(document, 16 + dice.below(24));
        ASSERT_TRUE(isClosedManifold(mesh)) << round;
        EXPECT_GT(volumeOf(mesh), 1) << round;
        simplify({&mesh, 1}, dice.between(0.001, 0.5));
        ASSERT_TRUE(isClosedManifold(mesh)) << round;
    }
}

TEST(Meshing, SheetsThinnerThanACellStayManifold) {
    EXPECT_TRUE(isClosedManifold(meshOf(R"({"shape": "sphere", "shell": 0.015})", 32)));
}

TEST(Meshing, KeepsTheCornersAndEdgesOfATurnedBox) {
    const Mesh mesh = meshOf(R"({"shape": "box", "rotation": [20, 35, 50]})", 32);
    const Mat3 rotation = rotationFromDegrees({20, 35, 50});
    for (int corner = 0; corner < 8; ++corner) {
        double nearest = 1;
        for (const glm::vec3& position : mesh.positions)
            nearest =
                std::min(nearest, glm::distance(Vec3(position), rotation * Box{Vec3(-0.5), Vec3(0.5)}.corner(corner)));
        // A cell is 0.05 across.
        EXPECT_LT(nearest, 0.05) << corner;
    }
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        area += glm::length(areaVector(mesh.positions[a], mesh.positions[b], mesh.positions[c])) / 2;
    EXPECT_NEAR(area, 6, 0.03);
    EXPECT_NEAR(volumeOf(mesh), 1, 3e-4);
}

TEST(Meshing, VolumesOfTheOtherShapesMatchClosedForms) {
    const std::vector<std::pair<std::string, double>> cases = {
        {R"("cylinder")", pi / 4},
        {R"("cone")", pi / 12},
        {R"("pyramid", "size": [2, 1, 1])", 2.0 / 3},
        {R"("capsule")", pi / 32 + pi / 48},
        {R"("ellipsoid", "size": [2, 1, 0.5])", pi / 6},
        {R"("extrude", "points": [[0, 0], [2, 0], [0, 1]])", 1},
        {R"("revolve", "points": [[0, 0], [1, 0], [0, 1]])", pi / 3},
        {R"("box", "twist": 120)", 1},
        {R"("box", "taper": 0.5)", 7.0 / 12},
        {R"("cylinder", "radius": 0.3, "height": 2, "bend": 180)", pi * 0.18},
        {R"("extrude", "points": [[1, 0], [0, 1], [-1, 0], [0, -1]], "smooth": [0, 1, 2, 3])", pi},
        {R"("revolve", "points": [[0, -1], [1, 0], [0, 1]], "smooth": [0, 1, 2])", 4 * pi / 3},
        {R"("curve", "closed": true, "points": [[1, 0, 0, 0.4], [0, 1, 0, 0.4], [-1, 0, 0, 0.4], [0, -1, 0, 0.4]])",
         0.32 * pi * pi},
        {R"("svg", "file": "ring.svg", "size": 10, "height": 2)", 32 * pi},
        {R"("mesh", "file": "cube.obj", "shell": 0.1)", 1 - 0.512},
        {R"("sphere", "shell": 0.25)", pi / 6 * 7 / 8},
        {R"("group", "scale": [3, 1, -0.5], "children": [{"shape": "box", "rotation": [0, 0, 45]}])", 1.5},
    };
    for (const auto& [node, volume] : cases)
        EXPECT_NEAR(volumeOf(meshOf(R"({"shape": )" + node + "}", 64)) / volume, 1, 0.005) << node;
}

TEST(Meshing, TheFoldsOnTheEdgesOfATurnedBoxAreMended) {
    const auto countInwards = [](const char* rotation) {
        const Mesh mesh = meshOf(fmt::format(R"({{"shape": "box", "rotation": {}}})", rotation), 64);
        return std::ranges::count_if(mesh.triangles, [&](const Triangle& corners) {
            return glm::dot(mesh.areaOf(corners), mesh.centreOf(corners)) < 0;
        });
    };
    EXPECT_EQ(countInwards("[20, 35, 10]"), 0);
    // At some angles, one fold can be neither flipped nor collapsed.
    EXPECT_LE(countInwards("[50, 5, 70]"), 1);
    EXPECT_LE(countInwards("[45, 45, 0]"), 1);
}

Mesh meshWithin(const std::string& nodes, double tolerance) {
    const Scene scene = prepareScene(documentOf(nodes), sampleFiles());
    const Reporter report = [](const Diagnostic& warning) { ADD_FAILURE() << warning.message; };
    return makeMeshes(device(), scene, partsOf(scene, {}, report), {.tolerance = tolerance}, report)[0];
}

TEST(Tolerance, AChamferedBoxHasFewTrianglesAndTheyAreFlat) {
    const Mesh mesh = meshWithin(R"({"shape": "box", "size": [30, 10, 20], "chamfer": 1})", 0.05);
    EXPECT_LT(mesh.triangles.size(), 200U);
    // Twelve prisms go, and each corner gives back three quarters of a unit cube.
    EXPECT_NEAR(volumeOf(mesh), 6000 - 120 + 6, 1);
    double topArea = 0;
    for (const Triangle& corners : mesh.triangles)
        topArea += std::abs(mesh.centreOf(corners).y - 5) < 0.001 ? mesh.areaOf(corners).y / 2 : 0;
    // Slivers beside a corner may tilt, within the tolerance.
    EXPECT_GT(topArea, 0.95 * 28 * 18);
}

TEST(Tolerance, KeepsAWallAndAGapThatAreThinnerThanTheFirstCells) {
    const Mesh mesh =
        meshWithin(R"({"shape": "box", "size": [4, 4, 4]}, {"shape": "box", "size": [0.04, 5, 5], "op": "subtract"},
        {"shape": "box", "size": [2, 0.04, 2], "position": [0, 3, 0]})",
                   0.03);
    EXPECT_TRUE(isClosedManifold(mesh));
    EXPECT_EQ(countPieces(mesh), 3U);
}

TEST(Simplification, MeetsABudgetAcrossSeveralMeshes) {
    std::array meshes = {meshOf(R"({"shape": "torus"})", 40), meshOf(R"({"shape": "sphere"})", 40)};
    simplify(meshes, 0, 500);
    EXPECT_EQ(meshes[0].triangles.size() + meshes[1].triangles.size(), 500U);
    EXPECT_TRUE(isClosedManifold(meshes[0]) && isClosedManifold(meshes[1]));
    EXPECT_THROW(simplify(meshes, 0, 10), Error);
}

TEST(Simplification, LeavesFewTrianglesOfABoxAndKeepsASphereWithinTheTolerance) {
    Mesh box = meshOf(R"({"shape": "box"})", 32);
    simplify({&box, 1}, 0.002);
    EXPECT_LT(box.triangles.size(), 100U);
    EXPECT_NEAR(volumeOf(box), 1, 0.002);

    Mesh ball = meshOf(R"({"shape": "sphere"})", 48);
    const size_t before = ball.triangles.size();
    simplify({&ball, 1}, 0.01);
    EXPECT_LT(ball.triangles.size(), before / 4);
    for (const auto& [a, b, c] : ball.triangles)
        ASSERT_NEAR(glm::length(ball.positions[a] + ball.positions[b] + ball.positions[c]) / 3, 0.5, 0.01);
}

TEST(Simplification, StopsWhenAskedTo) {
    Mesh box = meshOf(R"({"shape": "box"})", 8);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(simplify({&box, 1}, 0.002, 0, stop.get_token()), Interrupted);
}

}  // namespace
}  // namespace kiln::scene::test
