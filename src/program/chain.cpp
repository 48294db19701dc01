#include "program/chain.h"

#include <algorithm>

#include "core/text.h"
#include "program/picture_passes.h"
#include "program/renaming.h"

namespace kiln {
namespace {

// Null if no pass reads it as a flat texture.
const TextureUse* flatUseOf(const Program& program, const Input& input) {
    for (const Pass& pass : program.passes) {
        for (const TextureUse& use : pass.textures) {
            if (use.from == TextureUse::From::Input && use.source == input.name && use.shape == TextureShape::Flat)
                return &use;
        }
    }
    return nullptr;
}

template <typename Item>
NameMap prefixedNames(const std::vector<Item>& items, const std::string& prefix) {
    NameMap names;
    for (const Item& item : items) names[item.name] = prefix + item.name;
    return names;
}

void moveToStage(Program& program, size_t stage) {
    const std::string prefix = fmt::format("{}.", stage + 1);
    rename(program, {prefixedNames(program.parameters, prefix), prefixedNames(program.inputs, prefix),
                     prefixedNames(program.resources, prefix)});
    for (Pass* pass : allPassesOf(program)) pass->stage = stage;
    for (Parameter& parameter : program.parameters) parameter.stage = stage;
    for (Input& input : program.inputs) input.stage = stage;
    if (program.sound) program.sound->hasScript = false;
}

// The image that holds the chain's picture in the form that `use` reads.
std::string pictureFor(Program& chain, const TextureUse& use) {
    std::string name = fmt::format("picture {}", chain.stages.size());
    redirectPicture(chain, name);
    const Conversion conversion{!use.bottomRowFirst, chain.alpha,
                                use.premultiply ? Alpha::Premultiplied : Alpha::Straight, use.decodeSrgb};
    if (conversion.changesNothing()) return name;
    addConvertedCopy(chain, name, name + " as read", conversion);
    return name + " as read";
}

template <typename Item>
void moveAll(std::vector<Item>& from, std::vector<Item>& to) {
    std::ranges::move(from, std::back_inserter(to));
}

// The items that this is the name of within their stage, or else those that it names as STAGE.NAME.
template <typename Item>
std::vector<const Item*> itemsCalled(const Program& program, const std::vector<Item>& items, std::string_view name) {
    std::vector<const Item*> byOwnName;
    std::vector<const Item*> byStage;
    for (const Item& item : items) {
        const std::string_view own = nameInStage(item.name, item.stage);
        if (own == name) byOwnName.push_back(&item);
        if (!name.ends_with(fmt::format(".{}", own))) continue;
        const std::string_view stage = name.substr(0, name.size() - own.size() - 1);
        if (stage == std::to_string(item.stage + 1) || std::ranges::count(program.stages[item.stage].names, stage) > 0)
            byStage.push_back(&item);
    }
    if (!byOwnName.empty()) return byOwnName;
    if (byStage.size() > 1) {
        const Item& second = *byStage[1];
        fail("'{}' fits more than one stage; name the stage by its position, as in {}", name, second.name);
    }
    return byStage;
}

}  // namespace

Input* firstPictureInput(Program& program, const std::set<std::string>& taken) {
    Input* chosen = nullptr;
    for (Input& input : program.inputs) {
        if (taken.contains(input.name) || input.standIn == StandIn::Music || !flatUseOf(program, input)) continue;
        if (input.path.empty() && input.lettering.empty()) return &input;
        if (!chosen) chosen = &input;
    }
    return chosen;
}

void feedBack(Program& program, const std::string& input, std::optional<bool> isBottomRowFirst) {
    const bool flips =
        !isBottomRowFirst.value_or(program.stages.front().coordinates == Coordinates::PixelsFromBottomLeft);
    const std::string picture = flips ? input + " as drawn" : input;
    redirectPicture(program, picture);
    if (flips) addConvertedCopy(program, picture, input, {.flips = true});
    findNamed(program.resources, input)->isInternal = false;
    replaceInput(program, input, input);
    program.passes.push_back(copyingPass("picture", {.from = TextureUse::From::Pass, .source = picture}, {}));
    program.isSelfContainedEpisode = false;
}

void appendStage(Program& chain, Program next) {
    moveToStage(next, chain.stages.size());
    const Input& input = *firstPictureInput(next);
    replaceInput(next, input.name, pictureFor(chain, *flatUseOf(next, input)));

    moveAll(next.passes, chain.passes);
    moveAll(next.resources, chain.resources);
    moveAll(next.stages, chain.stages);
    moveAll(next.parameters, chain.parameters);
    moveAll(next.inputs, chain.inputs);
    moveAll(next.files, chain.files);
    moveAll(next.warnings, chain.warnings);
    moveAll(next.titles, chain.titles);
    moveAll(next.subtitleFiles, chain.subtitleFiles);
    if (chain.soundtrack.empty()) chain.soundtrack = next.soundtrack;
    chain.listening = chain.listening.over(next.listening);
    if (chain.cues.taps.empty()) chain.cues.taps = next.cues.taps;
    if (!chain.sound) chain.sound = std::move(next.sound);
    chain.alpha = next.alpha;
    chain.isSelfContainedEpisode = false;
    chain.countsPixels = chain.countsPixels || next.countsPixels;
    chain.mayHaveSound = chain.mayHaveSound || next.mayHaveSound;
}

std::string_view nameInStage(std::string_view name, size_t stage) {
    return stage == 0 ? name : name.substr(name.find('.') + 1);
}

std::string titleOfStage(const Program& program, size_t stage) {
    const std::vector<std::string>& names = program.stages.at(stage).names;
    return fmt::format("{} {}", stage + 1, names.empty() ? "" : names.front());
}

std::string resolveParameterName(const Program& program, std::string_view name, const Reporter& report) {
    const std::vector<const Parameter*> found = itemsCalled(program, program.parameters, name);
    if (found.size() > 1) {
        report(warning("more than one stage has '{0}', and this sets only that of stage {1}; say {1}.{0} or {2}", name,
                       found[0]->stage + 1, found[1]->name));
    }
    return found.empty() ? std::string(name) : found[0]->name;
}

std::string resolveInputName(const Program& program, std::string_view name) {
    const std::vector<const Input*> found = itemsCalled(program, program.inputs, name);
    return found.empty() ? std::string(name) : found[0]->name;
}

}  // namespace kiln
