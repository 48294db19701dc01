// Metal's fragment functions, drawn over the whole picture.
#include <algorithm>

#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/stage_in.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

// What the rasteriser, and not the app, supplies. Null for anything else.
Expr builtInArgument(PassBuilder& pass, const Slot& slot, const Fragment& fragment) {
    const auto has = [&](const char* attribute) { return slot.attributes.contains(attribute); };
    if (has("position")) return fragment.position;
    if (has("point_coord")) return fragment.share;
    if (has("front_facing") || has("sample_mask")) return integerLiteral(1);
    if (has("sample_id") || has("primitive_id") || has("render_target_array_index") || has("viewport_array_index") ||
        has("amplification_id")) {
        return integerLiteral(0);
    }
    if (has("barycentric_coord")) failAt(slot.position.locate(), "Kiln cannot run [[barycentric_coord]]");
    if (!has("color")) return nullptr;
    // What was drawn before is an input.
    Texture& before = pass.texture(slot.name, guessStandIn(slot.name, pass.program().inputs.size()));
    return callTextureMethod(pass.code(), before, "sample", floats(4), {samplerValue({}), dataValue(fragment.share)})
        .data;
}

Expr textureExtent(PassBuilder& pass) {
    for (Texture& texture : pass.textures()) {
        if (texture.isSampledByShare) break;
        if (texture.isSampledByPixels) return sizeOf(pass.code(), texture);
    }
    return realLiteral(1);
}

// The first colour attachment.
Value colorOf(const Value& result, const Slot& slot) {
    if (slot.kind != Slot::Kind::Struct || slot.members.empty()) return result;
    const auto color =
        std::ranges::find_if(slot.members, [](const Slot& each) { return each.attributes.contains("color"); });
    return fieldOf(result, color == slot.members.end() ? 0 : static_cast<int>(color - slot.members.begin()));
}

Expr shade(PassBuilder& pass, const Signature& function, const Expr& pixel) {
    Builder& code = pass.code();
    const Expr fromTop = code.fix(pass.fromTop(pixel), "position");
    Fragment fragment{.position = construct(floats(4), {fromTop, realLiteral(0), realLiteral(1)}),
                      .share = code.fix(binary("/", fromTop, pass.pixels()), "share")};

    std::vector<Value> arguments;
    std::vector<std::pair<const Slot*, Expr>> stageIns;
    for (const Slot& slot : function.parameters) {
        requireSupported(slot);
        if (slot.attributes.contains("stage_in") && !slot.type.isVoid()) {
            stageIns.emplace_back(&slot, use(code.newVariable(slot.name, slot.type, Variable::Storage::Local)));
            arguments.push_back(dataValue(stageIns.back().second));
        } else if (const Expr builtIn = slot.type.isNumeric() ? builtInArgument(pass, slot, fragment) : nullptr) {
            arguments.push_back(dataValue(convert(builtIn, slot.type)));
        } else {
            arguments.push_back(bindArguments(pass, {slot})[0]);
        }
    }

    // The function is lowered first, since how it samples decides the units of the coordinates that it is given.
    Value result;
    Block shading = code.capture([&] { result = pass.lowering().call(function, std::move(arguments)); });
    fragment.textureExtent = textureExtent(pass);
    for (const auto& [slot, variable] : stageIns) {
        code.emit({.kind = Statement::Kind::Declare, .value = stageIn(pass, *slot, fragment), .target = variable});
    }
    code.append(std::move(shading));
    return pass.asColor(colorOf(result, function.result), function);
}

}  // namespace

void buildFragment(Draft& draft, const Signature& function) {
    PassBuilder pass(draft);
    draft.program.passes.push_back(
        pass.build(function.name, [&](const Expr& pixel) { return shade(pass, function, pixel); }));
}

}  // namespace kiln::metal
