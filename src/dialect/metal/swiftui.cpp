// SwiftUI's [[stitchable]] functions. Positions are in points from the top left, and colours are premultiplied.
#include <algorithm>

#include "core/text.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/kinds.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

bool isReals(const Type& type, int lanes) {
    return type.isVector() && type.rows == lanes && isReal(type.element);
}

void checkSignature(const Signature& function, const std::string& kind) {
    const std::vector<Slot>& slots = function.parameters;
    const bool fitsSecond = kind == "color"   ? slots.size() > 1 && isReals(slots[1].type, 4)
                            : kind == "layer" ? slots.size() > 1 && isLayer(slots[1])
                                              : true;
    const bool distorts = kind == "distortion";
    if (!slots.empty() && isReals(slots[0].type, 2) && fitsSecond && isReals(function.result.type, distorts ? 2 : 4))
        return;
    const char* second = kind == "color" ? "half4 color, " : kind == "layer" ? "SwiftUI::Layer layer, " : "";
    failAt(function.position.locate(), "to be a {} effect, '{}' must be declared as: {} {}(float2 position, {}...)",
           kind, function.name, distorts ? "float2" : "half4", function.name, second);
}

// In Apple's layer, `info` is a transform from points to the texture's coordinates, and then the bounds of those.
Value layerArgument(Texture& layer, const Slot& slot) {
    if (slot.kind == Slot::Kind::Layer) return textureValue(layer);
    const auto pair = [](double x, double y) { return construct(floats(2), {realLiteral(x), realLiteral(y)}); };
    std::vector<Expr> info = {binary("/", pair(1, 0), layer.points), binary("/", pair(0, 1), layer.points), pair(0, 0),
                              pair(0, 0), pair(1, 1)};
    return recordValue({textureValue(layer), dataValue(construct(slot.members[1].type, std::move(info)))});
}

void followSampleOffsets(Builder& code, Texture& layer, const Expr& position, const LoadOptions& options) {
    const auto defineGlobal = [&](const char* name, const Expr& value) {
        Variable& variable = code.define(name, floats(2), Variable::Storage::Global);
        code.assign(use(variable), value);
        return &variable;
    };
    layer.origin = defineGlobal("shaded_position", position);
    if (options.drawsSampleOffsets) layer.furthestOffset = defineGlobal("furthest_offset", zero(floats(2)));
    if (!options.maxSampleOffset) return;
    // The slack covers the rounding of a sum that is exactly at the limit.
    constexpr double slack = 1.0 / 256;
    const auto [across, down] = *options.maxSampleOffset;
    layer.maxOffset = construct(floats(2), {realLiteral(across + slack), realLiteral(down + slack)});
}

}  // namespace

bool isLayer(const Slot& slot) {
    const std::vector<Slot>& members = slot.members;
    return slot.kind == Slot::Kind::Layer ||
           (slot.kind == Slot::Kind::Struct && members.size() == 2 && members[0].kind == Slot::Kind::Texture &&
            members[1].name == "info" && members[1].type == arrayOf(floats(2), 5));
}

std::string effectKind(const Signature& function, const std::string& chosen) {
    static const std::vector<std::string> kinds = {"color", "layer", "distortion", "fill"};
    if (chosen == "colour") return "color";
    if (std::ranges::count(kinds, chosen) > 0) return chosen;
    if (!chosen.empty()) failUsage("'{}' is not a kind of effect{}", chosen, suggestion(chosen, kinds));

    if (isReals(function.result.type, 2)) return "distortion";
    if (function.parameters.size() < 2) return "fill";
    if (isLayer(function.parameters[1])) return "layer";
    return function.parameters[1].type == numeric(Element::Half, 4) ? "color" : "fill";
}

std::vector<std::pair<std::string, std::string>> swiftArgumentsOf(const Signature& function, const std::string& kind) {
    static const std::set<std::string> passable = {"float",     "float2", "float3", "float4", "half4",
                                                   "texture2d", "float*", "half4*", "data"};
    const std::vector<Slot>& slots = function.parameters;
    std::vector<std::pair<std::string, std::string>> arguments;
    for (size_t i = kind == "color" || kind == "layer" ? 2 : 1; i < slots.size(); ++i) {
        const Slot& slot = slots[i];
        const std::string name = slot.name.empty() ? fmt::format("argument{}", arguments.size() + 1) : slot.name;
        std::string type = slot.kind == Slot::Kind::Texture ? "texture2d"
                           : slot.kind == Slot::Kind::Data  ? nameOf(slot.type)
                                                            : "";
        if (slot.kind == Slot::Kind::Pointer) ++i;
        if (slot.kind == Slot::Kind::Pointer && i < slots.size() && slots[i].type == numeric(Element::Int))
            type = slot.isUntyped || !passable.contains(nameOf(slot.members[0].type) + "*")
                       ? "data"
                       : nameOf(slot.members[0].type) + "*";
        if (!passable.contains(type))
            failAt(slot.position.locate(), "Swift cannot pass '{}'; kiln check --xcode says what to take instead",
                   name);
        arguments.emplace_back(name, type);
    }
    return arguments;
}

void buildEffect(Draft& draft, const Signature& function, const LoadOptions& options) {
    Program& program = draft.program;
    const std::string& kind = program.kind;
    checkSignature(function, kind);

    PassBuilder pass(draft);
    program.passes.push_back(pass.build(function.name, [&](const Expr& pixel) {
        const Expr scale = pass.signal("pixels_per_point", floats(1), {Signal::Scale});
        const Expr position = pass.code().fix(binary("/", pass.fromTop(pixel), scale), "position");
        Texture& layer = pass.texture("layer", kind == "fill" ? std::nullopt : std::optional(StandIn::TestCard));
        layer.pixels = pass.pixels();
        layer.points = binary("/", layer.pixels, scale);
        if (options.maxSampleOffset || options.drawsSampleOffsets)
            followSampleOffsets(pass.code(), layer, position, options);

        const std::vector<Slot>& slots = function.parameters;
        std::vector<Value> arguments = {dataValue(convert(position, slots[0].type))};
        if (kind == "layer") arguments.push_back(layerArgument(layer, slots[1]));
        if (kind == "color")
            arguments.push_back(dataValue(convert(sampleLayer(pass.code(), layer, position), slots[1].type)));
        std::ranges::move(bindArguments(pass, {slots.begin() + std::ssize(arguments), slots.end()}),
                          std::back_inserter(arguments));

        const Value result = pass.lowering().call(function, std::move(arguments));
        const Expr color = pass.code().fix(
            kind == "distortion" ? sampleLayer(pass.code(), layer, result.data) : pass.asColor(result, function),
            "color");
        return layer.furthestOffset ? construct(floats(4), {use(*layer.furthestOffset), realLiteral(0), realLiteral(1)})
                                    : color;
    }));
}

}  // namespace kiln::metal
