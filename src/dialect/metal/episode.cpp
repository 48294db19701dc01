// Episodes: `shade` for the picture and `sound` for the samples, with Uniforms and Params declared by the host.
#include <algorithm>
#include <utility>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/kinds.h"
#include "metal/outline.h"
#include "program/sample_uniforms.h"

namespace kiln::metal {
namespace {

std::string memberFor(const Parameter& parameter) {
    ValueType element = parameter.type;
    const int length = std::exchange(element.arrayLength, 0);
    return fmt::format("{} {}{};", typeName(element), parameter.name, length > 0 ? fmt::format("[{}]", length) : "");
}

bool isStructNamed(const Slot& slot, std::string_view name) {
    return slot.type.structure && slot.type.structure->name == name;
}

void requireBufferOrInput(Draft& draft, const Slot& slot) {
    if (slot.pointee && !draft.buffers.find(slot.name)) draft.buffers.failUndeclared(slot.name, slot.position.locate());
}

// `first` is the position or the time.
Value callWithHostArguments(PassBuilder& pass, const Signature& function, const Expr& first, std::string_view form) {
    const std::vector<Slot>& slots = function.parameters;
    const auto isHosts = [&](const Slot& slot) {
        const bool isFurther =
            slot.kind == Slot::Kind::Sampler || slot.kind == Slot::Kind::Unsupported || canHoldBuffer(slot);
        return isStructNamed(slot, "Params") || (function.name == "shade" && (isHostsUniforms(slot) || isFurther));
    };
    if (slots.empty() || slots[0].type != first->type || !std::all_of(slots.begin() + 1, slots.end(), isHosts) ||
        function.result.type != floats(function.name == "shade" ? 4 : 2)) {
        failAt(function.position.locate(), "'{}' must be declared as: {}", function.name, form);
    }
    std::vector<Value> arguments = {dataValue(first)};
    for (auto slot = slots.begin() + 1; slot != slots.end(); ++slot) {
        if (isHostsUniforms(*slot)) {
            arguments.push_back(bindHostsUniforms(pass, *slot, Signal::PixelSize));
            continue;
        }
        if (!isStructNamed(*slot, "Params")) {
            requireBufferOrInput(pass.draft(), *slot);
            pass.program().isSelfContainedEpisode = false;
        }
        arguments.push_back(bindArguments(pass, {*slot})[0]);
    }
    return pass.lowering().call(function, std::move(arguments));
}

const Signature* findSound(const Library& library) {
    const Signature* function = nullptr;
    for (const Signature& candidate : library.functions()) {
        if (candidate.name == "sound" && (!function || takesHostArguments(candidate))) function = &candidate;
    }
    return function;
}

Value callSound(PassBuilder& pass, const Signature& function, const Expr& time) {
    return callWithHostArguments(pass, function, time, "float2 sound(float t, constant Params& p)");
}

// The members of Params that any of the code picks.
void findParametersRead(const Expr& value, std::set<std::string>& names, std::set<const Expression*>& seen) {
    if (!value || !seen.insert(value.get()).second) return;
    const auto& structure = value->kind == Expression::Kind::Member ? value->operands[0]->type.structure : nullptr;
    if (structure && structure->name == "Params") names.insert(structure->fields[value->indices[0]].name);
    for (const Expr& operand : value->operands) findParametersRead(operand, names, seen);
}

void findParametersRead(const Block& block, std::set<std::string>& names, std::set<const Expression*>& seen) {
    for (const Statement& statement : block) {
        for (const Expr& value : {statement.value, statement.target}) findParametersRead(value, names, seen);
        for (const Block* inner : {&statement.start, &statement.step, &statement.body, &statement.otherwise})
            findParametersRead(*inner, names, seen);
    }
}

// All of Params is put together for the call, so the pass itself reads every uniform.
std::vector<std::string> parametersOfSound(const Pass& pass, const Module& module, const Signature& function) {
    std::set<std::string> picked;
    std::set<const Expression*> seen;
    for (const Function& each : module.functions) findParametersRead(each.body, picked, seen);
    std::vector<std::string> names = parametersReadBy(pass);
    for (const Slot& slot : function.parameters) {
        if (!isStructNamed(slot, "Params")) continue;
        for (const Field& field : slot.type.structure->fields) {
            if (!picked.contains(field.name)) std::erase(names, field.name);
        }
    }
    return names;
}

Sound buildSound(Library& library, const Signature& function, Precision precision, Program& program) {
    Draft own{library};
    PassBuilder pass(own, precision);
    Sound sound{.usesDoubles = precision == Precision::Double, .hasScript = true};
    sound.pass = pass.build("sound", [&](const Expr& pixel) {
        const auto clock = [&](const char* name, Signal signal) { return pass.signal(name, floats(1), {signal}); };
        const Expr cell = pass.code().fix(intrinsic("floor", floats(2), {pixel}), "cell");
        const Expr row = binary("*", swizzle(cell, {1}), realLiteral(soundBlockWidth));
        const Expr sample =
            binary("+", clock("sound_offset", Signal::SoundOffset), binary("+", row, swizzle(cell, {0})));
        const Expr time = binary("+", clock("sound_start", Signal::SoundStart),
                                 binary("/", sample, clock("sample_rate", Signal::SampleRate)));
        const Value stereo = callSound(pass, function, time);
        if (const auto& misuse = pass.lowering().fragmentOnlyUse()) throw Error({*misuse});
        return pass.asColor(stereo, function);
    });
    sound.parameters = parametersOfSound(sound.pass, pass.module(), function);
    for (Parameter& parameter : own.program.parameters) {
        if (!findNamed(program.parameters, parameter.name)) program.parameters.push_back(std::move(parameter));
    }
    return sound;
}

}  // namespace

std::vector<ParseOptions::HostLine> episodeHostLines(const SourceFile& source, const ParseOptions& options,
                                                     const Directives& directives, bool hasPasses) {
    const PreprocessedWords words = preprocessedWordsOf(source, options);
    const auto has = [&](std::initializer_list<std::string_view> run) {
        return !std::ranges::search(words.ofFile, run).empty();
    };
    const auto declares = [&](std::string_view structure) {
        return !std::ranges::search(words.all, std::array<std::string_view, 2>{"struct", structure}).empty();
    };
    const bool leavesParamsToHost = has({"float4", "shade"}) && has({"constant", "Params"}) && !declares("Params") &&
                                    !has({"typedef"}) && source.text.find("#include \"") == std::string::npos &&
                                    source.text.find("#import") == std::string::npos;
    const bool hasOtherEntries = has({"stitchable"}) || has({"fragment"}) || has({"vertex"}) ||
                                 (has({"kernel"}) && !(hasPasses && has({"shade"})) && !leavesParamsToHost);
    if (hasOtherEntries || (!has({"shade"}) && !has({"Uniforms"}) && !has({"Params"}))) return {};

    const std::vector<std::string_view> host = split(embedded::episode_host_metal, '\n');
    std::vector<ParseOptions::HostLine> lines = {{std::string(host[0])}};
    if (!declares("Uniforms")) lines.push_back({std::string(host[1])});
    if (declares("Params")) return lines;
    lines.push_back({"struct Params {"});
    for (const Parameter& parameter : directives.parameters)
        lines.push_back({memberFor(parameter), parameter.location});
    lines.push_back({"};"});
    return lines;
}

void buildEpisode(Draft& draft, const Signature& shade, SoundPrecision sound) {
    Program& program = draft.program;
    Library& library = draft.library;
    program.mayHaveSound = true;
    program.isSelfContainedEpisode = program.passes.empty();
    PassBuilder pass(draft);
    program.passes.push_back(pass.build("shade", [&](const Expr& pixel) {
        return callWithHostArguments(pass, shade, binary("/", pixel, pass.pixels()),
                                     "float4 shade(float2 uv, constant Uniforms& u, constant Params& p)")
            .data;
    }));

    const Signature* function = findSound(library);
    if (!function || sound == SoundPrecision::None) return;
    const Precision precision = sound == SoundPrecision::Double ? Precision::Double : Precision::Single;
    program.sound = buildSound(library, *function, precision, program);
}

SoundScript buildSoundScript(Library& library) {
    const Signature* function = findSound(library);
    if (!function) fail("there is no function `sound`");
    Draft own{library};
    PassBuilder pass(own, Precision::Double);
    return pass.buildScript([&](const Expr& time) { return callSound(pass, *function, time).data; });
}

bool isHostsUniforms(const Slot& slot) {
    return isStructNamed(slot, "Uniforms");
}

Value bindHostsUniforms(PassBuilder& pass, const Slot& uniforms, Signal resolution) {
    const std::map<std::string, Signal> signals = {{"resolution", resolution},
                                                   {"time", Signal::Time},
                                                   {"timeDelta", Signal::TimeDelta},
                                                   {"mouse", Signal::PixelMouse},
                                                   {"frame", Signal::Frame}};
    std::vector<Expr> members;
    for (const Field& field : uniforms.type.structure->fields) {
        const auto known = signals.find(field.name);
        members.push_back(known == signals.end() ? zero(field.type)
                                                 : pass.signal(field.name, field.type, {known->second}));
    }
    return dataValue(construct(uniforms.type, std::move(members)));
}

bool takesHostArguments(const Signature& function) {
    return std::ranges::any_of(function.parameters, [](const Slot& slot) { return isStructNamed(slot, "Params"); });
}

}  // namespace kiln::metal
