#include "scene/edit/history.h"
#include "scene/edit/transforms.h"
#include "scene/flat_scene.h"
#include "scene/scene_file.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

std::vector<NodeId> idsOf(const Document& document) {
    std::vector<NodeId> ids;
    forEachNode(document, [&](const Placed& placed) {
        ids.push_back(placed.node->id);
        return true;
    });
    return ids;
}

Selection someOf(const Document& document, Dice& dice) {
    std::vector<NodeId> ids = idsOf(document);
    std::erase_if(ids, [&](NodeId) { return !dice.oneIn(3); });
    return selectionOf(ids);
}

Slot anySlot(const Document& document, Dice& dice) {
    std::vector<NodeId> ids = idsOf(document);
    ids.push_back(0);
    return {ids[dice.below(ids.size())], static_cast<Slot::Side>(dice.below(3))};
}

// A warped group refuses to be ungrouped.
Draft ungroupedPlain(const Document& document, const Selection& selection) {
    return ungrouped(changed(document, selection, [](Node& node) { node.taper = node.twist = node.bend = 0; }),
                     selection);
}

Document randomlyEdited(const Document& document, Dice& dice) {
    const Selection some = someOf(document, dice);
    const Vec3 vector = dice.vector(-2, 2) * (dice.oneIn(10) ? 1e7 : 1.0);
    const Mat3 turn = rotationFromDegrees(dice.vector(-180, 180));
    switch (dice.below(12)) {
        case 0: return added(document, {sealed(randomNode(dice, 1))}, anySlot(document, dice)).document;
        case 1: return removed(document, some);
        case 2: return duplicated(document, some).document;
        case 3: return moved(document, some, anySlot(document, dice));
        case 4: return grouped(document, some).document;
        case 5: return ungroupedPlain(document, some).document;
        case 6: return pasted(document, copiedText(document, some)).document;
        case 7: return translated(document, some, vector);
        case 8: return rotated(document, some, vector, turn);
        case 9: return scaled(document, some, Vec3(0), turn, dice.oneIn(5) ? Vec3(0, 1, 1) : vector);
        case 10: return withFaceMoved(document, anySlot(document, dice).target, {dice.below(3), 1}, vector.x);
        default: return changed(document, some, [&](Node& node) { node.blend = node.shell = vector.x; });
    }
}

// Where a point of each shape is in the world.
std::map<NodeId, Vec3> landmarksOf(const Document& document) {
    std::map<NodeId, Vec3> landmarks;
    forEachNode(document, [&](const Placed& placed) {
        if (placed.node->shape != Shape::Group)
            landmarks[placed.node->id] = placed.inner().worldFromLocal({0.3, 0.2, 0.1});
        return true;
    });
    return landmarks;
}

// Stretched groups would shear what turns inside them.
Document documentWithEvenGroups(Dice& dice) {
    const Document document = randomDocument(dice);
    return changed(document, selectionOf(idsOf(document)), [](Node& node) {
        if (node.shape == Shape::Group) node.scale = glm::sign(node.scale) * node.scale.y;
    });
}

void expectMovedBy(const Affine& change, const Document& before, const Document& after) {
    const std::map<NodeId, Vec3> found = landmarksOf(after);
    RC_ASSERT(found.size() == landmarksOf(before).size());
    for (const auto& [id, point] : landmarksOf(before)) RC_ASSERT(glm::distance(found.at(id), change(point)) < 1e-3);
}

TEST(Edits, AnySequenceUndoneGivesTheStartAndRedoneTheEnd) {
    forRandomSeeds([](Dice& dice) {
        History history(std::make_shared<const Document>(randomDocument(dice)));
        const std::string start = formatScene(*history.now().document);
        for (int step = dice.below(16); step > 0; --step) {
            const Document base = *history.now().document;
            for (int moves = 1 + dice.below(2); moves > 0; --moves)
                history.propose({std::make_shared<const Document>(randomlyEdited(base, dice))});
            dice.oneIn(6) ? history.cancel() : history.commit();
            if (dice.oneIn(4)) history.undo();
            if (dice.oneIn(6)) history.redo();
        }
        const std::string end = formatScene(*history.now().document);
        int steps = 0;
        for (; history.canUndo(); ++steps) history.undo();
        RC_ASSERT(formatScene(*history.now().document) == start);
        for (; steps > 0; --steps) history.redo();
        RC_ASSERT(formatScene(*history.now().document) == end);
    });
}

