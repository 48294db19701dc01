#include "scene/benchmark_scene.h"
#include "scene/edit/transforms.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

std::vector<NodeId> allIds(const Document& document) {
    std::vector<NodeId> ids;
    forEachNode(document, [&](const Placed& placed) {
        ids.push_back(placed.node->id);
        return true;
    });
    return ids;
}

Document randomlyEdited(const Document& document, NodeId id, Dice& dice) {
    const int kind = dice.below(12);
    return changed(document, {id}, [&](Node& node) {
        if (kind < 6) node.position += dice.vector(-1, 1) * (kind == 0 ? 2 : 0.1);
        if (kind == 6) node.rotation = dice.vector(-180, 180);
        if (kind == 7) node.scale *= dice.vector(0.8, 1.25);
        if (kind == 8) node.color = Color{{static_cast<uint8_t>(dice.below(256)), 0, 0}};
        if (kind == 9) node.blend = dice.between(0, 0.03);
        if (kind == 10) node.shell = dice.between(0, 0.03);
        if (kind == 11) node.hidden = !node.hidden;
    });
}

// Many small things, so that one is a small part of the scene.
Document crowd(Dice& dice, bool hasEveryShape) {
    const std::vector<Shape> shapes = hasEveryShape ? std::vector<Shape>() : plainShapes();
    Document document;
    for (int count = 0; count < (hasEveryShape ? 30 : 120); ++count) {
        Node node = randomNode(dice, 2, shapes);
        if (node.op == Op::Intersect) node.op = Op::Subtract;
        node.scale = glm::sign(node.scale) * glm::min(glm::abs(node.scale), 1.2) * 0.2;
        node.blend *= 0.1;
        node.position = dice.vector(-3, 3) * Vec3(1, 0.2, 1);
        document.nodes.push_back(sealed(std::move(node)));
    }
    return document;
}

struct EditedField {
    WorkQueue queue{device()};
    Field field{device()};
    Scene scene;

    void show(Scene next) {
        scene = std::move(next);
        field.update(queue, scene.flat, scene.code);
    }

    // Returns how many root cells that has pruned.
    size_t edit(Document document) {
        const size_t before = field.rootsPruned();
        show(revised(scene, std::move(document)));
        return field.rootsPruned() - before;
    }
};

TEST(Reflattening, GivesWhatFlatteningAfreshDoes) {
    size_t patched = 0;
    forRandomSeeds([&](Dice& dice) {
        Document document = randomDocument(dice);
        FlatScene flat = flatten(document);
        const std::vector<NodeId> ids = allIds(document);
        for (int edit = 0; edit < 8; ++edit) {
            const Document next = randomlyEdited(document, ids[dice.below(ids.size())], dice);
            const FlatScene again = reflatten(flat, document, next);
            const FlatScene fresh = flatten(next);
            RC_ASSERT(again.steps == fresh.steps && again.voids == fresh.voids && again.points == fresh.points);
            RC_ASSERT(again.records.size() == fresh.records.size());
            RC_ASSERT(again.records.differences(fresh.records).empty());
            RC_ASSERT(again.finishes.differences(fresh.finishes).empty());
            RC_ASSERT(again.spheres.differences(fresh.spheres).empty());
            RC_ASSERT(again.bounds == fresh.bounds && (fresh.bounds.isEmpty() || again.reach == fresh.reach));
            patched += again.spans == flat.spans;
            flat = again;
            document = next;
        }
    });
    EXPECT_GT(patched, 400U);
}

void checkAgainstFresh(EditedField& edited, const Box& touched, Dice& dice) {
    Prober fresh(*edited.scene.document, {.isOn = false});
    const Box& whole = fresh.flat().bounds;
    std::vector<Vec3> points;
    std::vector<Probe> probes;
    for (int count = 0; count < 1500; ++count) {
        const Box& box = count % 3 == 0 || touched.isEmpty() ? whole : touched;
        probes.push_back({points.emplace_back(box.low + box.size() * dice.vector(0, 1)), 1e-3F});
    }
    const std::vector<Sample> expected = fresh.surfaces(points);
    const std::vector<Sample> found = edited.field.surfaces(edited.queue, probes);
    for (size_t i = 0; i < points.size(); ++i) {
        const double distance = expected[i].value;
        if (distance < fresh.flat().reach && distance > -fresh.flat().reach / 4) {
            RC_ASSERT(std::abs(found[i].value - distance) < 1e-6);
            RC_ASSERT(glm::distance(found[i].color, expected[i].color) < 1e-4F);
        } else {
            RC_ASSERT(found[i].value * distance > 0);
            RC_ASSERT(std::abs(found[i].value) < std::abs(distance) + 1e-5);
        }
    }
}

TEST(LocalEdits, LeaveTheFieldOfAFreshBuild) {
    EditedField edited;
    size_t localEdits = 0;
    for (uint32_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const size_t memory = size_t{1} << (seed % 4 < 2 ? 26 : 21);
        edited.field.setPruning({.detail = 0.7, .maxBytes = memory, .isEditable = true});
        const size_t before = edited.field.rootsPruned();
        edited.show(prepareScene(seed % 2 == 0 ? crowd(dice, seed == 10) : benchmarkScene(1500, seed), sampleFiles()));
        const size_t allRoots = edited.field.rootsPruned() - before;
        const std::vector<NodeId> ids = allIds(*edited.scene.document);
        NodeId id = ids[0];
        for (int edit = 0; edit < 12; ++edit) {
            // A drag edits one node again and again.
            if (dice.oneIn(2)) id = ids[dice.below(ids.size())];
            Box touched = worldBounds(*findNode(*edited.scene.document, id));
            const size_t pruned = edited.edit(randomlyEdited(*edited.scene.document, id, dice));
            touched.include(worldBounds(*findNode(*edited.scene.document, id)));
            localEdits += pruned > 0 && pruned < allRoots / 2;
            ASSERT_NO_THROW(checkAgainstFresh(edited, touched.grown(Vec3(0.2)), dice));
        }
    }
    EXPECT_GT(localEdits, 50U);
}

TEST(LocalEdits, CostOnlyWhatTheyTouch) {
    EditedField edited;
    edited.field.setPruning({.detail = 0.5, .isEditable = true});
    edited.show(prepareScene(benchmarkScene(4000, 1), sampleFiles()));
    const size_t allRoots = edited.field.rootsPruned();
    const Selection one = {edited.scene.document->nodes[2000]->id};

    EXPECT_EQ(edited.edit(changed(*edited.scene.document, one, [](Node& node) { node.color = white; })), 0U);
    Scene selected = edited.scene;
    selected.flat = std::make_shared<const FlatScene>(flatten(*selected.document, one));
    edited.show(selected);
    EXPECT_EQ(edited.field.rootsPruned(), allRoots);
    // A long drag never runs out of memory for edits.
    for (int move = 0; move < 100; ++move) {
        const size_t pruned =
            edited.edit(translated(*edited.scene.document, one, {move % 20 < 10 ? 0.01 : -0.01, 0, 0}));
        ASSERT_THAT(pruned, testing::AllOf(testing::Gt(0U), testing::Lt(allRoots / 4)));
    }
}

}  // namespace
}  // namespace kiln::scene::test
