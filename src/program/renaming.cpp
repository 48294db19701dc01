#include "program/renaming.h"

#include "core/text.h"

namespace kiln {
namespace {

void applyMap(const NameMap& map, std::string& name) {
    if (const auto found = map.find(name); found != map.end()) name = found->second;
}

// A texture's size is asked for by the name of one of `uses`, or else by that of what it reads.
void renameSubject(Source& source, const Renaming& renaming, const std::vector<TextureUse>& uses) {
    if (source.signal == Signal::ArrayLength) applyMap(renaming.parameters, source.subject);
    if (source.signal == Signal::ResourceSize) applyMap(renaming.resources, source.subject);
    if (source.signal != Signal::TextureSize) return;
    std::vector<std::string> names;
    for (const std::string_view listed : split(source.subject, ',')) {
        std::string& name = names.emplace_back(listed);
        if (!findNamed(uses, name))
            applyMap(renaming.inputs.contains(name) ? renaming.inputs : renaming.resources, name);
    }
    source.subject = join(names, ",");
}

void renameWithin(Expression& expression, const Renaming& renaming, const std::vector<TextureUse>& uses = {}) {
    forEachNode(expression, [&](Expression& node) {
        if (node.kind == Expression::Kind::Name) applyMap(renaming.parameters, node.name);
        if (node.kind == Expression::Kind::Source) renameSubject(node.source, renaming, uses);
    });
}

void renameInPass(Pass& pass, const Renaming& renaming) {
    applyMap(renaming.resources, pass.target);
    for (BufferUse& use : pass.buffers) applyMap(renaming.resources, use.resource);
    for (TextureUse& use : pass.textures)
        applyMap(use.from == TextureUse::From::Input ? renaming.inputs : renaming.resources, use.source);
    for (Uniform& uniform : pass.uniforms) {
        if (auto* parameter = std::get_if<ParameterName>(&uniform.feed)) applyMap(renaming.parameters, parameter->name);
        if (auto* expression = std::get_if<Expression>(&uniform.feed))
            renameWithin(*expression, renaming, pass.textures);
    }
    if (!pass.grid) return;
    for (Expression& side : pass.grid->threads) renameWithin(side, renaming);
}

}  // namespace

std::vector<Pass*> allPassesOf(Program& program) {
    std::vector<Pass*> passes;
    passes.reserve(program.passes.size() + 1);
    for (Pass& pass : program.passes) passes.push_back(&pass);
    if (program.sound) passes.push_back(&program.sound->pass);
    return passes;
}

void rename(Program& program, const Renaming& renaming) {
    for (Pass* pass : allPassesOf(program)) renameInPass(*pass, renaming);
    for (Input& input : program.inputs) applyMap(renaming.inputs, input.name);
    for (Parameter& parameter : program.parameters) {
        applyMap(renaming.parameters, parameter.name);
        if (auto* expression = std::get_if<Expression>(&parameter.value)) renameWithin(*expression, renaming);
        if (!parameter.animation) continue;
        Expression animation = *parameter.animation;
        renameWithin(animation, renaming);
        parameter.animation = std::make_shared<Expression>(std::move(animation));
    }
    if (program.sound) {
        for (std::string& name : program.sound->parameters) applyMap(renaming.parameters, name);
    }
    for (Resource& resource : program.resources) {
        applyMap(renaming.resources, resource.name);
        for (Expression& side : resource.size) renameWithin(side, renaming);
    }
}

void replaceInput(Program& program, std::string input, const std::string& resource) {
    std::erase_if(program.inputs, [&](const Input& each) { return each.name == input; });
    rename(program, {.inputs = {{std::move(input), resource}}});
    for (Pass* pass : allPassesOf(program)) {
        for (TextureUse& use : pass->textures) {
            if (use.from == TextureUse::From::Input && use.source == resource) use.from = TextureUse::From::Pass;
        }
    }
}

}  // namespace kiln
