#include "publish/swift/swift_file.h"

#include <algorithm>

#include "artwork/artwork.h"
#include "core/text.h"
#include "dialect/metal/metal_dialect.h"
#include "publish/port/entry_point.h"
#include "publish/swift/swift_values.h"

namespace kiln {
namespace {

constexpr std::string_view swiftMark = "// Written by Kiln from ";

// A method of View that Kiln adds must not take the place of one of SwiftUI's.
std::string methodNameOf(const std::string& function) {
    return function.ends_with("Shader") ? function : function + "Shader";
}

std::string listOfParameters(const SwiftCall& call, const std::function<std::string(const SwiftParameter&)>& print,
                             const std::string& indent) {
    std::vector<std::string> items(call.parameters.size());
    std::ranges::transform(call.parameters, items.begin(), print);
    constexpr size_t longestOnOneLine = 60;
    if (join(items, ", ").size() <= longestOnOneLine) return join(items, ", ");
    return fmt::format("\n{0}    {1}\n{0}", indent, join(items, ",\n    " + indent));
}

std::string viewExtensionOf(const SwiftEffect& effect, const SwiftCall& call, const std::string& function,
                            const std::string& modifier) {
    const Program& program = effect.program;
    const std::string title = port::commentText(program.episode.title);
    std::string text = fmt::format("extension View {{\n    /// {} the shader `{}`{}.\n",
                                   program.kind == "fill" ? "Fills a shape or text with" : "Applies", function,
                                   title.empty() ? "" : ": " + title);
    if (!call.parameters.empty()) text += "    ///\n    /// - Parameters:\n";
    for (const SwiftParameter& parameter : call.parameters) {
        const std::string description = port::commentText(parameter.description);
        text += fmt::format("    ///   - {}: {}\n", replaceAll(parameter.name, "`", ""),
                            description.empty() ? "The shader's argument of this name." : description);
    }
    const auto declared = [](const SwiftParameter& each) {
        return fmt::format("{}: {}{}", each.name, each.type,
                           each.defaultValue.empty() ? "" : " = " + each.defaultValue);
    };
    const auto passed = [](const SwiftParameter& each) {
        return fmt::format("{}: {}", each.name == "`inout`" ? each.name : replaceAll(each.name, "`", ""), each.name);
    };
    return text + fmt::format("    func {}({}) -> some View {{\n        modifier({}({}))\n    }}\n}}\n\n",
                              methodNameOf(function), listOfParameters(call, declared, "    "), modifier,
                              listOfParameters(call, passed, "        "));
}

// The lines that apply the shader to `content`.
std::string applicationOf(const SwiftEffect& effect, const std::string& shader) {
    const std::string& kind = effect.program.kind;
    if (kind == "fill") return fmt::format("content.foregroundStyle({})\n", shader);
    if (kind == "color") return fmt::format("content.colorEffect({})\n", shader);
    const auto [across, down] =
        effect.maxSampleOffset.value_or(std::array<double, 2>{phonePoints.width, phonePoints.height});
    const std::string comment =
        effect.maxSampleOffset
            ? fmt::format("// The offset was measured in a view of {} by {} points, with the default values.\n",
                          phonePoints.width, phonePoints.height)
            : "// The offset is a whole screen. `kiln translate --to swiftui` measures it.\n";
    return fmt::format("{}content.{}Effect({}, maxSampleOffset: CGSize(width: {}, height: {}))\n{}", comment, kind,
                       shader, swiftNumber(across), swiftNumber(down), effect.isClipped ? "    .clipped()\n" : "");
}

std::string modifierOf(const SwiftEffect& effect, const SwiftCall& call, const std::string& function,
                       const std::string& name) {
    std::string members;
    for (const SwiftParameter& parameter : call.parameters)
        members += fmt::format("let {}: {}\n", parameter.name, parameter.type);
    if (call.usesScale) members += "@Environment(\\.displayScale) var displayScale\n";
    if (call.usesSize) members += "@State var size = CGSize(width: 1, height: 1)\n";
    if (call.usesTime) members += "@State var start = Date()\n";

    std::string body =
        applicationOf(effect, call.usesTime ? "shader(time: timeline.date.timeIntervalSince(start))" : "shader()");
    if (call.usesTime) body = fmt::format("TimelineView(.animation) {{ timeline in\n{}}}\n", port::indented(body));
    if (call.usesSize)
        body += fmt::format("{}.onGeometryChange(for: CGSize.self) {{ $0.size }} action: {{ size = $0 }}\n",
                            call.usesTime ? "" : "    ");
    const std::string shader =
        fmt::format("Shader(function: ShaderFunction(library: .default, name: \"{}\"), arguments: [{}])\n", function,
                    call.arguments.empty() ? "" : "\n" + port::indented(join(call.arguments, ",\n") + ","));
    return fmt::format(
        "private struct {}: ViewModifier {{\n{}}}\n\n", name,
        port::indented(
            fmt::format("{}\nfunc body(content: Content) -> some View {{\n{}}}\n\nfunc shader({}) -> Shader {{\n{}}}",
                        members, port::indented(body), call.usesTime ? "time: Double" : "", port::indented(shader))));
}

std::string previewOf(const SwiftEffect& effect, const SwiftCall& call, const std::string& function) {
    std::vector<std::string> required;
    for (const SwiftParameter& parameter : call.parameters) {
        if (parameter.defaultValue.empty())
            required.push_back(
                fmt::format("{}: {}", parameter.name,
                            parameter.type == "Image" ? "Image(systemName: \"photo\")" : "Data(count: 64)"));
    }
    const char* view = effect.program.kind == "fill"
                           ? "Rectangle()"
                           : "Image(systemName: \"globe\")\n        .resizable()\n        .scaledToFit()\n"
                             "        .foregroundStyle(Color.orange)\n        .background(Color.indigo)";
    return fmt::format("#Preview(\"{}\") {{\n    {}\n        .{}({})\n}}\n", function, view, methodNameOf(function),
                       join(required, ", "));
}

}  // namespace

std::vector<SwiftEffect> swiftEffectsOf(const SourceFile& source, const LoadOptions& options,
                                        const std::vector<std::pair<std::string, std::string>>& settings) {
    std::vector<SwiftEffect> effects;
    std::set<std::string> unknown;
    for (const auto& setting : settings) unknown.insert(setting.first);
    for (Stitchable& function : loadStitchables(source, options)) {
        for (const auto& [name, value] : settings) {
            if (!findNamed(function.program.parameters, name)) continue;
            setParameter(function.program, name, value, ignoreDiagnostic);
            unknown.erase(name);
        }
        effects.push_back({std::move(function.program), std::move(function.arguments)});
    }
    if (!unknown.empty() && !effects.empty()) fail("no function has an argument named '{}'", *unknown.begin());
    return effects;
}

std::string swiftFileOf(const std::vector<SwiftEffect>& effects, const std::string& metalFileName) {
    std::string text = fmt::format(
        "{}{}, which must be in the same target.\n// Kiln replaces this file while that line is its first.\n\nimport "
        "SwiftUI\n",
        swiftMark, port::commentText(metalFileName));
    for (const SwiftEffect& effect : effects) {
        const std::string function = effect.program.entry.substr(effect.program.entry.rfind(':') + 1);
        std::string modifier = function + "Modifier";
        modifier[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(modifier[0])));
        const SwiftCall call = swiftCallOf(effect);
        text += "\n" + viewExtensionOf(effect, call, function, modifier) +
                modifierOf(effect, call, effect.program.entry, modifier) + previewOf(effect, call, function);
    }
    return text;
}

bool isWrittenByKiln(const SourceFile& swift) {
    return swift.text.starts_with(swiftMark);
}

}  // namespace kiln
