#include "scene/file/object_reader.h"

#include <charconv>
#include <set>

#include "scene/animation/formula.h"
#include "scene/scene_file.h"

namespace kiln::scene {

std::string shown(const nlohmann::json& value) {
    constexpr size_t longest = 60;
    const std::string text = value.dump();
    return text.size() > longest ? fmt::format("a long {}", value.type_name()) : text;
}

std::optional<Color> colorNamed(std::string text) {
    if (text.size() == 4) text = {text[0], text[1], text[1], text[2], text[2], text[3], text[3]};
    uint32_t code = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, code, 16).ptr != end) return std::nullopt;
    Color color;
    for (int channel = 0; channel < 3; ++channel) color.channels[channel] = code >> (16 - 8 * channel);
    return color;
}

ObjectReader::ObjectReader(Reading& reading, const Json& object, std::string place)
    : reading_(reading), object_(object), place_(std::move(place)) {
    if (!object.is_object()) failAt({reading.source.name}, "{} must be an object, not {}", place_, shown(object));
}

const nlohmann::json* ObjectReader::find(std::string_view key) {
    key_ = known_.emplace_back(key);
    const auto found = object_.find(key);
    if (found == object_.end()) return nullptr;
    ++used_;
    return &*found;
}

void ObjectReader::refuse(std::string_view key, std::string_view complaint) const {
    failAt({reading_.source.name}, "{}: \"{}\" {}", place_, key, complaint);
}

void ObjectReader::require(bool isMet, std::string_view expected, const Json& given) const {
    if (!isMet) refuse(key_, fmt::format("must be {}, not {}", expected, shown(given)));
}

Extras ObjectReader::extras() const {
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

// A measure of another shape stands for those of this one.
std::vector<std::string> ObjectReader::keysMeantBy(const std::string& key) const {
    static const std::set<std::string_view> measures = {"size",   "radius", "tube",    "height",
                                                        "points", "bounds", "diameter"};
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

bool ObjectReader::readFormula(const Json& given, int count, std::string_view expected) {
    if (!given.is_string()) return false;
    try {
        formulas_.push_back(parseFormula({std::string(key_), nextNumber_, count, given}, reading_.rules));
    } catch (const Error& error) {
        refuse(key_, fmt::format("must be {}, or an expression, not {}: {}", expected, shown(given),
                                 error.diagnostics().front().message));
    }
    nextNumber_ += count;
    return true;
}

void ObjectReader::readList(const Json& given, auto& list, int length) {
    const std::string_view expected = length == 2   ? "a list of 2 numbers"
                                      : length == 3 ? "a list of 3 numbers"
                                                    : "a list of x, y, z and a radius";
    if (readFormula(given, length, expected)) return;
    require(given.is_array() && std::ssize(given) == length, expected, given);
    for (int index = 0; index < length; ++index) read(given[index], list[index]);
}

void ObjectReader::read(const Json& given, double& number) {
    if (readFormula(given, 1, "a number")) return;
    require(given.is_number(), "a number", given);
    ++nextNumber_;
    number = given.get<double>();
    if (limits_.excludesZero && std::abs(number) < minLength) refuse(key_, "must not be zero");
    if (number >= limits_.min && number <= limits_.max) return;
    require(limits_.min != minLength || number > 0, "greater than zero", given);
    require(false, fmt::format("from {} to {}", limits_.min, limits_.max), given);
}

void ObjectReader::read(const Json& given, int& count) {
    double number = count;
    read(given, number);
    count = static_cast<int>(number);
    require(count == number, "a whole number", given);
}

void ObjectReader::read(const Json& given, bool& flag) {
    if (readFormula(given, 1, "true or false")) return;
    require(given.is_boolean(), "true or false", given);
    flag = given.get<bool>();
}

void ObjectReader::read(const Json& given, std::string& text) {
    require(given.is_string(), "text", given);
    text = given.get<std::string>();
}

void ObjectReader::read(const Json& given, std::array<int, 3>& counts) {
    readList(given, counts, 3);
}

void ObjectReader::read(const Json& given, Vec3& vector) {
    if (!given.is_number() || (key_ != "scale" && key_ != "size")) return readList(given, vector, 3);
    read(given, vector.x);
    vector = Vec3(vector.x);
}

void ObjectReader::read(const Json& given, Box& box) {
    constexpr std::string_view form = "two corners, the lower first, as in [[-1, -1, -1], [1, 1, 1]]";
    require(given.is_array() && given.size() == 2, form, given);
    const size_t formulasBefore = formulas_.size();
    read(given[0], box.low);
    read(given[1], box.high);
    require(formulas_.size() > formulasBefore || smallest(box.size()) >= minLength, form, given);
}

void ObjectReader::read(const Json& given, std::vector<Vec2>& points) {
    require(given.is_array() && given.size() >= 3 && given.size() <= maxPolygonPoints,
            fmt::format("a list of 3 to {} points", maxPolygonPoints), given);
    points.assign(given.size(), Vec2(0));
    for (size_t index = 0; index < points.size(); ++index) readList(given[index], points[index], 2);
}

void ObjectReader::read(const Json& given, std::vector<Vec4>& points) {
    require(given.is_array() && given.size() >= 2 && given.size() <= maxPolygonPoints,
            fmt::format("a list of 2 to {} points", maxPolygonPoints), given);
    points.assign(given.size(), Vec4(0));
    for (size_t index = 0; index < points.size(); ++index) readList(given[index], points[index], 4);
}

void ObjectReader::read(const Json& given, std::vector<int>& numbers) {
    const auto isIndex = [](const Json& item) { return item.is_number_unsigned() && item < maxPolygonPoints; };
    require(given.is_array() && std::ranges::all_of(given, isIndex), "a list of the numbers of points, from 0", given);
    const auto distinct = given.get<std::set<int>>();
    numbers.assign(distinct.begin(), distinct.end());
}

void ObjectReader::read(const Json& given, Color& color) {
    constexpr std::string_view form = "a colour such as \"#e0602a\"";
    require(given.is_string(), form, given);
    if (const std::optional<Color> named = colorNamed(given)) {
        color = *named;
    } else {
        readFormula(given, 3, form);
    }
}

void ObjectReader::read(const Json& given, Background& background) {
    background.isTransparent = given == "transparent";
    if (!background.isTransparent) read(given, background.color);
}

void ObjectReader::read(const Json& given, std::array<bool, 3>& axes) {
    const std::string letters = given.is_string() ? lowerCase(given.get<std::string>()) : "?";
    require(letters.find_first_not_of("xyz") == std::string::npos, R"(axes such as "x" or "xz")", given);
    for (const char letter : letters) axes[letter - 'x'] = true;
}

}  // namespace kiln::scene
