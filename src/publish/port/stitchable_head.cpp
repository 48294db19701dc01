#include "publish/port/stitchable_head.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::port {

StitchableHead::StitchableHead(const Program& program, bool hasLayer, Namer namer)
    : program_(program), hasLayer_(hasLayer), namer_(std::move(namer)) {
    values_.pixel = namer_({"pixel", "pixelPosition"});
    values_.resolution = namer_({"resolution", "viewResolution"});
    values_.mouse = namer_({"mouse", "mousePosition"});
    values_.time = namer_({"time", "seconds", "elapsedTime"});
    values_.timeDelta = "(1.0 / 60.0)";
    values_.frame = fmt::format("floor({} * 60.0 + 0.5)", values_.time);
    // A piece that says how long it is runs by the clock. Any other progress is for the app to animate.
    if (!program.episode.length) values_.progress = namer_({"progress", "transitionProgress"});
}

void StitchableHead::addSlider(const Parameter& parameter, const std::string& name) {
    const int lanes = parameter.type.rows;
    const std::string type = metalNameOf({glsl::Type::Element::Float, lanes});
    std::string& slider = values_.sliders[parameter.name] = name;
    if (!parameter.isColor || lanes < 3) {
        Parameter asNumbers = parameter;
        asNumbers.type.scalar = Scalar::Float;
        return further_.push_back({type, name, paramDirective(name, asNumbers)});
    }
    Parameter color = parameter;
    auto& numbers = std::get<Numbers>(color.value);
    numbers.resize(4, 1);
    for (size_t i = 0; i < 3 && !parameter.isPremultiplied; ++i) numbers[i] *= numbers[3];
    color.type.rows = 4;
    color.isPremultiplied = true;
    further_.push_back({"half4", name, paramDirective(name, color)});
    slider = namer_({name + "Straight"});
    const std::string straight = fmt::format("float3({0}.rgb) / max(float({0}.a), 0.0001)", name);
    conversions_ += fmt::format("{} {} = {};\n", type, slider,
                                parameter.isPremultiplied ? fmt::format("float4({}){}", name, lanes == 3 ? ".rgb" : "")
                                : lanes == 3              ? straight
                                                          : fmt::format("float4({}, {}.a)", straight, name));
}

void StitchableHead::addImage(const std::string& name) {
    further_.push_back({"texture2d<half>", name, ""});
}

HostValues StitchableHead::values() const {
    HostValues values = values_;
    const auto add = [&](const std::string& type, const std::string& name) {
        values.parameters += fmt::format("{}{} {}", values.parameters.empty() ? "" : ", ", type, name);
        values.arguments += fmt::format("{}{}", values.arguments.empty() ? "" : ", ", name);
    };
    using enum Signal;
    const auto isAnyRead = [&](std::initializer_list<Signal> signals) {
        return std::ranges::any_of(signals, [&](Signal signal) { return isReadByFormulas(program_, signal); });
    };
    if (isAnyRead({Time, Frame, Date, Progress})) add("float", values.time);
    const bool readsMouse = isAnyRead({Mouse, UnitMouse, PixelMouse, ClickMouse});
    if (readsMouse || isAnyRead({Size, PixelSize, Bounds, Width, Height, Aspect, TexelSize}))
        add("float2", values.resolution);
    if (readsMouse) add("float2", values.mouse);
    if (isAnyRead({Progress}) && !values.progress.empty()) add("float", values.progress);
    for (const auto& [name, slider] : values.sliders) {
        if (isReadByFormulas(program_, name))
            add(metalNameOf({glsl::Type::Element::Float, findNamed(program_.parameters, name)->type.rows}), slider);
    }
    return values;
}

std::string StitchableHead::layerParts() const {
    return fmt::format("{}, {}, {}", layer_, area_, scale_);
}

std::string StitchableHead::returning(const std::string& color) const {
    if (program_.alpha == Alpha::Premultiplied) return fmt::format("return half4({});\n", color);
    if (program_.alpha == Alpha::Ignored)
        return fmt::format("return half4(half3(clamp({}.rgb, 0.0, 1.0)), 1.0h);\n", color);
    return fmt::format("return half4(half3(clamp({0}.rgb, 0.0, 1.0)), 1.0h) * half(clamp({0}.a, 0.0, 1.0));\n", color);
}

std::string StitchableHead::function(const std::string& name, const std::string& body) const {
    const glsl::Words used = namesIn(body);
    const std::string size = hasLayer_ ? area_ : area_ + ".zw";
    const auto inPixels = [&](const std::string& point) {
        return hasLayer_ ? fmt::format("float2({0}.x, {1}.y - {0}.y) * {2}", point, area_, scale_)
                         : fmt::format("float2({0}.x - {1}.x, {1}.y + {1}.w - {0}.y) * {2}", point, area_, scale_);
    };
    std::vector<Argument> arguments = {{"float2", position_, ""}};
    const auto addFollowing = [&](const char* type, const std::string& argument, const std::string& rest) {
        arguments.push_back({type, argument, fmt::format("// @param {} {}\n", argument, rest)});
    };
    if (hasLayer_) arguments.push_back({"SwiftUI::Layer", layer_, ""});
    addFollowing(hasLayer_ ? "float2" : "float4", area_, hasLayer_ ? "@size" : "@bounds");
    addFollowing("float", scale_, "@scale");
    if (used.contains(values_.time)) addFollowing("float", values_.time, "@time");
    if (used.contains(values_.progress)) addFollowing("float", values_.progress, "@progress 0 1 How far it has gone");

    std::string start =
        "// SwiftUI counts points from the top left, and the shader counts pixels from the bottom left.\n";
    if (used.contains(values_.pixel)) start += fmt::format("float2 {} = {};\n", values_.pixel, inPixels(position_));
    if (used.contains(values_.resolution))
        start += fmt::format("float2 {} = {} * {};\n", values_.resolution, size, scale_);
    if (used.contains(values_.mouse)) {
        addFollowing("float2", touch_, "0,0 Where the view is touched, in points, or zero if it is not");
        start += fmt::format("float2 {0} = 0.0;\nif (any({1} != 0.0)) {0} = {2};\n", values_.mouse, touch_,
                             inPixels(touch_));
    }
    arguments.insert(arguments.end(), further_.begin(), further_.end());

    constexpr size_t lineLength = 120;
    std::string directives;
    std::string head = fmt::format("[[stitchable]] half4 {}(", name);
    const size_t indent = head.size();
    for (const Argument& argument : arguments) {
        directives += argument.directive;
        const std::string declared = fmt::format("{} {}", argument.type, argument.name);
        const bool fits = head.size() - (head.rfind('\n') + 1) + declared.size() + 5 <= lineLength;
        head += (head.ends_with('(') ? "" : fits ? ", " : ",\n" + std::string(indent, ' ')) + declared;
    }
    return fmt::format("{}{}) {{\n{}}}\n", directives, head, indented(start + conversions_ + body));
}

std::string stitchableFileHead(const Program& program, bool hasLayer) {
    const std::string& title = program.episode.title;
    return fmt::format(
        "// \"{}\", translated for SwiftUI by Kiln.\n\n#include <metal_stdlib>\n{}using namespace metal;\n\n",
        commentText(title.empty() ? program.stages.front().file.filename().string() : title),
        hasLayer ? "#include <SwiftUI/SwiftUI_Metal.h>\n" : "");
}

}  // namespace kiln::port
