#include "metal/print/helpers.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"
#include "metal/embedded.h"

namespace kiln::metal {
namespace {

std::string builtInName(const std::string& name) {
    static const std::map<std::string, std::string> renamed = {
        {"dfdx", "dFdx"},         {"extract_bits", "bitfieldExtract"},
        {"fabs", "abs"},          {"fmax", "max"},
        {"fmin", "min"},          {"insert_bits", "bitfieldInsert"},
        {"powr", "pow"},          {"rint", "roundEven"},
        {"rsqrt", "inversesqrt"}, {"select", "mix"}};
    const auto found = renamed.find(name);
    return found == renamed.end() ? name : found->second;
}

}  // namespace

Paragraphs paragraphsOf(std::string_view text) {
    Paragraphs paragraphs;
    while (!text.empty()) {
        const bool isSkipped = text.starts_with("//") || text.starts_with('\n');
        const size_t length = isSkipped ? text.find('\n') + 1 : text.find("\n}\n") + 3;
        if (!isSkipped) {
            const size_t name = text.find(helperPrefix) + helperPrefix.size();
            paragraphs.emplace(text.substr(name, text.find('(') - name), text.substr(0, length));
        }
        text.remove_prefix(length);
    }
    return paragraphs;
}

std::string_view firstToken(std::string_view text) {
    const bool isNumber = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
    size_t length = 0;
    while (length < text.size() && (isIdentifierCharacter(text[length]) ||
                                    (isNumber && (text[length] == '.' || text.substr(length - 1, 2) == "e-")))) {
        ++length;
    }
    return text.substr(0, std::max<size_t>(length, 1));
}

std::string numericName(const Type& type, Precision precision) {
    const auto [scalar, letters] = [&]() -> std::pair<const char*, const char*> {
        if (isReal(type.element))
            return precision == Precision::Double ? std::pair("double", "d") : std::pair("float", "");
        if (type.element == Element::Bool) return {"bool", "b"};
        if (type.element == Element::Long) return {"int64_t", "i64"};
        if (type.element == Element::Ulong) return {"uint64_t", "u64"};
        return isSigned(type.element) ? std::pair("int", "i") : std::pair("uint", "u");
    }();
    if (type.isScalar()) return scalar;
    if (type.isVector()) return fmt::format("{}vec{}", letters, type.rows);
    if (type.rows == type.columns) return fmt::format("{}mat{}", letters, type.rows);
    return fmt::format("{}mat{}x{}", letters, type.columns, type.rows);
}

std::string_view Helpers::find(const std::string& name, const Type& operand) const {
    static const Paragraphs reals = paragraphsOf(embedded::real_helpers_glsl);
    static const Paragraphs doubles = paragraphsOf(embedded::double_helpers_glsl);
    static const Paragraphs integers = paragraphsOf(embedded::integer_helpers_glsl);
    static const Paragraphs textures = paragraphsOf(embedded::texture_helpers_glsl);
    const bool isWide = precision_ == Precision::Double && doubles.contains(name);
    const Paragraphs& ofNumbers = !isReal(operand.element) ? integers : isWide ? doubles : reals;
    const Paragraphs& paragraphs = operand.isNumeric() ? ofNumbers : textures;
    const auto found = paragraphs.find(name);
    return found == paragraphs.end() ? std::string_view() : found->second;
}

std::string Helpers::function(const std::string& name, const Type& operand, const Type& result) {
    const std::string_view helper = find(name, operand);
    if (helper.empty()) return builtInName(name);

    // A short and an int are one type to GLSL, so their helpers need two names.
    const bool isNarrow = bitsOf(operand.element) < 32 && helper.find("BITS") != std::string_view::npos;
    std::string printedName =
        fmt::format("{}{}{}", helperPrefix, name, isNarrow ? std::to_string(bitsOf(operand.element)) : "");
    const std::string operandName = operand.isNumeric() ? numericName(operand, precision_) : "";
    if (!printed_.insert(printedName + " " + operandName).second) return printedName;

    const size_t open = helper.find('(');
    std::string text;
    if (operand.isVector() && helper.substr(open).starts_with("(S ")) {
        function(name, operand.indexed(), result.indexed());
        const auto commas = std::ranges::count(helper.substr(0, helper.find(')')), ',');
        text = laneByLane(printedName, static_cast<int>(commas) + 1, operand, result);
    } else {
        text = instantiate(helper.substr(0, helper.find(helperPrefix)), operand, result) + printedName +
               instantiate(helper.substr(open), operand, result);
    }
    text_ += text + "\n";
    return printedName;
}

std::string Helpers::instantiate(std::string_view helper, const Type& operand, const Type& result) {
    const std::map<std::string_view, Type> types = {{"T", operand},
                                                    {"S", numeric(operand.element)},
                                                    {"U", operand.with(Element::Uint)},
                                                    {"R", result},
                                                    {"RS", numeric(result.element)}};
    std::string text;
    while (!helper.empty()) {
        const std::string_view token = firstToken(helper);
        helper.remove_prefix(token.size());
        if (const auto type = types.find(token); type != types.end()) {
            text += numericName(type->second, precision_);
        } else if (token == "BITS") {
            text += std::to_string(bitsOf(operand.element));
        } else if (token.starts_with(helperPrefix)) {
            text += function(std::string(token.substr(helperPrefix.size())), operand, result);
        } else {
            text += token;
            if (precision_ == Precision::Double && token.size() > 1 && token.find('.') != std::string_view::npos)
                text += "LF";
        }
    }
    return text;
}

std::string Helpers::laneByLane(const std::string& name, int arguments, const Type& operand, const Type& result) const {
    const auto list = [arguments](const std::string& before, const std::string& after) {
        std::vector<std::string> items;
        items.reserve(arguments);
        for (int i = 0; i < arguments; ++i) items.push_back(fmt::format("{}{}{}", before, "abc"[i], after));
        return join(items, ", ");
    };
    std::vector<std::string> lanes;
    lanes.reserve(operand.rows);
    for (int lane = 0; lane < operand.rows; ++lane) {
        lanes.push_back(fmt::format("{}({})", name, list("", {'.', "xyzw"[lane]})));
    }
    return fmt::format("{0} {1}({2}) {{\n    return {0}({3});\n}}\n", numericName(result, precision_), name,
                       list(numericName(operand, precision_) + " ", ""), join(lanes, ", "));
}

}  // namespace kiln::metal
