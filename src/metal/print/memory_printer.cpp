#include "metal/print/memory_printer.h"

#include <algorithm>

#include "core/geometry.h"
#include "core/text.h"
#include "metal/embedded.h"
#include "metal/print/helpers.h"
#include "metal/words.h"
#include "program/embedded.h"

namespace kiln::metal {
namespace {

// Enough for a side of 32,768 texels.
constexpr int mostLevels = 16;

// From image_state.glsl on, which needs the dispatchers before it.
const std::string& samplingLibrary() {
    static const std::string library = [] {
        std::string text;
        for (const std::string_view file : {embedded::image_state_glsl, embedded::texels_glsl, embedded::cube_glsl,
                                            embedded::sampling_glsl, embedded::image_sampling_glsl}) {
            text += replaceAll(file, "#include", "// #include");
        }
        return text;
    }();
    return library;
}

}  // namespace

MemoryPrinter::MemoryPrinter(const Module& module, Names& names) : names_(names) {
    if (std::ranges::none_of(module.variables, [](const Variable& each) { return each.backing.extent != nullptr; }))
        return;
    for (const std::string_view text : {embedded::texture_state_glsl, std::string_view(samplingLibrary())}) {
        for (const std::string_view word : wordsOfCode(text)) names.reserve(word);
    }
}

std::string MemoryPrinter::view(const Variable& memory, int words) {
    std::string name = fmt::format("metal_memory{}_{}", numbers_.at(&memory), words);
    if (!printed_.insert(name).second) return name;
    const Backing& backing = memory.backing;
    if (backing.sharedBytes > 0) {
        declarations_ += fmt::format("shared uint {}[{}];\n", name, divideRoundingUp(backing.sharedBytes, 4U));
        return name;
    }
    const char* access = !memory.isWritten ? "readonly " : backing.isCoherent ? "coherent " : "";
    declarations_ += fmt::format("layout(std430, binding = {}) {}buffer {}_block {{ {} {}[]; }};\n", backing.slot,
                                 access, name, numericName(numeric(Element::Uint, words), Precision::Single), name);
    return name;
}

std::string MemoryPrinter::expansionOf(std::string_view token, const Variable& memory) {
    if (token.starts_with(helperPrefix)) return function(std::string(token.substr(helperPrefix.size())), memory);
    if (token == "WORDS") return view(memory, 1);
    if (token == "PAIRS") return view(memory, 2);
    if (token == "QUADS") return view(memory, 4);
    if (token == "SIZE") return names_.of(memory.backing.extent);
    if (token == "MOST_LEVELS") return std::to_string(memory.backing.hasLevels ? mostLevels : 1);
    if (token == "IS_VOLUME") return memory.backing.shape == TextureShape::Volume ? "1" : "0";
    if (token != "VOTES") return std::string(token);
    if (printed_.insert("metal_votes").second) declarations_ += "uint metal_votes;\n";
    return "metal_votes";
}

std::string MemoryPrinter::function(const std::string& name, const Variable& memory) {
    const size_t number = numbers_.try_emplace(&memory, numbers_.size()).first->second;
    if (name.starts_with("image_")) {
        if (std::ranges::count(sampled_, &memory) == 0) sampled_.push_back(&memory);
        for (const char* needed : {"level_size", "level_start", "texel_at"}) function(needed, memory);
        return fmt::format("{}{}", helperPrefix, name);
    }
    std::string printedName = fmt::format("{}{}_{}", helperPrefix, name, number);
    if (!printed_.insert(printedName).second) return printedName;
    static const Paragraphs helpers = paragraphsOf(embedded::memory_helpers_glsl);
    std::string text;
    for (std::string_view rest = helpers.at(name); !rest.empty();) {
        const std::string_view token = firstToken(rest);
        rest.remove_prefix(token.size());
        text += expansionOf(token, memory);
    }
    functions_ += text + "\n";
    return printedName;
}

// The library is written once for all images, and finds the functions of each by its binding.
std::string MemoryPrinter::dispatchers() const {
    const auto dispatcher = [&](std::string_view heading, const std::function<std::string(const Variable&)>& valueFor) {
        std::string text = fmt::format("{} {{\n", heading);
        for (const Variable* image : sampled_) {
            const std::string test =
                image == sampled_.back() ? "" : fmt::format("if (slot == {}) ", image->backing.slot);
            text += fmt::format("    {}return {};\n", test, valueFor(*image));
        }
        return text + "}\n\n";
    };
    const auto forwarding = [&](std::string_view result, std::string_view name, std::string_view parameter) {
        return dispatcher(
            fmt::format("{} metal_any_{}(const int slot, const {} given)", result, name, parameter),
            [&](const Variable& image) { return fmt::format("metal_{}_{}(given)", name, numbers_.at(&image)); });
    };
    return dispatcher("ivec4 metal_any_extent(const int slot)",
                      [&](const Variable& image) { return names_.of(image.backing.extent); }) +
           forwarding("ivec3", "level_size", "int") + forwarding("int", "level_start", "int") +
           forwarding("uvec4", "texel_at", "uint");
}

std::string MemoryPrinter::text() const {
    if (sampled_.empty()) return declarations_ + functions_;
    return declarations_ + functions_ + std::string(embedded::texture_state_glsl) + dispatchers() + samplingLibrary();
}

}  // namespace kiln::metal
