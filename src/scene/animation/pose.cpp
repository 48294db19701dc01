#include "scene/animation/pose.h"

#include "render/source_values.h"
#include "scene/animation/formula.h"
#include "scene/geometry.h"
#include "scene/key_numbers.h"
#include "scene/keys.h"

namespace kiln::scene {
namespace {

class Poser {
public:
    Poser(const Program& program, const Moment& moment) : values_(valuesAt(program, moment)), time_(moment.time) {}

    Pose pose(Document document) {
        for (Variable& variable : document.variables) {
            if (!variable.formulas.empty()) variable.value = values_.of(variable.name);
        }
        posePart(document, [] { return std::string("the scene"); });
        posePart(document.ground, [] { return std::string("ground"); });
        if (document.environment) posePart(*document.environment, [] { return std::string("environment"); });
        if (document.camera) poseCamera(*document.camera);
        for (size_t index = 0; index < document.lights.size(); ++index) poseLight(document.lights[index], index);
        if (std::optional<Nodes> nodes = poseNodes(document.nodes, [] { return std::string("nodes"); }))
            document.nodes = std::move(*nodes);
        return {std::move(document), std::move(fault_)};
    }

private:
    // Spelt out only if there is a fault.
    using Place = std::function<std::string()>;

    void complain(const Place& place, std::string_view key, std::string_view complaint) {
        if (fault_.empty()) fault_ = fmt::format("{}: \"{}\" {}, at {:.6g} s", place(), key, complaint, time_);
    }

    // A spring may overshoot a colour or a share, and a size may shrink to nothing. Neither is a fault.
    double limited(double number, const Limits& limits, const Place& place, std::string_view key) {
        constexpr double roundingError = 1e-9;
        const double least = limits.min == minLength ? 0 : limits.min;
        if (std::isnan(number)) {
            complain(place, key, "is not a number");
            number = 0;
        } else if (limits != share && (number < least - roundingError || number > limits.max)) {
            const std::string range = limits.min == minLength && number < 0
                                          ? "greater than zero"
                                          : fmt::format("from {} to {}", limits.min, limits.max);
            complain(place, key, fmt::format("must be {}, not {:.6g}", range, number));
        }
        number = std::clamp(number, limits.min, limits.max);
        return limits.excludesZero && std::abs(number) < minLength ? minLength : number;
    }

    template <typename Part>
    void posePart(Part& part, const Place& place) {
        auto poseKey = [&]<typename Value>(std::string_view key, Value& value, const Value&, Limits limits = {}) {
            if constexpr (Numeric<Value>) {
                if (!hasFormula(part.formulas, key)) return;
                std::vector<double> numbers = numbersOf(value);
                for (const Formula& formula : part.formulas) {
                    if (formula.key != key || formula.first + formula.count > std::ssize(numbers)) continue;
                    for (int lane = 0; lane < formula.count; ++lane) {
                        numbers[formula.first + lane] = limited(evaluateLane(*formula.expression, lane, values_),
                                                                Colored<Value> ? share : limits, place, key);
                    }
                }
                setNumbers(value, numbers);
            }
        };
        if (!part.formulas.empty()) forEachKey(part, part, poseKey);
    }

    void poseCamera(Camera& camera) {
        const Place place = [] { return std::string("camera"); };
        posePart(camera, place);
        if (glm::distance(camera.position, camera.target) >= minLength) return;
        complain(place, "target", "must not be at the camera's position");
        camera.target.z -= 1;
    }

    void poseLight(Light& light, size_t index) {
        const Place place = [index] { return fmt::format("lights[{}]", index); };
        posePart(light, place);
        if (glm::length(light.direction) >= minLength) return;
        complain(place, "direction", "must not be zero");
        light.direction = Light().direction;
    }

    void poseNode(Node& node, const Place& place) {
        posePart(node, place);
        if (smallest(node.bounds.size()) < minLength) {
            complain(place, "bounds", "must have the lower corner first");
            node.bounds.high = glm::max(node.bounds.high, node.bounds.low + 2 * minLength);
        }
        for (Vec2& point : node.points) {
            if (node.shape != Shape::Revolve || point.x >= 0) continue;
            complain(place, "points", "must have no negative radius");
            point.x = 0;
        }
        for (Vec4& point : node.controlPoints) {
            if (point.w < 0) complain(place, "points", "must have no negative radius");
            point.w = std::max(point.w, 0.0);
        }
        if (node.shape == Shape::Thread && !hasRoomForThread(node)) complain(place, "pitch", threadRule);
    }

    // Nothing if none has changed.
    std::optional<Nodes> poseNodes(const Nodes& nodes, const Place& list) {
        std::optional<Nodes> changed;
        for (size_t index = 0; index < nodes.size(); ++index) {
            const Node& before = *nodes[index];
            if (before.formulas.empty() && before.children.empty()) continue;
            const auto path = [&] { return fmt::format("{}[{}]", list(), index); };
            std::optional<Nodes> children = poseNodes(before.children, [&] { return path() + ".children"; });
            if (before.formulas.empty() && !children) continue;
            Node node = before;
            poseNode(node, [&] { return path() + (before.name.empty() ? "" : fmt::format(" (\"{}\")", before.name)); });
            if (!children && hasSameKeys(node, before)) continue;
            if (children) node.children = std::move(*children);
            if (!changed) changed = nodes;
            (*changed)[index] = std::make_shared<const Node>(std::move(node));
        }
        return changed;
    }

    ParameterValues values_;
    double time_;
    std::string fault_;
};

}  // namespace

std::vector<Parameter> parametersOf(const Document& document) {
    std::vector<Parameter> parameters;
    for (const Variable& variable : document.variables) {
        Parameter& parameter =
            parameters.emplace_back(Parameter{.name = variable.name,
                                              .type = {.rows = static_cast<int>(variable.value.size())},
                                              .value = variable.value,
                                              .description = variable.description,
                                              .isColor = variable.isColor});
        if (!variable.formulas.empty()) parameter.animation = variable.formulas[0].expression;
        if (variable.min) parameter.range = {*variable.min, *variable.max};
    }
    return parameters;
}

Pose posed(Document document, const Program& program, const Moment& moment) {
    return Poser(program, moment).pose(std::move(document));
}

Moment momentInClip(const Document& document, double time) {
    constexpr double usualLength = 10;
    const double length = time == 0 ? usualLength : lengthOf(document).value_or(usualLength);
    Moment moment{.size = {1920, 1080}, .time = time, .progress = std::clamp(time / length, 0.0, 1.0)};
    moment.frame = std::llround(time / moment.frameSeconds);
    return moment;
}

Pose posedAt(Document document, double time) {
    const Program program{.parameters = parametersOf(document)};
    const Moment moment = momentInClip(document, time);
    return posed(std::move(document), program, moment);
}

std::optional<double> lengthOf(const Document& document) {
    if (document.length) return document.length;
    const std::vector<double> times = keyTimesOf(document);
    if (times.empty() || times.back() < clipLength.min) return std::nullopt;
    return std::min(times.back(), clipLength.max);
}

}  // namespace kiln::scene
