#include <nlohmann/json.hpp>

#include "core/text.h"
#include "scene/key_numbers.h"
#include "scene/keys.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

std::string toJson(double number) {
    return fmt::format("{}", number == 0 ? 0.0 : number);
}

std::string toJson(bool flag) {
    return flag ? "true" : "false";
}

std::string toJson(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string toJson(const Color& color) {
    return fmt::format("\"#{:02x}{:02x}{:02x}\"", color.channels[0], color.channels[1], color.channels[2]);
}

std::string toJson(const Background& background) {
    return background.isTransparent ? R"("transparent")" : toJson(background.color);
}

std::string toJson(const std::array<bool, 3>& axes) {
    return fmt::format("\"{}{}{}\"", axes[0] ? "x" : "", axes[1] ? "y" : "", axes[2] ? "z" : "");
}

std::string toJson(const std::vector<int>& numbers) {
    return replaceAll(nlohmann::json(numbers).dump(), ",", ", ");
}

template <typename Choice>
    requires std::is_enum_v<Choice>
std::string toJson(Choice choice) {
    return '"' + nameOf(choice) + '"';
}

template <typename Value>
std::string toJson(const std::optional<Value>& value) {
    return toJson(*value);
}

class ObjectWriter {
public:
    explicit ObjectWriter(const Formulas& formulas) : formulas_(formulas) {}

    template <typename Value>
    void operator()(std::string_view key, const Value& value, const Value& usual, Limits = {}) {
        if (value == usual && !hasFormula(formulas_, key)) return;
        if constexpr (Numeric<Value> && !Colored<Value> && !std::is_same_v<Value, bool>) {
            const std::vector<double> numbers = numbersOf(value);
            const int count = static_cast<int>(numbers.size());
            const int inRow = std::is_same_v<Value, std::vector<Vec2>>   ? 2
                              : std::is_same_v<Value, std::vector<Vec4>> ? 4
                                                                         : std::min(count, 3);
            std::vector<std::string> rows;
            for (int first = 0; first < count; first += inRow) rows.push_back(row(key, numbers, first, inRow));
            add(key, rows.size() == 1 ? rows[0] : "[" + join(rows, ", ") + "]");
        } else {
            const Formula* formula = findFormula(formulas_, key, 0);
            add(key, formula ? toJson(formula->text) : toJson(value));
        }
    }

    // A number or a list of them, with expressions in the place of those that they stand for.
    std::string row(std::string_view key, const std::vector<double>& numbers, int first, int count) const {
        const Formula* formula = findFormula(formulas_, key, first);
        if (formula && formula->count == count) return toJson(formula->text);
        if (count == 1) return toJson(numbers[first]);
        std::vector<std::string> items;
        for (int number = first; number < first + count; ++number) items.push_back(row(key, numbers, number, 1));
        return "[" + join(items, ", ") + "]";
    }

    void add(std::string_view key, const std::string& json) {
        members_.push_back(fmt::format("\"{}\": {}", key, json));
    }

    void add(const Extras& extras) {
        for (const auto& [key, json] : extras) members_.push_back(fmt::format("{}: {}", toJson(key), json));
    }

    std::string text(std::string_view separator = ", ") const { return "{" + join(members_, separator) + "}"; }

private:
    const Formulas& formulas_;
    std::vector<std::string> members_;
};

std::string formatNodes(const Nodes& nodes, size_t indent) {
    std::string text = "[";
    for (const NodePtr& node : nodes) {
        ObjectWriter writer(node->formulas);
        writer("name", node->name, {});
        writer.add("shape", toJson(node->shape));
        forEachKey(*node, defaultNode(node->shape), writer);
        writer.add(node->extras);
        if (node->shape == Shape::Group) writer.add("children", formatNodes(node->children, indent + 2));
        text += fmt::format("{}\n{:{}}{}", text.size() > 1 ? "," : "", "", indent, writer.text());
    }
    return text + "]";
}

template <typename Part>
std::string formatPart(const Part& part, const Part& usual) {
    ObjectWriter writer(part.formulas);
    forEachKey(part, usual, writer);
    writer.add(part.extras);
    return writer.text();
}

std::string formatVariable(const Variable& variable) {
    ObjectWriter writer(variable.formulas);
    std::string value = writer.row("value", variable.value, 0, static_cast<int>(variable.value.size()));
    if (variable.isColor && variable.formulas.empty()) {
        Color color;
        setNumbers(color, variable.value);
        value = toJson(color);
    }
    if (!variable.min && variable.description.empty() && variable.extras.empty()) return value;
    writer.add("value", value);
    writer("min", variable.min, {});
    writer("max", variable.max, {});
    writer("description", variable.description, {});
    writer.add(variable.extras);
    return writer.text();
}

}  // namespace

std::string formatScene(const Document& document) {
    const Document usual;
    ObjectWriter writer(document.formulas);
    writer.add("kiln", std::to_string(formatVersion));
    forEachKey(document, usual, writer);
    std::vector<std::string> variables;
    variables.reserve(document.variables.size());
    for (const Variable& variable : document.variables)
        variables.push_back(fmt::format("\n  {}: {}", toJson(variable.name), formatVariable(variable)));
    if (!variables.empty()) writer.add("variables", "{" + join(variables, ",") + "}");
    // No camera equals this one, so its place, target and angle are always spelt out.
    const Camera unlike = {Vec3(2 * maxLength), Vec3(2 * maxLength), 0};
    if (document.camera) writer.add("camera", formatPart(*document.camera, unlike));
    if (const std::string ground = formatPart(document.ground, usual.ground); ground != "{}")
        writer.add("ground", ground);
    if (document.environment) writer.add("environment", formatPart(*document.environment, EnvironmentLight()));
    std::vector<std::string> lights;
    lights.reserve(document.lights.size());
    for (const Light& light : document.lights) lights.push_back(formatPart(light, defaultLight(lights.size())));
    if (lights != std::vector<std::string>(document.environment ? 0 : 2, "{}"))
        writer.add("lights", "[" + join(lights, ", ") + "]");
    if (const std::string settings = formatPart(document.exportSettings, usual.exportSettings); settings != "{}")
        writer.add("export", settings);
    writer.add(document.extras);
    writer.add("nodes", formatNodes(document.nodes, 2));
    return writer.text(",\n ") + "\n";
}

}  // namespace kiln::scene
