#include "support.h"

#include "device/choose.h"
#include "scene/scene_file.h"

namespace kiln::scene::test {
namespace {

struct Workshop {
    std::unique_ptr<Device> device =
        openDevice({std::getenv("KILN_TEST_DEVICE") ? std::getenv("KILN_TEST_DEVICE") : "cpu"});
    WorkQueue queue{*device};
    Field field{*device};
    std::shared_ptr<const FlatScene> loaded;
};

Workshop& workshop() {
    // Never destroyed: a Vulkan driver may be gone by the time that statics are.
    static auto* const shared = new Workshop;
    return *shared;
}

std::vector<Probe> probesAt(const std::vector<Vec3>& points) {
    std::vector<Probe> probes;
    probes.reserve(points.size());
    for (const Vec3& point : points) probes.push_back({point, 1e-3F});
    return probes;
}

}  // namespace

Device& device() {
    return *workshop().device;
}

Document documentOf(const std::string& nodes) {
    return parseScene({"test.kiln", "test.kiln", R"({"kiln": 1, "softness": 100, "nodes": [)" + nodes + "]}"},
                      [](const Diagnostic& warning) { ADD_FAILURE() << warning.message; });
}

Node randomNode(Dice& dice, int depth, const std::vector<Shape>& shapes) {
    const auto anyShape = [&] {
        return shapes.empty() ? static_cast<Shape>(dice.below(static_cast<int>(Shape::Code)))
                              : shapes[dice.below(shapes.size())];
    };
    Node node = defaultNode(depth > 0 && dice.oneIn(3) ? Shape::Group : anyShape());
    node.id = newNodeId();
    node.op = dice.oneIn(4) ? Op::Subtract : dice.oneIn(12) ? Op::Intersect : Op::Add;
    node.blend = dice.oneIn(3) ? 0 : dice.between(0, 0.4);
    node.hidden = dice.oneIn(20);
    node.position = dice.vector(-1, 1) * (node.op == Op::Intersect ? 0.3 : 1.0);
    node.rotation = dice.vector(-180, 180);
    node.scale = dice.oneIn(3) ? dice.vector(0.5, 1.6) : Vec3(dice.between(0.6, 1.3));
    if (dice.oneIn(5)) node.pivot = dice.vector(-0.3, 0.3);
    if (node.op == Op::Intersect) node.scale *= 2.5;
    if (dice.oneIn(10)) node.scale.x *= -1;
    if (hasSize(node.shape)) node.size = dice.vector(0.3, 1.3);
    if (hasRadius(node.shape)) node.radius = dice.between(0.2, 0.6);
    if (hasHeight(node.shape)) node.height = dice.between(0.3, 1.5);
    if (node.shape != Shape::Group && dice.oneIn(3)) node.rounding = dice.between(0, 0.14);
    if (dice.oneIn(6)) node.shell = dice.between(0.03, 0.15);
    if (dice.oneIn(2))
        node.color = Color{{static_cast<uint8_t>(dice.below(256)), 128, static_cast<uint8_t>(dice.below(256))}};
    if (dice.oneIn(4)) node.metalness = dice.between(0, 1);
    if (dice.oneIn(10)) node.mirror[dice.below(3)] = true;
    if (dice.oneIn(12)) node.radial = 3;
    if (dice.oneIn(12)) node.repeat[dice.below(3)] = 2;
    for (int count = node.shape == Shape::Group ? dice.below(5) : 0; count > 0; --count)
        node.children.push_back(std::make_shared<const Node>(randomNode(dice, depth - 1, shapes)));
    return node;
}

Document randomDocument(Dice& dice, const std::vector<Shape>& shapes) {
    Document document = documentOf(R"({"shape": "sphere"})");
    document.softness.reset();
    for (int count = 1 + dice.below(10); count > 0; --count)
        document.nodes.push_back(std::make_shared<const Node>(randomNode(dice, 3, shapes)));
    return document;
}

void forRandomSeeds(const std::function<void(Dice&)>& property) {
    EXPECT_TRUE(rc::check([&] {
        Dice dice(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>())));
        property(dice);
    }));
}

Prober::Prober(const Document& document, const Pruning& pruning)
    : flat_(std::make_shared<const FlatScene>(flatten(document))), pruning_(pruning) {}

Field& Prober::field() {
    Workshop& shop = workshop();
    if (std::exchange(shop.loaded, flat_) != flat_) {
        shop.field.setPruning(pruning_);
        shop.field.update(shop.queue, flat_, std::make_shared<const ShapeCode>(loadShapeCode({}, {})));
    }
    return shop.field;
}

std::vector<float> Prober::distances(const std::vector<Vec3>& points) {
    return field().distances(workshop().queue, probesAt(points));
}

std::vector<Sample> Prober::surfaces(const std::vector<Vec3>& points) {
    return field().surfaces(workshop().queue, probesAt(points));
}

Sample Prober::hit(const Ray& ray) {
    return field().hits(workshop().queue, std::array{Probe{ray.origin, 1e-4F, ray.direction}})[0];
}

}  // namespace kiln::scene::test
