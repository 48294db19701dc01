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
        const Document again = withImports(parsed(formatScene(document)));
        RC_ASSERT(formatScene(again) == formatScene(document));
        const SharedVector<Record> before = flatten(document).records;
        const SharedVector<Record> after = flatten(again).records;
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

TEST(SceneFiles, KeepExpressionsAndTheKeysOfThePathTracer) {
    const std::string text = R"json({"kiln": 1,
 "renderer": "path",
 "denoise": false,
 "length": 4,
 "exposure": "keys(0: -1, 2: 1)",
 "background": "transparent",
 "variables": {
  "lift": "wall * @time",
  "tint": "#ff8800",
  "wall": {"value": 2, "min": 1, "max": 5, "description": "Its thickness"},
  "way": [1, 0, 0]},
 "camera": {"position": ["wall", 2, 5], "target": "way", "fov": 45, "aperture": 0.1, "focus": "3 + lift"},
 "environment": {"preset": "studio", "color": "tint", "rotation": 30},
 "lights": [{}, {"angle": 40}, {"position": [1, 2, 3], "radius": 0.5}],
 "nodes": [
  {"shape": "box", "size": ["60 - 2 * wall", 25, 1], "scale": "wall", "pivot": [0, 1, 0], "color": "keys(0: #f00, 1: tint)", "specular": 0, "coat": 1, "transmission": 0.5, "ior": 1.33, "absorption": 2, "emission": 4, "repeat": [1, "wall", 1], "hidden": "@time > 3"},
  {"shape": "extrude", "points": [[0, 0], ["wall", 0], "way.xy + 1"]}]}
)json";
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
