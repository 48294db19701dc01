#include <charconv>
#include <set>

#include "core/text.h"
#include "dialect/json_source.h"
#include "scene/keys.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

using nlohmann::json;

struct Reading {
    const SourceFile& source;
    const Reporter& report;
    size_t warnings = 0;

    bool mayWarn() {
        constexpr size_t maxWarnings = 20;
        return ++warnings <= maxWarnings;
    }
};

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

// Reads the keys of one object, and keeps those that nothing asked for.
class ObjectReader {
public:
    ObjectReader(Reading& reading, const json& object, std::string place)
        : reading_(reading), object_(object), place_(std::move(place)) {
        if (!object.is_object()) failAt({reading.source.name}, "{} must be an object, not {}", place_, shown(object));
    }

    void addName(const std::string& name) { place_ += fmt::format(" ({})", shown(name)); }

    const json* find(std::string_view key) {
        key_ = known_.emplace_back(key);
        const auto found = object_.find(key);
        if (found == object_.end()) return nullptr;
        ++used_;
        return &*found;
    }

    template <typename Value>
    void operator()(std::string_view key, Value& value, const Value&, Limits limits = {}) {
        limits_ = limits;
        if (const json* given = find(key)) read(*given, value);
    }

    [[noreturn]] void refuse(std::string_view key, std::string_view complaint) const {
        failAt({reading_.source.name}, "{}: \"{}\" {}", place_, key, complaint);
    }

    void require(bool isMet, std::string_view expected, const json& given) const {
        if (!isMet) refuse(key_, fmt::format("must be {}, not {}", expected, shown(given)));
    }

    Extras extras() const {
        Extras kept;
        if (used_ == object_.size()) return kept;
        for (const auto& [key, value] : object_.items()) {
            if (std::ranges::find(known_, key) != known_.end()) continue;
            kept.emplace_back(key, value.dump());
            if (!reading_.mayWarn()) continue;
            const std::string meant = join(keysMeantBy(key), R"(" or ")");
            reading_.report({Severity::Warning,
                             fmt::format("{}: the key {} has no meaning here{}", place_, shown(key),
                                         meant.empty() ? "" : fmt::format("; did you mean \"{}\"?", meant)),
                             {reading_.source.name}});
        }
        return kept;
    }

private:
    // A measure of another shape stands for those of this one.
    std::vector<std::string> keysMeantBy(const std::string& key) const {
        static const std::set<std::string_view> measures = {"size", "radius", "tube", "height", "points", "bounds"};
        std::vector<std::string> meant;
        if (measures.contains(key) && object_.contains("shape")) {
            for (const std::string_view known : known_) {
                if (measures.contains(known)) meant.emplace_back(known);
            }
        } else if (auto nearest = nearestName(key, {known_.begin(), known_.end()})) {
            meant.push_back(std::move(*nearest));
        }
        return meant;
    }

    static std::string shown(const json& value) {
        constexpr size_t longest = 60;
        const std::string text = value.dump();
        return text.size() > longest ? fmt::format("a long {}", value.type_name()) : text;
    }

    void read(const json& given, double& number) const {
        require(given.is_number(), "a number", given);
        number = given.get<double>();
        if (limits_.excludesZero && std::abs(number) < minLength) refuse(key_, "must not be zero");
        if (number >= limits_.min && number <= limits_.max) return;
        require(limits_.min != minLength || number > 0, "greater than zero", given);
        require(false, fmt::format("from {} to {}", limits_.min, limits_.max), given);
    }

    void read(const json& given, int& count) const {
        double number = 0;
        read(given, number);
        count = static_cast<int>(number);
        require(count == number, "a whole number", given);
    }

    void read(const json& given, bool& flag) const {
        require(given.is_boolean(), "true or false", given);
        flag = given.get<bool>();
    }

    void read(const json& given, std::string& text) const {
        require(given.is_string(), "text", given);
        text = given.get<std::string>();
    }

    void readList(const json& given, auto& list, int length) const {
        if (!given.is_array() || std::ssize(given) != length)
            require(false, fmt::format("a list of {} numbers", length), given);
        for (int index = 0; index < length; ++index) read(given[index], list[index]);
    }

    void read(const json& given, std::array<int, 3>& counts) const { readList(given, counts, 3); }

    void read(const json& given, Vec3& vector) const {
        if (!given.is_number() || (key_ != "scale" && key_ != "size")) return readList(given, vector, 3);
        read(given, vector.x);
        vector = Vec3(vector.x);
    }

