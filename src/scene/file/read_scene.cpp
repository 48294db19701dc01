#include <set>

#include "core/text.h"
#include "dialect/json_source.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/file/object_reader.h"
#include "scene/geometry.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

using nlohmann::json;

// The parser keeps the last of them and says nothing, so this reads the text, which is known to be JSON.
void warnOfRepeatedKeys(Reading& reading) {
    const std::string_view text = reading.source.text;
    std::vector<std::set<std::string_view>> openObjects;
    size_t lastQuote = 0;
    std::string_view lastText;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{') openObjects.emplace_back();
        if (text[at] == '}') openObjects.pop_back();
        if (text[at] == ':' && !openObjects.back().insert(lastText).second && reading.mayWarn()) {
            reading.report({Severity::Warning,
                            fmt::format("the key {} is repeated, and only the last counts", lastText),
                            reading.source.locateOffset(lastQuote)});
        }
        if (text[at] != '"') continue;
        for (lastQuote = at++; text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
        lastText = text.substr(lastQuote, at + 1 - lastQuote);
    }
}

void checkShape(const ObjectReader& reader, const Node& node) {
    if (hasFile(node.shape) && node.file.empty()) reader.refuse("file", "is missing");
    if ((node.shape == Shape::Revolve &&
         std::ranges::any_of(node.points, [](const Vec2& point) { return point.x < 0; })) ||
        std::ranges::any_of(node.controlPoints, [](const Vec4& point) { return point.w < 0; })) {
        reader.refuse("points", "must have no negative radius");
    }
    if (!node.smooth.empty() && node.smooth.back() >= std::ssize(node.points))
        reader.refuse("smooth", fmt::format("names point {}, but the points are numbered 0 to {}", node.smooth.back(),
                                            node.points.size() - 1));
    // With expressions, the numbers are known only when it is posed.
    if (node.shape == Shape::Thread && reader.formulas().empty() && !hasRoomForThread(node))
        reader.refuse("pitch", threadRule);
}

Nodes readNodes(Reading& reading, ObjectReader& owner, std::string_view key, const std::string& path, int depth);

NodePtr readNode(Reading& reading, const json& object, const std::string& path, int depth) {
    ObjectReader reader(reading, object, path);
    std::string name;
    reader("name", name, name);
    if (!name.empty()) reader.addName(name);
    if (!object.contains("shape")) reader.refuse("shape", "is missing");
    Shape shape{};
    reader("shape", shape, shape);

    Node node = defaultNode(shape);
    node.id = newNodeId();
    node.name = std::move(name);
    forEachKey(node, node, reader);
    checkShape(reader, node);
    if (shape == Shape::Group) {
        if (depth == maxGroupDepth)
            reader.refuse("children", fmt::format("nests past the limit of {} groups", maxGroupDepth));
        node.children = readNodes(reading, reader, "children", path + ".children", depth + 1);
    }
    node.formulas = reader.formulas();
    node.extras = reader.extras();
    return std::make_shared<const Node>(std::move(node));
}

Nodes readNodes(Reading& reading, ObjectReader& owner, std::string_view key, const std::string& path, int depth) {
    Nodes nodes;
    const json* list = owner.find(key);
    if (!list) return nodes;
    owner.require(list->is_array(), "a list of nodes", *list);
    for (const json& item : *list)
        nodes.push_back(readNode(reading, item, fmt::format("{}[{}]", path, nodes.size()), depth));
    return nodes;
}

template <typename Part>
ObjectReader readPart(Reading& reading, const json& object, const std::string& place, Part& part) {
    ObjectReader reader(reading, object, place);
    forEachKey(part, part, reader);
    part.formulas = reader.formulas();
    part.extras = reader.extras();
    return reader;
}

void readEnvironment(Reading& reading, const json& given, EnvironmentLight& environment) {
    const std::vector<std::string>& presets = namesOf(Preset());
    const bool isFile = given.is_string() && given.get<std::string>().find('.') != std::string::npos;
    const json object = given.is_string() ? json{{isFile ? "file" : "preset", given}} : given;
    const ObjectReader reader = readPart(reading, object, "environment", environment);
    if (!environment.file.empty() && environment.preset != Preset::Plain)
        reader.refuse("preset", R"(and "file" cannot both be given)");
    if (std::ranges::count(presets, environment.file) > 0)
        reader.refuse("file",
                      fmt::format(R"(is "{0}"; for the built-in one, write "preset": "{0}")", environment.file));
}

void readLights(Reading& reading, ObjectReader& scene, Lights& lights) {
    const json* list = scene.find("lights");
    if (!list) return;
    scene.require(list->is_array() && list->size() <= maxLights, fmt::format("a list of at most {} lights", maxLights),
                  *list);
    for (size_t index = 0; index < list->size(); ++index) {
        if (index == lights.size()) lights.push_back(defaultLight(index));
        const ObjectReader light = readPart(reading, (*list)[index], fmt::format("lights[{}]", index), lights[index]);
        if (glm::length(lights[index].direction) < minLength) light.refuse("direction", "must not be zero");
        const json& given = (*list)[index];
        const bool isBall = given.contains("position");
        for (const std::string_view key : {"direction", "angle", "radius"}) {
            if (!given.contains(key) || isBall == (key == "radius") || !reading.mayWarn()) continue;
            reading.report({Severity::Warning,
                            fmt::format(R"(lights[{}]: "{}" does nothing in a light {} a "position")", index, key,
                                        isBall ? "with" : "without"),
                            {reading.source.name}});
        }
    }
}

void checkVersion(ObjectReader& scene) {
    const json* version = scene.find("kiln");
    if (!version) scene.refuse("kiln", "is missing; a scene begins with {\"kiln\": 1");
    scene.require(version->is_number() && *version >= 1, "the format's version, such as 1", *version);
    if (*version > formatVersion) {
        scene.refuse("kiln", fmt::format("is {}: a newer format version than this Kiln reads, which is {}",
                                         version->dump(), formatVersion));
    }
}

}  // namespace