TEST(Edits, LeaveAFileThatLoadsExactlyWithItsUnknownKeys) {
    forRandomSeeds([](Dice& dice) {
        Document document = randomDocument(dice);
        document.extras = {{"author", "\"me\""}};
        const Selection first = selectionOf(idsOf(document));
        document = changed(document, first, [](Node& node) { node.extras = {{"tag", "[1,2]"}}; });
        for (int step = 0; step < 8; ++step) document = randomlyEdited(document, dice);
        const std::string text = formatScene(document);
        RC_ASSERT(formatScene(parseScene({{}, "edited", text}, [](const Diagnostic&) {})) == text);
        RC_ASSERT(text.find(R"("author": "me")") != std::string::npos);
        RC_ASSERT(selectionOf(idsOf(document)).size() == idsOf(document).size());
        for (const NodeId id : idsOf(document))
            RC_ASSERT(!isSelected(first, id) || findNode(document, id)->node->extras.size() == 1);
    });
}

TEST(Edits, TransformEverySelectedPointAlike) {
    forRandomSeeds([](Dice& dice) {
        const Document document = documentWithEvenGroups(dice);
        // Children of the groups, so that each is changed within its group's frame.
        std::vector<NodeId> shapes;
        for (const auto& [id, point] : landmarksOf(document)) shapes.push_back(id);
        const Selection all = dice.oneIn(2) ? shapes : selectionOf(idsOf(document));
        const Vec3 pivot = dice.vector(-1, 1);
        const Mat3 turn = rotationFromDegrees(dice.vector(-180, 180));
        expectMovedBy({.offset = pivot}, document, translated(document, all, pivot));
        expectMovedBy({turn, pivot - turn * pivot}, document, rotated(document, all, pivot, turn));
        expectMovedBy({Mat3(2), -pivot}, document, scaled(document, all, pivot, turn, Vec3(2)));
    });
}

TEST(Edits, RegroupingMovesNothingInTheWorld) {
    forRandomSeeds([](Dice& dice) {
        const Document document = documentWithEvenGroups(dice);
        const Selection some = someOf(document, dice);
        expectMovedBy({}, document, moved(document, some, anySlot(document, dice)));
        expectMovedBy({}, document, grouped(document, some).document);
        expectMovedBy({}, document, ungroupedPlain(document, some).document);
    });
}

TEST(Edits, GroupedVoidsStillCut) {
    const Document document = documentOf(R"({"shape": "box", "size": 3},
        {"shape": "sphere", "position": [1, 0, 0], "op": "subtract", "blend": 0.1},
        {"shape": "sphere", "position": [-0.5, 0, 0], "op": "subtract", "blend": 0.1})");
    const Draft draft = grouped(document, {document.nodes[1]->id, document.nodes[2]->id});
    EXPECT_NEAR(Prober(draft.document).distance({1, 0, 0}), 0.5, 1e-5);
    EXPECT_EQ(formatScene(ungrouped(draft.document, draft.selection).document), formatScene(document));
}

TEST(Edits, AFaceMovesAndItsOppositeStays) {
    const Document document = documentOf(R"({"shape": "box", "rotation": [0, 90, 0], "scale": 2})");
    const NodeId id = document.nodes[0]->id;
    const Box box = worldBounds(*findNode(withFaceMoved(document, id, {0, 1}, 0.5), id));
    EXPECT_LT(glm::distance(box.low, Vec3(-1, -1, -2)) + glm::distance(box.high, Vec3(1)), 1e-9);
    EXPECT_GT(withFaceMoved(document, id, {0, 1}, -5).nodes[0]->size.x, 0);
}

TEST(Edits, RefuseToNestPastTheLimit) {
    Draft draft = {documentOf(R"({"shape": "box"})")};
    draft.selection = selectionOf(draft.document.nodes);
    for (int depth = 0; depth < maxGroupDepth; ++depth) draft = grouped(draft.document, draft.selection);
    EXPECT_THROW(grouped(draft.document, draft.selection), Error);
}

}  // namespace
}  // namespace kiln::scene::test