    void read(const json& given, Box& box) const {
        constexpr std::string_view form = "two corners, the lower first, as in [[-1, -1, -1], [1, 1, 1]]";
        require(given.is_array() && given.size() == 2, form, given);
        read(given[0], box.low);
        read(given[1], box.high);
        require(smallest(box.size()) >= minLength, form, given);
    }

    void read(const json& given, std::vector<Vec2>& points) const {
        require(given.is_array() && given.size() >= 3 && given.size() <= maxPolygonPoints,
                fmt::format("a list of 3 to {} points", maxPolygonPoints), given);
        points.resize(given.size());
        for (size_t index = 0; index < points.size(); ++index) readList(given[index], points[index], 2);
    }

    void read(const json& given, Color& color) const {
        std::string text = given.is_string() ? given.get<std::string>() : "";
        if (text.size() == 4) text = {text[0], text[1], text[1], text[2], text[2], text[3], text[3]};
        uint32_t code = 0;
        const char* end = text.data() + text.size();
        require(text.size() == 7 && text[0] == '#' && std::from_chars(&text[1], end, code, 16).ptr == end,
                "a colour such as \"#e0602a\"", given);
        for (int channel = 0; channel < 3; ++channel) color.channels[channel] = code >> (16 - 8 * channel);
    }

    void read(const json& given, std::array<bool, 3>& axes) const {
        const std::string letters = given.is_string() ? lowerCase(given.get<std::string>()) : "?";
        require(letters.find_first_not_of("xyz") == std::string::npos, R"(axes such as "x" or "xz")", given);
        for (const char letter : letters) axes[letter - 'x'] = true;
    }

    template <typename Choice>
        requires std::is_enum_v<Choice>
    void read(const json& given, Choice& choice) const {
        std::string text;
        read(given, text);
        const std::vector<std::string>& names = namesOf(choice);
        const auto found = std::ranges::find(names, text);
        if (found == names.end())
            refuse(key_, fmt::format("is unknown: {}; choose from {}", shown(given), join(names, ", ")));
        choice = static_cast<Choice>(found - names.begin());
    }

    template <typename Value>
    void read(const json& given, std::optional<Value>& value) const {
        read(given, value.emplace());
    }

    Reading& reading_;
    const json& object_;
    std::string place_;
    std::vector<std::string_view> known_;
    size_t used_ = 0;
    std::string_view key_;
    Limits limits_;
};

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
    if (shape == Shape::Code && node.file.empty()) reader.refuse("file", "is missing");
    if (shape == Shape::Revolve && std::ranges::any_of(node.points, [](const Vec2& point) { return point.x < 0; }))
        reader.refuse("points", "must have no negative radius");
    if (shape == Shape::Group) {
        if (depth == maxGroupDepth)
            reader.refuse("children", fmt::format("nests past the limit of {} groups", maxGroupDepth));
        node.children = readNodes(reading, reader, "children", path + ".children", depth + 1);
    }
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
    part.extras = reader.extras();
    return reader;
}

void readLights(Reading& reading, ObjectReader& scene, Lights& lights) {
    const json* list = scene.find("lights");
    if (!list) return;
    scene.require(list->is_array() && list->size() <= lights.size(), "a list of at most two lights", *list);
    for (size_t index = 0; index < list->size(); ++index) {
        const ObjectReader light = readPart(reading, (*list)[index], fmt::format("lights[{}]", index), lights[index]);
        if (glm::length(lights[index].direction) < minLength) light.refuse("direction", "must not be zero");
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
    Reading reading{source, report};
    ObjectReader scene(reading, root, "the scene");
    checkVersion(scene);
    warnOfRepeatedKeys(reading);

    Document document;
    forEachKey(document, document, scene);
    if (const json* given = scene.find("camera")) {
        Camera& camera = document.camera.emplace();
        const ObjectReader reader = readPart(reading, *given, "camera", camera);
        if (glm::distance(camera.position, camera.target) < minLength)
            reader.refuse("target", "must not be at the camera's position");
    }
    if (const json* given = scene.find("ground")) readPart(reading, *given, "ground", document.ground);
    readLights(reading, scene, document.lights);
    document.nodes = readNodes(reading, scene, "nodes", "nodes", 0);
    document.extras = scene.extras();
    return document;
}

Document readScene(const std::filesystem::path& path, const Reporter& report) {
    return parseScene(readSource(path, maxSceneBytes), report);
}

}  // namespace kiln::scene