bool isScenePath(const std::filesystem::path& path) {
    return extensionOf(path) == ".kiln";
}

Document parseScene(const SourceFile& source, const Reporter& report) {
    const json root = parseJson(source);
    Reading reading{source, report, rulesWith({})};
    ObjectReader scene(reading, root, "the scene");
    checkVersion(scene);
    warnOfRepeatedKeys(reading);

    Document document;
    if (const json* given = scene.find("variables")) {
        scene.require(given->is_object() && given->size() <= maxVariables,
                      fmt::format("an object of at most {} names and values", maxVariables), *given);
        document.variables = readVariables(reading, *given);
    }
    forEachKey(document, document, scene);
    document.formulas = scene.formulas();
    if (const json* given = scene.find("camera")) {
        Camera& camera = document.camera.emplace();
        const ObjectReader reader = readPart(reading, *given, "camera", camera);
        if (camera.formulas.empty() && glm::distance(camera.position, camera.target) < minLength)
            reader.refuse("target", "must not be at the camera's position");
    }
    if (const json* given = scene.find("ground")) readPart(reading, *given, "ground", document.ground);
    if (const json* given = scene.find("environment")) {
        readEnvironment(reading, *given, document.environment.emplace());
        document.lights.clear();
    }
    if (const json* given = scene.find("export")) {
        const ObjectReader reader = readPart(reading, *given, "export", document.exportSettings);
        if (!reader.formulas().empty()) reader.refuse(reader.formulas()[0].key, "must be a plain value");
    }
    readLights(reading, scene, document.lights);
    document.nodes = readNodes(reading, scene, "nodes", "nodes", 0);
    document.extras = scene.extras();
    return posedAt(std::move(document), 0).document;
}

Document readScene(const std::filesystem::path& path, const Reporter& report) {
    return parseScene(readSource(path, maxSceneBytes), report);
}

}  // namespace kiln::scene
