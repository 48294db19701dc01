#include <nlohmann/json.hpp>

#include "core/text.h"
#include "scene/keys.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

std::string toJson(double number) {
    return fmt::format("{}", number == 0 ? 0.0 : number);
}

std::string toJson(int count) {
    return std::to_string(count);
}

std::string toJson(bool flag) {
    return flag ? "true" : "false";
}

std::string toJson(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string toJson(const Vec3& vector) {
    return fmt::format("[{}, {}, {}]", toJson(vector.x), toJson(vector.y), toJson(vector.z));
}

std::string toJson(const std::array<int, 3>& counts) {
    return toJson(Vec3(counts[0], counts[1], counts[2]));
}

std::string toJson(const Box& box) {
    return fmt::format("[{}, {}]", toJson(box.low), toJson(box.high));
}

std::string toJson(const std::vector<Vec2>& points) {
    std::vector<std::string> pairs;
    pairs.reserve(points.size());
    for (const Vec2& point : points) pairs.push_back(fmt::format("[{}, {}]", toJson(point.x), toJson(point.y)));
    return "[" + join(pairs, ", ") + "]";
}

std::string toJson(const Color& color) {
    return fmt::format("\"#{:02x}{:02x}{:02x}\"", color.channels[0], color.channels[1], color.channels[2]);
}

std::string toJson(const std::array<bool, 3>& axes) {
    return fmt::format("\"{}{}{}\"", axes[0] ? "x" : "", axes[1] ? "y" : "", axes[2] ? "z" : "");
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
    template <typename Value>
    void operator()(std::string_view key, const Value& value, const Value& usual, Limits = {}) {
        if (value != usual) add(key, toJson(value));
    }

    void add(std::string_view key, const std::string& json) {
        members_.push_back(fmt::format("\"{}\": {}", key, json));
    }

    void add(const Extras& extras) {
        for (const auto& [key, json] : extras) members_.push_back(fmt::format("{}: {}", toJson(key), json));
    }

    std::string text(std::string_view separator = ", ") const { return "{" + join(members_, separator) + "}"; }

private:
    std::vector<std::string> members_;
};

std::string formatNodes(const Nodes& nodes, size_t indent) {
    std::string text = "[";
    for (const NodePtr& node : nodes) {
        ObjectWriter writer;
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
    ObjectWriter writer;
    forEachKey(part, usual, writer);
    writer.add(part.extras);
    return writer.text();
}

}  // namespace

std::string formatScene(const Document& document) {
    const Document usual;
    ObjectWriter writer;
    writer.add("kiln", toJson(formatVersion));
    forEachKey(document, usual, writer);
    // No camera equals this one, so its place, target and angle are always spelt out.
    const Camera unlike = {Vec3(2 * maxLength), Vec3(2 * maxLength), 0};
    if (document.camera) writer.add("camera", formatPart(*document.camera, unlike));
    if (const std::string ground = formatPart(document.ground, usual.ground); ground != "{}")
        writer.add("ground", ground);
    const std::string lights = fmt::format("[{}, {}]", formatPart(document.lights[0], usual.lights[0]),
                                           formatPart(document.lights[1], usual.lights[1]));
    if (lights != "[{}, {}]") writer.add("lights", lights);
    writer.add(document.extras);
    writer.add("nodes", formatNodes(document.nodes, 2));
    return writer.text(",\n ") + "\n";
}

}  // namespace kiln::scene
