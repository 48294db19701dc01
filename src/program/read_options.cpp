#include "program/read_options.h"

#include <algorithm>

#include "core/text.h"
#include "program/renaming.h"

namespace kiln {
namespace {

struct ReadOption {
    std::string name;
    void (*apply)(TextureUse&, Input&);
};

template <Filter NewFilter, MipFilter Mips>
void setFilter(TextureUse& use, Input&) {
    use.sampler.filter = NewFilter;
    use.sampler.mips = Mips;
}

template <Wrap NewWrap>
void setWrap(TextureUse& use, Input&) {
    use.sampler.wrapS = use.sampler.wrapT = NewWrap;
}

const std::vector<ReadOption>& readOptions() {
    static const std::vector<ReadOption> options = {
        {"nearest", setFilter<Filter::Nearest, MipFilter::None>},
        {"linear", setFilter<Filter::Linear, MipFilter::None>},
        {"mipmap", setFilter<Filter::Linear, MipFilter::Linear>},
        {"clamp", setWrap<Wrap::Clamp>},
        {"repeat", setWrap<Wrap::Repeat>},
        {"mirror", setWrap<Wrap::Mirror>},
        {"flip", [](TextureUse& use, Input&) { use.bottomRowFirst = true; }},
        {"noflip", [](TextureUse& use, Input&) { use.bottomRowFirst = false; }},
        {"srgb", [](TextureUse& use, Input&) { use.decodeSrgb = true; }},
        {"raw",
         [](TextureUse& use, Input& input) {
             input.isRaw = true;
             use.premultiply = use.decodeSrgb = false;
         }},
    };
    return options;
}

}  // namespace

const std::vector<std::string>& readOptionNames() {
    static const std::vector<std::string> names = namesOf(readOptions());
    return names;
}

std::vector<std::string> takeReadOptions(std::string_view& text, const std::vector<std::string>& more) {
    std::vector<std::string> options;
    for (std::string_view before = text;; text = before) {
        const std::string_view word = takeLastWord(before);
        if (before.empty() || (!findNamed(readOptions(), word) && std::ranges::count(more, word) == 0)) break;
        options.emplace(options.begin(), word);
    }
    if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
    return options;
}

void applyReadOption(std::string_view option, TextureUse& use, Input& input) {
    findNamed(readOptions(), option)->apply(use, input);
}

void setReadOptions(Program& program, std::string_view name, std::string_view options) {
    Input& input = inputNamed(program, name);
    for (const std::string_view listed : split(options, ',')) {
        const std::string_view option = trim(listed);
        if (!findNamed(readOptions(), option))
            failUsage("--read has no option '{}'{}", option, suggestion(option, readOptionNames()));
        for (Pass* pass : allPassesOf(program)) {
            for (TextureUse& use : pass->textures) {
                if (use.from == TextureUse::From::Input && use.source == input.name)
                    applyReadOption(option, use, input);
            }
        }
    }
}

}  // namespace kiln
