#include "publish/swift/swift_values.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "publish/port/names.h"
#include "render/source_values.h"

namespace kiln {
namespace {

class CallWriter {
public:
    explicit CallWriter(const Program& program) : program_(program) {}

    void add(const std::string& name, const std::string& type) {
        const Parameter* parameter = findNamed(program_.parameters, name);
        if (type.starts_with("texture2d"))
            return pass(name, {.type = "Image", .description = "A picture that the shader reads."}, ".image({})");
        if (type == "data")
            return pass(name, {.type = "Data", .description = "Laid out as the shader's structures are."}, ".data({})");
        if (const Expression* formula = formulaOf(*parameter); formula && addFollowing(*formula, *parameter)) return;

        const Moment still{.size = phonePoints, .progress = 0.5};
        Numbers numbers = valuesAt(program_, still).of(name);
        if (parameter->isResizable)
            numbers.resize(static_cast<size_t>(elementCountOf(*parameter)) * parameter->type.rows);
        SwiftParameter swift{.description = describe(*parameter)};
        if (type.ends_with('*')) return addArray(name, type, numbers, std::move(swift));
        const auto set = [&](std::string swiftType, std::string value, const std::string& form) {
            std::tie(swift.type, swift.defaultValue) = std::pair(std::move(swiftType), std::move(value));
            pass(name, swift, form);
        };
        const int lanes = parameter->type.rows;
        if (type == "half4") return set("Color", colorOf(numbers), ".color({})");
        if (lanes == 1 && parameter->type.scalar == Scalar::Bool)
            return set("Bool", numbers[0] != 0 ? "true" : "false", ".float({} ? 1.0 : 0.0)");
        if (lanes == 1 && parameter->type.scalar != Scalar::Float)
            return set("Int", swiftNumber(std::floor(numbers[0])), ".float(Double({}))");
        if (lanes == 1) return set("Double", swiftNumber(numbers[0]), ".float({})");
        if (lanes == 2)
            return set("CGPoint",
                       fmt::format("CGPoint(x: {}, y: {})", swiftNumber(numbers[0]), swiftNumber(numbers[1])),
                       ".float2({})");
        set(fmt::format("SIMD{}<Double>", lanes), listOf(numbers),
            lanes == 3 ? ".float3({0}.x, {0}.y, {0}.z)" : ".float4({0}.x, {0}.y, {0}.z, {0}.w)");
    }

    SwiftCall call;

private:
    static std::string listOf(const Numbers& numbers) {
        std::vector<std::string> texts(numbers.size());
        std::ranges::transform(numbers, texts.begin(), swiftNumber);
        return "[" + join(texts, ", ") + "]";
    }

    // SwiftUI premultiplies it again.
    static std::string colorOf(std::span<const double> premultiplied) {
        const double alpha = premultiplied[3];
        const auto part = [&](size_t i) {
            return swiftNumber(alpha > 0 ? std::round(premultiplied[i] / alpha * 1e4) / 1e4 : 0);
        };
        return fmt::format("Color(red: {}, green: {}, blue: {}{})", part(0), part(1), part(2),
                           alpha == 1 ? "" : ", opacity: " + swiftNumber(std::round(alpha * 1e4) / 1e4));
    }

    static std::string describe(const Parameter& parameter) {
        std::string text = parameter.description;
        if (!text.empty() && !text.ends_with('.')) text += '.';
        if (parameter.range) text += fmt::format(" From {} to {}.", parameter.range->min, parameter.range->max);
        if (const Expression* formula = formulaOf(parameter); formula && !follows(parameter, Signal::Progress))
            text += fmt::format(" In Kiln it follows `{}`.", format(*formula));
        return std::string(trim(text));
    }

    void addArray(const std::string& name, const std::string& type, const Numbers& numbers, SwiftParameter swift) {
        const bool isColors = type == "half4*";
        std::vector<std::string> colors;
        for (size_t at = 0; isColors && at < numbers.size(); at += 4)
            colors.push_back(colorOf(std::span(numbers).subspan(at, 4)));
        swift.type = isColors ? "[Color]" : "[Float]";
        swift.defaultValue = isColors ? "[" + join(colors, ", ") + "]" : listOf(numbers);
        pass(name, std::move(swift), isColors ? ".colorArray({})" : ".floatArray({})");
    }

