#include "scene/animation/pose_code.h"

#include "core/text.h"
#include "scene/animation/formula.h"
#include "scene/embedded.h"
#include "scene/geometry.h"
#include "scene/key_numbers.h"
#include "scene/keys.h"
#include "scene/view.h"

namespace kiln::scene {
namespace {

// With every node that a formula may bring back.
Nodes withAbsentNodes(Nodes nodes) {
    constexpr double speck = 0.001;
    for (NodePtr& pointer : nodes) {
        Node node = *pointer;
        node.children = withAbsentNodes(std::move(node.children));
        if (hasFormula(node.formulas, "hidden")) node.hidden = false;
        // The sign of a blend tells a chamfered join.
        if (hasFormula(node.formulas, "blend") && node.join == Join::Chamfer) node.blend = std::max(node.blend, speck);
        if (hasFormula(node.formulas, "shell")) node.shell = std::max(node.shell, speck);
        const auto revive = [&](double& number) {
            if (!node.formulas.empty() && std::abs(number) <= minLength) number = speck;
        };
        for (double* measure : {&node.radius, &node.tube, &node.height}) revive(*measure);
        forEachNumber(node.size, revive);
        if (hasFormula(node.formulas, "scale") && smallest(glm::abs(node.scale)) <= minLength) {
            for (int axis = 0; axis < 3; ++axis) {
                if (findFormula(node.formulas, "scale", axis)) node.scale[axis] = 1;
            }
        }
        pointer = std::make_shared<const Node>(std::move(node));
    }
    return nodes;
}

// Only the kernels have the code for these, and the tables that it reads.
void refuseWhatShadersLack(const Nodes& nodes) {
    for (const NodePtr& node : nodes) {
        if (node->hidden) continue;
        const auto refuse = [&](bool isUsed, std::string_view what) {
            if (isUsed)
                fail(R"(a shader made from a scene cannot draw {}, which the node "{}" has)", what, labelOf(*node));
        };
        refuse(node->shape > Shape::Revolve && node->shape < Shape::Code,
               fmt::format(R"(the shape "{}")", nameOf(node->shape)));
        refuse(!node->smooth.empty(), "a curved outline");
        for (const auto& [key, value] : {std::pair{"chamfer", node->chamfer},
                                         {"taper", node->taper},
                                         {"twist", node->twist},
                                         {"bend", node->bend}})
            refuse(value != 0 || hasFormula(node->formulas, key), fmt::format(R"(a "{}")", key));
        refuseWhatShadersLack(node->children);
    }
}

}  // namespace

PoseCode::PoseCode(const Scene& scene) : scene_(scene), document_(*scene.document) {
    document_.nodes = withAbsentNodes(std::move(document_.nodes));
    refuseWhatShadersLack(document_.nodes);
    flat_ = flatten(document_);
    if (flat_.shapeCount > maxShadertoyShapes) {
        fail("the scene has {} shapes, counting copies, and a shader made from it can hold {}", flat_.shapeCount,
             maxShadertoyShapes);
    }
    FlatScene again;
    Flattener flattener(again);
    flattener.lineages = &lineages_;
    flattener.addList(document_.nodes, Context::outermost(document_.unit));
}

bool PoseCode::isPosed(size_t record) const {
    static const std::set<std::string> fixed = {"repeat", "radial", "points", "bounds", "lipschitz", "part"};
    const auto shapes = [](const Formula& formula) {
        return !isMaterialKey(formula.key) && !fixed.contains(formula.key);
    };
    return std::ranges::any_of(lineages_[record],
                               [&](const auto& link) { return std::ranges::any_of(link.first->formulas, shapes); });
}

std::string PoseCode::uniformFor(const Formula& formula) {
    used_.insert(formula.expression.get());
    for (const auto& [name, known] : uniforms_) {
        if (known.text == formula.text) return name;
    }
    return uniforms_.emplace_back(FormulaUniform{fmt::format("formula{}", uniforms_.size()), formula}).name;
}

template <typename Value>
std::string PoseCode::valueOf(const Formulas& formulas, std::string_view key, const Value& value) {
    const std::vector<double> numbers = numbersOf(value);
    std::vector<std::string> lanes;
    for (int number = 0; number < std::ssize(numbers);) {
        const Formula* formula = findFormula(formulas, key, number);
        lanes.push_back(formula ? uniformFor(*formula) : glslNumber(numbers[number]));
        number += formula ? formula->count : 1;
    }
    const std::string code = numbers.size() == 1 ? lanes[0] : fmt::format("vec3({})", join(lanes, ", "));
    return Colored<Value> ? fmt::format("decodedFromSrgb({})", code) : code;
}

std::string PoseCode::finishOf(size_t record) {
    const Finish& finish = flat_.finishes[record];
    std::string color = glslVector(glm::vec3(finish.color));
    std::vector<std::string> numbers;
    for (const float number : {finish.color.w, finish.metalness, finish.specular, finish.coat, finish.transmission,
                               finish.ior, finish.absorption, finish.emission}) {
        numbers.push_back(glslNumber(number));
    }
    const std::vector<std::string> still = numbers;
    for (const auto& [node, copy] : lineages_[record]) {
        if (node->color) {
            color = hasFormula(node->formulas, "color") ? valueOf(node->formulas, "color", node->color)
                                                        : glslVector(glm::vec3(finish.color));
        }
        for (size_t index = 0; index < numbers.size(); ++index) {
            const Formula* formula = findFormula(node->formulas, materialKeys[index], 0);
            constexpr size_t shares = 5;
            if (formula) {
                numbers[index] =
                    index < shares ? fmt::format("clamp({}, 0.0, 1.0)", uniformFor(*formula)) : uniformFor(*formula);
            } else if (node->*materialNumbers[index]) {
                numbers[index] = still[index];
            }
        }
    }
    return fmt::format("vec4({}, {}), {}, vec4({}, {}, {}, {}), vec2({}, {})", color, numbers[0], numbers[1],
                       numbers[4], numbers[5], numbers[3], numbers[2], numbers[7], numbers[6]);
}

std::string PoseCode::placementOf(const Lineage& lineage) {
    std::string code = "world";
    for (const auto& [node, number] : lineage) {
        const Formulas& formulas = node->formulas;
        // The end of joined copies comes after the last of them.
        const Mat3 copy = copiesOf(*node)[number % copyCountOf(*node)].linear;
        const auto [across, up, deep] = node->repeat;
        const glm::vec3 place = glm::ivec3(number % across, number / across % up, number / across / up % deep);
        std::string scale = valueOf(formulas, "scale", node->scale);
        if (hasFormula(formulas, "hidden"))
            scale += fmt::format(" * float({} == 0.0)", valueOf(formulas, "hidden", false));
        code = fmt::format(
            "placed({}, mat3({}, {}, {}),\n        {} * {}, {}, {}, {}, {})", code, glslVector(glm::vec3(copy[0])),
            glslVector(glm::vec3(copy[1])), glslVector(glm::vec3(copy[2])), valueOf(formulas, "spacing", node->spacing),
            glslVector(place), valueOf(formulas, "position", node->position),
            valueOf(formulas, "rotation", node->rotation), scale, valueOf(formulas, "pivot", node->pivot));
    }
    return code;
}

// The last four arguments of posedShape().
std::string PoseCode::shapeOf(const Node& node, const Record& record) {
    const Formulas& formulas = node.formulas;
    const std::string radius = valueOf(formulas, "radius", node.radius);
    const std::string height = valueOf(formulas, "height", node.height);
    const std::string rounding = valueOf(formulas, "rounding", node.rounding);
    const std::string tube = valueOf(formulas, "tube", node.tube);
    const Box box = localBounds(node);
    const glm::vec3 farthest = glm::max(-box.low, box.high);
    std::string half = hasSize(node.shape) ? "0.5 * " + valueOf(formulas, "size", node.size)
                                           : fmt::format("vec3({0}, 0.5 * {1}, {0})", radius, height);
    std::string sizes = fmt::format("boxSizes({}, {})", half, rounding);
    std::string centre = "vec3(0.0)";
    std::string stretch = "vec3(1.0)";
    switch (node.shape) {
        case Shape::Box: break;
        case Shape::Sphere:
        case Shape::Capsule:
            half = fmt::format("vec3({0}, max(0.5 * {1}, {0}), {0})", radius,
                               node.shape == Shape::Sphere ? "0.0" : height);
            sizes = fmt::format("boxSizes({}, {})", half, radius);
            break;
        case Shape::Ellipsoid:
            sizes = "vec4(0.0, 0.0, 0.0, 1.0)";
            stretch = half;
            break;
        case Shape::Torus:
            half = fmt::format("vec3({0}, 0.0, {0}) + {1}", radius, tube);
            sizes = fmt::format("vec4(0.0, 0.0, {}, {})", radius, tube);
            break;
        case Shape::Cylinder: sizes += " * vec4(1.0, 1.0, 0.0, 1.0)"; break;
        case Shape::Cone:
        case Shape::Pyramid:
            sizes = fmt::format("pointedSizes({}, {})", half, rounding);
            centre = fmt::format("pointedCentre({}, {})", half, rounding);
            break;
        case Shape::Extrude:
            half = fmt::format("vec3({0} + {3}, 0.5 * {1}, {2} + {3})", glslNumber(farthest.x), height,
                               glslNumber(farthest.z), rounding);
            sizes = fmt::format("vec4({}, boxSizes({}, {}).yw)", glslVector(glm::vec2(record.sizes)), half, rounding);
            break;
        default:
            half = fmt::format("{} + {}", glslVector(farthest), rounding);
            sizes = fmt::format("vec4({}, {})", glslVector(glm::vec3(record.sizes)), rounding);
            centre = glslVector(glm::vec3(geometryOf(node).centre));
    }
    return join({half, sizes, centre, stretch}, ", ");
}

// As lookOf() has them.
std::string PoseCode::lookStatements() {
    std::string code;
    const auto assign = [&](std::string_view member, const auto& part, std::string_view key, const auto& value) {
        if (hasFormula(part.formulas, key))
            code += fmt::format("    look.{} = {};\n", member, valueOf(part.formulas, key, value));
    };
    if (const std::optional<Camera>& camera = document_.camera; camera && !camera->formulas.empty()) {
        assign("eye", *camera, "position", camera->position);
        assign("target", *camera, "target", camera->target);
        code += fmt::format("    look.tanHalfFov = tan(0.5 * radians({}));\n",
                            valueOf(camera->formulas, "fov", camera->fov));
        code += "    look.targetDistance = distance(look.eye, look.target);\n";
    }
    assign("groundColor", document_.ground, "color", document_.ground.color);
    assign("groundHeight", document_.ground, "height", document_.ground.height);
    assign("gridSpacing", document_.ground, "grid", document_.ground.grid);
    assign("background", document_, "background", document_.background);
    const std::vector<QuickLight> lights = quickLightsOf(scene_);
    for (const auto& [name, source] : {std::pair{"key", lights[0].source}, {"fill", lights[1].source}}) {
        if (!source || source->formulas.empty()) continue;
        const Formulas& formulas = source->formulas;
        const glm::vec3 middle = scene_.bounds().isEmpty() ? Vec3(0) : scene_.bounds().centre();
        const std::string towards =
            source->position ? valueOf(formulas, "position", source->position) + " - " + glslVector(middle)
                             : fmt::format("normalize({})", valueOf(formulas, "direction", source->direction));
        code += fmt::format(
            "    look.{0}Direction = normalize({1});\n"
            "    look.{0}Color = 1.5 * look.exposure * {2} * {3} / dot({1}, {1});\n",
            name, towards, valueOf(formulas, "color", source->color),
            valueOf(formulas, "intensity", source->intensity));
    }
    if (!hasFormula(document_.formulas, "exposure")) return code;
    return code + fmt::format(
                      "    float gain = exp2({}) / look.exposure;\n"
                      "    look.keyColor *= gain;\n    look.fillColor *= gain;\n    look.exposure *= gain;\n",
                      valueOf(document_.formulas, "exposure", document_.exposure));
}

std::string PoseCode::definitions() {
    std::string variables;
    std::string body = lookStatements();
    for (size_t record = 0; record < lineages_.size(); ++record) {
        if (!isPosed(record)) continue;
        const auto& [node, copy] = lineages_[record].back();
        const bool endsCopies = copy == copyCountOf(*node);
        const std::string start = join({placementOf(lineages_[record]), valueOf(node->formulas, "blend", node->blend),
                                        endsCopies ? "0.0" : valueOf(node->formulas, "shell", node->shell)},
                                       ", ");
        variables += fmt::format("Posed posed{};\n", record);
        body += endsCopies || node->shape == Shape::Group
                    ? fmt::format("    posed{} = posedGroup({});\n", record, start)
                    : fmt::format("    posed{} = posedShape({},\n        {});\n", record, start,
                                  shapeOf(*node, flat_.records[record]));
    }
    if (uniforms_.empty()) return "void pose() {}\n";
    for (const auto& [name, formula] : uniforms_)
        variables += fmt::format("uniform {} {};\n", formula.expression->width == 1 ? "float" : "vec3", name);
    return fmt::format("{}\n{}\nvoid pose() {{\n{}}}\n", embedded::posing_glsl, variables, body);
}

std::set<std::string> PoseCode::frozenKeys() const {
    static const std::set<std::string> unseen = {"value", "aperture", "focus", "angle", "length", "denoise", "part"};
    std::set<std::string> keys;
    forEachFormula(document_, [&](const Formula& formula) {
        if (!used_.contains(formula.expression.get()) && !unseen.contains(formula.key)) keys.insert(formula.key);
    });
    return keys;
}

}  // namespace kiln::scene
