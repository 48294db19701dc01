#include "scene/scene_file.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

Document parsed(const std::string& text) {
    return parseScene({"test.kiln", "test.kiln", text}, [](const Diagnostic&) {});
}

TEST(SceneFiles, RoundTripExactly) {
    forRandomSeeds([](Dice& dice) {
        const Document document = randomDocument(dice);
        const Document again = parsed(formatScene(document));
        RC_ASSERT(formatScene(again) == formatScene(document));
        const std::vector<Record> before = flatten(document).records;
        const std::vector<Record> after = flatten(again).records;
        RC_ASSERT(before.size() == after.size());
        for (size_t i = 0; i < before.size(); ++i) {
            RC_ASSERT(before[i].localFromWorld == after[i].localFromWorld && before[i].sizes == after[i].sizes);
        }
        RC_ASSERT(document.nodes.back()->position == again.nodes.back()->position);
    });
}

TEST(SceneFiles, KeepEveryKeyKnownOrNot) {
    const std::string text = R"({"kiln": 1,
 "title": "Café \"noir\"",
 "unit": "cm",
 "background": "#010203",
 "fog": 0,
 "softness": 0.1,
 "camera": {"position": [3, 2, 5], "target": [0, 0, 0], "fov": 45, "orthographic": true, "lens": "wide"},
 "ground": {"visible": false, "height": 0, "color": "#ffffff", "grid": 0, "tiles": [1,2]},
 "lights": [{}, {"direction": [0, 1, 0], "color": "#ff0000", "intensity": 2, "on": null}],
 "author": {"id":18446744073709551615},
 "nodes": [
  {"name": "a", "shape": "group", "shell": 0.1, "radius": 3, "children": [
    {"shape": "code", "file": "a.metal", "entry": "f", "bounds": [[0, 0, 0], [1, 2, 3]], "lipschitz": 2, "hidden": true}]},
  {"shape": "torus", "radius": 0.30000000000000004, "tube": 1e-05, "op": "intersect", "roughness": 0.5, "repeat": [1, 2, 3], "spacing": [0, 1, 2], "radial": 5, "radialAxis": "z", "mirror": "xz"}]}
)";
    EXPECT_EQ(formatScene(parsed(text)), text);
}

TEST(Rotations, AnglesReadBackAsTheSameRotation) {
    forRandomSeeds([](Dice& dice) {
        Vec3 angles = dice.vector(-180, 180);
        if (dice.oneIn(4)) angles.y = dice.oneIn(2) ? 90 : -90;
        const Vec3 point = dice.vector(-1, 1);
        const Mat3 rotation = rotationFromDegrees(angles);
        RC_ASSERT(glm::distance(rotationFromDegrees(degreesFromRotation(rotation)) * point, rotation * point) < 1e-9);
    });
}

}  // namespace
}  // namespace kiln::scene::test
