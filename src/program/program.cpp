#include "program/program.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "program/animation.h"
#include "program/chain.h"

namespace kiln {

bool writes(const Pass& pass, std::string_view resource) {
    return pass.target == resource || std::ranges::any_of(pass.buffers, [&](const BufferUse& use) {
               return use.resource == resource && use.access == BufferUse::Access::Write;
           });
}

std::set<std::string> lastingResources(const Program& program) {
    std::set<std::string> lasting;
    // What holds nothing of an earlier frame by now.
    std::set<std::string> fresh = {program.givenPicture};
    for (const Resource& resource : program.resources) {
        if (resource.isTransient) fresh.insert(resource.name);
    }
    const auto read = [&](const std::string& name) {
        if (!fresh.contains(name) && findNamed(program.resources, name)) lasting.insert(name);
    };
    for (const Pass& pass : program.passes) {
        for (const TextureUse& use : pass.textures) {
            if (use.from == TextureUse::From::Pass) read(use.source);
        }
        // A compute pass need not write every element.
        for (const BufferUse& use : pass.buffers) read(use.resource);
        if (pass.keepsDiscarded || pass.schedule == Schedule::FirstStep) read(pass.target);
        fresh.insert(pass.target);
    }
    // Between steps that are further apart than frames, a picture shows what an earlier frame drew.
    for (const Pass& pass : program.passes) {
        const bool hasOwnClock = program.stages[pass.stage].stepsPerSecond > 0 && pass.schedule != Schedule::EachFrame;
        if (hasOwnClock && !lasting.empty() && !pass.target.empty()) lasting.insert(pass.target);
    }
    return lasting;
}

bool hasFeedback(const Program& program) {
    return !lastingResources(program).empty();
}

bool hasKernels(const Program& program) {
    return std::ranges::any_of(program.passes, [](const Pass& pass) { return pass.grid.has_value(); });
}

bool dependsOnSize(const Program& program) {
    return program.countsPixels || !std::ranges::all_of(program.resources, &Resource::isInternal);
}

bool follows(const Program& program, Signal signal) {
    const auto isFedIt = [&](const Uniform& uniform) {
        const auto* expression = std::get_if<Expression>(&uniform.feed);
        return expression && reads(*expression, signal);
    };
    return std::ranges::count(program.sceneSources, signal, &Source::signal) > 0 ||
           std::ranges::any_of(program.parameters, [&](const Parameter& each) { return follows(each, signal); }) ||
           std::ranges::any_of(program.passes,
                               [&](const Pass& pass) { return std::ranges::any_of(pass.uniforms, isFedIt); });
}

std::vector<Source> musicSourcesOf(const Program& program) {
    std::vector<Source> sources;
    const auto add = [&](const Source& source) {
        if (isMusic(source) && std::ranges::count(sources, source) == 0) sources.push_back(source);
    };
    for (const Parameter& parameter : program.parameters) forEachSource(parameter, add);
    std::ranges::for_each(program.sceneSources, add);
    return sources;
}

void setParameter(Program& program, std::string_view name, std::string_view value, const Reporter& report) {
    Parameter* parameter = findNamed(program.parameters, resolveParameterName(program, name, report));
    if (!parameter && findNamed(program.inputs, resolveInputName(program, name)))
        fail("'{0}' is an input; use --input {0}=PATH", name);
    if (!parameter) fail("no parameter is named '{}'{}", name, suggestion(name, namesOf(program.parameters)));
    const Setting before = parameter->value;
    assign(program.parameters, *parameter, value);
    if (!isOutsideRange(*parameter) || (parameter->animation && parameter->value == before)) return;
    report(
        warning("{}={} is outside its range of {} to {}", name, value, parameter->range->min, parameter->range->max));
}

Input& inputNamed(Program& program, std::string_view name) {
    Input* input = findNamed(program.inputs, resolveInputName(program, name));
    if (!input) fail("no input is named '{}'{}", name, suggestion(name, namesOf(program.inputs)));
    return *input;
}

void setInput(Program& program, std::string_view name, const std::filesystem::path& path) {
    inputNamed(program, name).path = path;
}

}  // namespace kiln
