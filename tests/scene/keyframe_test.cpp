#include "scene/animation/keyframes.h"
#include "scene/animation/pose.h"
#include "scene/edit/transforms.h"
#include "scene/scene_file.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

Vec3 positionAt(const Document& document, double time) {
    return posedAt(document, time).document.nodes[0]->position;
}

TEST(Keyframes, EachMoveIsFoundAgainAtItsTimeAfterSaving) {
    forRandomSeeds([](Dice& dice) {
        Document document = documentOf(R"({"shape": "box", "position": [1, 2, 3]})");
        const Selection box = selectionOf(document.nodes);
        std::map<double, Vec3> expected = {{0, {1, 2, 3}}};
        for (int move = 0; move < 6; ++move) {
            const double time = (1 + dice.below(8)) / 4.0;
            const Document before = posedAt(document, time).document;
            const Document edited = translated(before, box, dice.vector(-1, 1));
            expected[time] = edited.nodes[0]->position;
            document = keyed(before, edited, time, move == 0).document;
        }
        const Document saved = parseScene({{}, "a.kiln", formatScene(document)}, {});
        RC_ASSERT(saved.nodes[0]->formulas.size() == 1U);
        for (const auto& [time, position] : expected)
            RC_ASSERT(glm::distance(positionAt(saved, time), position) < 1e-5);
    });
}

TEST(Keyframes, AnExpressionHoldsItsNumberAndLeavesTheOthersFree) {
    const Document before = posedAt(documentOf(R"({"shape": "box", "position": [0, "2 * @time", 0]})"), 1).document;
    const KeyedEdit edit = keyed(before, translated(before, selectionOf(before.nodes), {5, 5, 0}), 1, false);
    EXPECT_EQ(edit.heldKey, "position");
    EXPECT_EQ(positionAt(edit.document, 3), Vec3(5, 6, 0));
}

TEST(Keyframes, AVariableIsKeyedAndNotWhatFollowsIt) {
    const Document before = parseScene(
        {{},
         "a.kiln",
         R"({"kiln": 1, "variables": {"lift": 1}, "nodes": [{"shape": "box", "position": [0, "lift", 0]}]})"},
        {});
    Document edited = before;
    edited.variables[0].value = {3};
    const KeyedEdit edit = keyed(before, edited, 2, true);
    EXPECT_EQ(edit.heldKey, "");
    EXPECT_EQ(edit.document.nodes, before.nodes);
    EXPECT_EQ(positionAt(edit.document, 1), Vec3(0, 2, 0));
}

TEST(Pivots, MoveWithoutMovingTheNode) {
    forRandomSeeds([](Dice& dice) {
        const Node node = randomNode(dice, 0);
        const Vec3 point = dice.vector(-1, 1);
        RC_ASSERT(glm::distance(parentFromLocal(withPivot(node, dice.vector(-2, 2)))(point),
                                parentFromLocal(node)(point)) < 1e-5);
    });
}

TEST(Edits, RefuseToMakeAnAnimatedNodeJump) {
    const Document document = documentOf(R"({"shape": "box", "position": [0, "@time", 0]},
        {"shape": "group", "position": [1, 0, 0], "children": []})");
    const Selection box = {document.nodes[0]->id};
    EXPECT_THROW(moved(document, box, {document.nodes[1]->id, Slot::Side::Inside}), Error);
    EXPECT_EQ(findNode(posedAt(grouped(document, box).document, 2).document, box[0])->origin(), Vec3(0, 2, 0));
}

}  // namespace
}  // namespace kiln::scene::test
