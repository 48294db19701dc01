#include <map>

#include "core/named.h"
#include "scene/animation/formula.h"
#include "scene/file/object_reader.h"
#include "scene/key_numbers.h"
#include "scene/scene_file.h"

namespace kiln::scene {
namespace {

constexpr size_t longestChain = 64;

// A variable is read when it is first named, since an expression that names it needs to know its width.
class VariableReader {
public:
    VariableReader(Reading& reading, const nlohmann::json& object) : reading_(reading), object_(object) {
        for (const auto& [name, value] : object.items()) names_.push_back(name);
    }

    std::vector<Variable> readAll() {
        std::vector<Variable> variables;
        variables.reserve(names_.size());
        for (const std::string& name : names_) variables.push_back(variable(name));
        return variables;
    }

private:
    const Variable& variable(const std::string& name) {
        if (const auto known = read_.find(name); known != read_.end()) return known->second;
        if (const auto start = std::ranges::find(open_, name); start != open_.end())
            refuse(name, fmt::format("depends on itself: {} -> {}", join({start, open_.end()}, " -> "), name));
        checkChain(name, open_.size());
        if (!isIdentifier(name) || isReservedName(name))
            refuse(name, "cannot be a name: use letters, digits and _, and no word that expressions already have");
        open_.push_back(name);
        Variable made{.name = name};
        const nlohmann::json& given = object_[name];
        if (given.is_object()) {
            readDetails(given, made);
        } else {
            readValue(given, made);
        }
        open_.pop_back();
        checkChain(name, chains_[name]);
        return read_[name] = std::move(made);
    }

    void checkChain(const std::string& name, size_t length) const {
        if (length >= longestChain)
            refuse(name, fmt::format("is in a chain of more than the limit of {} variables", longestChain));
    }

    void readDetails(const nlohmann::json& given, Variable& made) {
        ObjectReader reader(reading_, given, "variables." + made.name);
        const nlohmann::json* value = reader.find("value");
        if (!value) reader.refuse("value", "is missing");
        readValue(*value, made);
        reader("min", made.min, made.min);
        reader("max", made.max, made.max);
        reader("description", made.description, made.description);
        if (!reader.formulas().empty()) reader.refuse(reader.formulas()[0].key, "must be a plain number");
        if (made.min.has_value() != made.max.has_value() || made.min > made.max)
            reader.refuse("min", R"(and "max" must both be given, the lower first)");
        made.extras = reader.extras();
    }

    void readValue(const nlohmann::json& given, Variable& made) {
        const auto isNumber = [](const nlohmann::json& item) { return item.is_number(); };
        const bool isList = given.is_array() && given.size() >= 2 && given.size() <= 4;
        if (given.is_number() || (isList && std::ranges::all_of(given, isNumber))) {
            for (const nlohmann::json& item : given) made.value.push_back(item);
            return;
        }
        if (!given.is_string() && !isList)
            refuse(made.name, "must be a number, a list of 2 to 4, a colour or an expression, not " + shown(given));
        if (const std::optional<Color> color = isList ? std::nullopt : colorNamed(given)) {
            made.value = numbersOf(*color);
            made.isColor = true;
            return;
        }
        std::vector<std::string> items;
        for (const nlohmann::json& item : given)
            items.push_back(item.is_string() ? item.get<std::string>() : item.dump());
        readExpression(isList ? "[" + join(items, ", ") + "]" : items[0], made);
    }

    void readExpression(const std::string& text, Variable& made) {
        // The parser is left before another variable is read, so that their depths do not add up on the stack.
        struct Unread : std::exception {
            std::string name;
        };
        const auto lookUp = [&](std::string_view view) -> std::optional<Expression> {
            Unread named;
            named.name = view;
            if (!object_.contains(view)) return std::nullopt;
            if (!read_.contains(named.name)) throw std::move(named);
            chains_[made.name] = std::max(chains_[made.name], chains_[named.name] + 1);
            return nameExpression(named.name, static_cast<int>(read_[named.name].value.size()));
        };
        while (made.formulas.empty()) {
            try {
                made = withFormula(made, text, {lookUp, [this] { return names_; }});
            } catch (const Unread& unread) {
                variable(unread.name);
            } catch (const Error& error) {
                refuse(made.name, fmt::format("cannot be {}: {}", shown(text), error.diagnostics().front().message));
            }
        }
    }

    [[noreturn]] void refuse(const std::string& name, std::string_view complaint) const {
        failAt({reading_.source.name}, "variables: {} {}", shown(name), complaint);
    }

    Reading& reading_;
    const nlohmann::json& object_;
    std::vector<std::string> names_;
    std::map<std::string, Variable> read_;
    // How many variables, one through another, each depends on.
    std::map<std::string, size_t> chains_;
    std::vector<std::string> open_;
};

}  // namespace

std::vector<Variable> readVariables(Reading& reading, const nlohmann::json& object) {
    std::vector<Variable> variables = VariableReader(reading, object).readAll();
    reading.rules = rulesWith(variables);
    return variables;
}

std::vector<Variable> withVariable(std::vector<Variable> variables, const std::string& name, const std::string& value) {
    nlohmann::json scene = nlohmann::json::parse(formatScene({.variables = variables}));
    const nlohmann::json plain = nlohmann::json::parse(value, nullptr, false);
    nlohmann::json& entry = scene["variables"][name];
    (entry.is_object() ? entry["value"] : entry) =
        plain.is_number() || plain.is_array() ? plain : nlohmann::json(value);
    const Variable* old = findNamed(variables, name);
    const size_t width = old ? old->value.size() : 0;
    variables = parseScene({{}, {}, scene.dump()}, [](const Diagnostic&) {}).variables;
    if (width > 0 && findNamed(variables, name)->value.size() != width)
        fail("{} holds {} number{}; to change that, remove it first", name, width, width == 1 ? "" : "s");
    return variables;
}

}  // namespace kiln::scene