    void pass(const std::string& name, SwiftParameter swift, const std::string& form) {
        // The modifier's own members, and what a parameter cannot be called even in backticks.
        static const std::set<std::string> taken = {"size",   "time", "displayScale", "start", "body",     "content",
                                                    "shader", "self", "init",         "_",     "modifier", "timeline"};
        swift.name = swiftName(taken.contains(name) ? name + "Value" : name);
        call.arguments.push_back(fmt::format(fmt::runtime(form), swift.name));
        call.parameters.push_back(std::move(swift));
    }

    // Empty if Swift does not have it to hand.
    std::string codeOf(const Expression& expression, int lane, SwiftCall& needs) const {
        if (expression.kind == Expression::Kind::Number) return swiftNumber(expression.number);
        if (expression.kind == Expression::Kind::Source)
            return codeOf(expression.source.signal, expression.width == 1 ? 0 : lane, needs);
        const std::string_view sign = expression.kind == Expression::Kind::Operation ? expression.operation->name : "";
        if (expression.operands.size() != 2 || (sign != "+" && sign != "-" && sign != "*" && sign != "/")) return "";
        const std::string left = codeOf(expression.operands[0], lane, needs);
        const std::string right = codeOf(expression.operands[1], lane, needs);
        return left.empty() || right.empty() ? "" : fmt::format("({} {} {})", left, sign, right);
    }

    static std::string codeOf(Signal signal, int lane, SwiftCall& needs) {
        const auto side = [&](int axis) -> std::string {
            needs.usesSize = true;
            return axis == 0 ? "Double(size.width)" : axis == 1 ? "Double(size.height)" : "1.0";
        };
        switch (signal) {
            case Signal::Time: needs.usesTime = true; return "time";
            case Signal::Scale: needs.usesScale = true; return "Double(displayScale)";
            case Signal::Size: return side(lane);
            case Signal::Width: return side(0);
            case Signal::Height: return side(1);
            case Signal::Aspect: return fmt::format("({} / {})", side(0), side(1));
            case Signal::TexelSize: return fmt::format("(1 / {})", side(lane));
            default: return "";
        }
    }

    bool addFollowing(const Expression& formula, const Parameter& parameter) {
        const int lanes = parameter.type.components();
        const auto isOnly = [&](Signal signal) { return formula == Expression(Source{signal}); };
        if (lanes > 4 || parameter.isColor) return false;
        SwiftCall needs = call;
        std::vector<std::string> parts(lanes);
        for (int lane = 0; lane < lanes; ++lane) parts[lane] = codeOf(formula, lane, needs);
        std::string argument = fmt::format(".float{}({})", lanes == 1 ? "" : std::to_string(lanes), join(parts, ", "));
        if (isOnly(Signal::Size) && lanes == 2) argument = ".float2(size)";
        if (isOnly(Signal::Scale) && lanes == 1) argument = ".float(displayScale)";
        if (isOnly(Signal::Bounds) && lanes == 4) {
            argument = ".boundingRect";
        } else if (std::ranges::any_of(parts, &std::string::empty)) {
            return false;
        }
        call = std::move(needs);
        call.arguments.push_back(argument);
        return true;
    }

    const Program& program_;
};

}  // namespace

std::string swiftName(const std::string& name) {
    return port::metalWords("swift keywords").contains(name) ? "`" + name + "`" : name;
}

std::string swiftNumber(double number) {
    return fmt::format("{}", static_cast<float>(number == 0 || !std::isfinite(number) ? 0 : number));
}

SwiftCall swiftCallOf(const SwiftEffect& effect) {
    CallWriter writer(effect.program);
    for (const auto& [name, type] : effect.arguments) writer.add(name, type);
    return std::move(writer.call);
}

}  // namespace kiln
