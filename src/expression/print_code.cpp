#include "expression/print_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <ranges>

#include "core/text.h"
#include "expression/embedded.h"

namespace kiln {
namespace {

constexpr std::string_view libraryPrefix = "kiln_";

// "kiln_mod" of "float kiln_mod(float a, ...".
std::string firstLibraryName(std::string_view code) {
    const size_t start = code.find(libraryPrefix);
    return start == std::string_view::npos ? "" : std::string(code.substr(start, code.find('(', start) - start));
}

}  // namespace

CodePrinter::CodePrinter(CodeLanguage language, Host host, std::string prefix)
    : language_(language), host_(std::move(host)), prefix_(std::move(prefix)) {}

std::string CodePrinter::number(double value) const {
    return language_ == CodeLanguage::JavaScript ? fmt::format("{}", value) : glslNumber(value);
}

std::string CodePrinter::helper(std::string_view name) {
    if (language_ == CodeLanguage::JavaScript) return fmt::format("kilnMath.{}", name);
    helpers_.insert(fmt::format("{}{}", libraryPrefix, name));
    return prefix_ + std::string(name);
}

std::string CodePrinter::print(const Expression& expression, int lane) {
    if (expression.width == 1) lane = 0;
    switch (expression.kind) {
        case Expression::Kind::Number: return number(expression.number);
        case Expression::Kind::Name: return host_.named(expression.name, lane);
        case Expression::Kind::Source: return host_.source(expression.source, lane);
        case Expression::Kind::Operation: return printOperation(expression, lane);
        case Expression::Kind::List: {
            auto item = expression.operands.begin();
            for (; lane >= item->width; ++item) lane -= item->width;
            return print(*item, lane);
        }
        case Expression::Kind::Swizzle: return print(expression.operands[0], swizzleLane(expression.name[lane]));
        case Expression::Kind::Geometry: return printGeometry(expression, lane);
        case Expression::Kind::Keys: break;
    }
    return printKeys(expression, lane);
}

std::string CodePrinter::printOperation(const Expression& expression, int lane) {
    std::array<std::string, 3> operands;
    for (size_t i = 0; i < expression.operands.size(); ++i) operands.at(i) = print(expression.operands[i], lane);
    const Operation& operation = *expression.operation;
    std::string form(language_ == CodeLanguage::JavaScript ? operation.script : operation.shader);
    if (language_ == CodeLanguage::Glsl) form = replaceAll(form, "atan2", "atan");
    if (const std::string name = firstLibraryName(form); !name.empty())
        form = replaceAll(form, name, helper(name.substr(libraryPrefix.size())));
    return fmt::format(fmt::runtime(form), operands[0], operands[1], operands[2]);
}

std::string CodePrinter::printGeometry(const Expression& expression, int lane) {
    const std::vector<Expression>& operands = expression.operands;
    const bool isDot = expression.name == "dot";
    const Expression vector = expression.name == "distance" ? operate("-", operands) : operands[0];
    const Expression terms = isDot ? operate("*", operands) : operate("pow", {vector, 2.0});
    std::vector<std::string> printed;
    printed.reserve(terms.width);
    for (int i = 0; i < terms.width; ++i) printed.push_back(print(terms, i));
    std::string sum = "(" + join(printed, " + ") + ")";
    if (isDot) return sum;
    const std::string length = (language_ == CodeLanguage::JavaScript ? "Math.sqrt" : "sqrt") + sum;
    return expression.name == "normalize" ? fmt::format("({} / {})", print(vector, lane), length) : length;
}

std::string CodePrinter::printEasing(const Easing& easing, const std::string& share) {
    if (easing.kind == Easing::Kind::Linear) return share;
    std::string name = easingNames().at(static_cast<size_t>(easing.kind));
    name[0] = static_cast<char>(std::toupper(name[0]));
    std::vector<std::string> arguments = {share};
    if (easing.kind == Easing::Kind::Bezier) {
        for (const double handle : easing.handles) arguments.push_back(number(handle));
    }
    return fmt::format("{}({})", helper("ease" + name), join(arguments, ", "));
}

std::string CodePrinter::printKeys(const Expression& expression, int lane) {
    std::string body;
    std::string value = print(expression.operands[1], lane);
    for (size_t i = 0; i < expression.keys.size(); ++i) {
        const auto& [time, easing] = expression.keys[i];
        std::string before = value;
        if (i > 0) value = print(expression.operands[i + 1], lane);
        if (i > 0 && easing.kind != Easing::Kind::Hold && value != before) {
            const double start = expression.keys[i - 1].time;
            const std::string share = fmt::format("(clock - {}) / {}", number(start), number(time - start));
            before = fmt::format("{}({}, {}, {})", helper("mix"), before, value, printEasing(easing, share));
        }
        body += fmt::format("    if (clock < {}) return {};\n", number(time), before);
    }
    const std::string clock = print(expression.operands[0], 0);
    return defineFunction(fmt::format("keys{}", ++keyFunctions_), fmt::format("{}    return {};\n", body, value),
                          clock);
}

std::string CodePrinter::define(const std::string& name, const std::string& code) {
    return defineFunction(name, fmt::format("    return {};\n", code), "");
}

std::string CodePrinter::defineFunction(const std::string& name, const std::string& body, const std::string& clock) {
    const bool isScript = language_ == CodeLanguage::JavaScript;
    std::vector<std::string> parameters = {clock.empty() ? "" : isScript ? "clock" : "float clock", host_.parameters};
    std::vector<std::string> arguments = {clock, host_.arguments};
    std::erase(parameters, "");
    std::erase(arguments, "");
    functions_ += fmt::format("{} {}{}({}) {{\n{}}}\n\n", isScript ? "function" : "float", prefix_, name,
                              join(parameters, ", "), body);
    return fmt::format("{}{}({})", prefix_, name, join(arguments, ", "));
}

std::string CodePrinter::definitions() const {
    // Each of the library's functions is a paragraph, and calls only those before it.
    const std::string library = replaceAll(trim(embedded::expression_library_glsl), "\n\n", "\f");
    const std::vector<std::string_view> functions = split(library, '\f');
    std::string needed;
    for (size_t i = functions.size(); i-- > 0;) {
        const std::string name = firstLibraryName(functions[i]);
        if (helpers_.contains(name) || needed.find(name + "(") != std::string::npos)
            needed = fmt::format("{}\n\n{}", functions[i], needed);
    }
    return replaceAll(needed, libraryPrefix, prefix_) + functions_;
}

std::string_view scriptLibrary() {
    return embedded::expression_library_js;
}

std::string glslNumber(double number) {
    const double inRange = std::clamp<double>(number == 0 ? 0 : number, -FLT_MAX, FLT_MAX);
    const std::string text = fmt::format("{}", static_cast<float>(inRange));
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace kiln
