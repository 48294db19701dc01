#include "support.h"

#include "core/output_file.h"
#include "device/choose.h"
#include "scene/scene_file.h"
#include "scene/shapes/imports.h"

namespace kiln::scene::test {
namespace {

struct SharedField {
    std::unique_ptr<Device> device =
        openDevice({std::getenv("KILN_TEST_DEVICE") ? std::getenv("KILN_TEST_DEVICE") : "cpu"});
    WorkQueue queue{*device};
    // Without features, and with them all. So each is compiled once.
    std::array<Field, 2> fields = {Field(*device), Field(*device)};
    std::shared_ptr<const FlatScene> loaded;
};

SharedField& sharedField() {
    // Never destroyed: a Vulkan driver may be gone by the time that statics are.
    static auto* const shared = new SharedField;
    return *shared;
}

std::vector<Probe> probesAt(const std::vector<Vec3>& points) {
    std::vector<Probe> probes;
    probes.reserve(points.size());
    for (const Vec3& point : points) probes.push_back({point, 1e-3F});
    return probes;
}

void addModifiers(Node& node, Dice& dice, int depth) {
    if (node.op == Op::Add && dice.oneIn(8)) node.op = Op::Paint;
    if (dice.oneIn(4)) node.join = Join::Chamfer;
    if (hasChamfer(node.shape) && dice.oneIn(4)) node.chamfer = dice.between(0, 0.2);
    if (hasPoints(node.shape) && dice.oneIn(2)) node.smooth = {0, 2, 3};
    if (node.shape == Shape::Thread) node.clearance = dice.between(0, 0.03);
    if (node.shape == Shape::Curve) {
        node.closed = dice.oneIn(3);
        node.controlPoints.resize(2 + dice.below(4));
        for (Vec4& point : node.controlPoints) point = {dice.vector(-0.6, 0.6), dice.between(0, 0.3)};
    }
    // Deeper nesting could pass the limit on warps.
    if (node.shape == Shape::Group && depth > 1) return;
    if (dice.oneIn(10)) node.taper = dice.between(-1, 1);
    if (dice.oneIn(10)) node.twist = dice.between(-200, 200);
    if (dice.oneIn(10)) node.bend = dice.between(-200, 200);
}

}  // namespace

Device& device() {
    return *sharedField().device;
}

CodeOptions sampleFiles() {
    static const ScratchFolder folder;
    static const CodeOptions options = [] {
        writeFile(folder.path() / "ring.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 12 12">
            <circle cx="6" cy="6" r="4" fill="none" stroke="red" stroke-width="2"/></svg>)");
        // The cube from -0.5 to 0.5, with one face turned over and half of another missing.
        std::string cube;
        for (int corner = 0; corner < 8; ++corner)
            cube += fmt::format("v {} {} {}\n", (corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5);
        writeFile(folder.path() / "cube.obj",
                  cube + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 3 7 5 1\nf 2 4 8\n");
        return CodeOptions{folder.path() / "test.kiln"};
    }();
    return options;
}

Document withImports(Document document) {
    static Importer importer;
    document.nodes = importer.import(document.nodes, sampleFiles()).value_or(document.nodes);
    for (const Diagnostic& error : importer.errors()) ADD_FAILURE() << error.message;
    return document;
}

Scene sceneOf(Document document) {
    Scene scene = prepareScene(std::move(document), sampleFiles());
    const auto flat = std::make_shared<FlatScene>(*scene.flat);
    flat->features = ModifiersFeature | TablesFeature;
    scene.flat = flat;
    return scene;
}

Document documentOf(const std::string& nodes) {
    return withImports(
        parseScene({"test.kiln", "test.kiln", R"({"kiln": 1, "softness": 100, "nodes": [)" + nodes + "]}"},
                   [](const Diagnostic& warning) { ADD_FAILURE() << warning.message; }));
}

std::vector<Shape> plainShapes() {
    std::vector<Shape> shapes(static_cast<size_t>(Shape::Curve));
    for (size_t index = 0; index < shapes.size(); ++index) shapes[index] = static_cast<Shape>(index);
    return shapes;
}

Node randomNode(Dice& dice, int depth, const std::vector<Shape>& shapes) {
    const auto anyShape = [&] {
        return shapes.empty()
                   ? static_cast<Shape>(dice.below(static_cast<int>(dice.oneIn(4) ? Shape::Code : Shape::Curve)))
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
    if (hasFile(node.shape)) node.file = node.shape == Shape::Svg ? "ring.svg" : "cube.obj";
    if (shapes.empty()) addModifiers(node, dice, depth);
    if (hasRounding(node.shape) && dice.oneIn(3)) node.rounding = dice.between(0, 0.14);
    if (dice.oneIn(6)) node.shell = dice.between(0.03, 0.15);
    if (dice.oneIn(2))
        node.color = Color{{static_cast<uint8_t>(dice.below(256)), 128, static_cast<uint8_t>(dice.below(256))}};
    if (dice.oneIn(4)) node.metalness = dice.between(0, 1);
    if (dice.oneIn(10)) node.mirror[dice.below(3)] = true;
    if (dice.oneIn(12)) node.radial = 3;
    if (dice.oneIn(12)) node.repeat[dice.below(3)] = 2;
    for (int count = node.shape == Shape::Group ? dice.below(5) : 0; count > 0; --count)
        node.children.push_back(std::make_shared<const Node>(randomNode(dice, depth - 1, shapes)));
    return *withImports({.nodes = {std::make_shared<const Node>(std::move(node))}}).nodes[0];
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
    SharedField& shared = sharedField();
    Field& field = shared.fields[flat_->features == 0 ? 0 : 1];
    if (std::exchange(shared.loaded, flat_) != flat_) {
        const auto flat = std::make_shared<FlatScene>(*flat_);
        if (flat->features != 0) flat->features = ModifiersFeature | TablesFeature;
        field.setPruning(pruning_);
        field.update(shared.queue, flat, std::make_shared<const ShapeCode>(loadShapeCode({}, {})));
    }
    return field;
}

std::vector<float> Prober::distances(const std::vector<Vec3>& points) {
    return field().distances(sharedField().queue, probesAt(points));
}

std::vector<Sample> Prober::surfaces(const std::vector<Vec3>& points) {
    return field().surfaces(sharedField().queue, probesAt(points));
}

Sample Prober::hit(const Ray& ray) {
    return field().hits(sharedField().queue, std::array{Probe{ray.origin, 1e-4F, ray.direction}})[0];
}

}  // namespace kiln::scene::test
