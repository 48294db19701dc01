#include "metal/print/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.h"
#include "metal/embedded.h"
#include "metal/words.h"

namespace kiln::metal {
namespace {

constexpr size_t maxLength = 64;

// GLSL's many types, and the words of its extensions, follow a few patterns.
bool looksBuiltIn(std::string_view name) {
    const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
    const auto ends = [&](std::string_view part) { return name.ends_with(part); };
    const auto isSized = [&](const std::string& stem) { return has(stem + "2") || has(stem + "3") || has(stem + "4"); };
    const bool isImage = has("sampler") || has("image") || has("texture") || has("shadow");
    const bool hasDimensions = has("1D") || has("2D") || has("3D") || has("Cube") || has("Buffer") || has("External");
    const auto starts = [&](std::string_view part) { return name.starts_with(part); };
    constexpr std::array prefixes = {"atomic",        "bitfield",    "dFd",           "imageAtomic", "interpolateAt",
                                     "memoryBarrier", "pack",        "unpack",        "spirv_",      "subgroup",
                                     "subpass",       "texelFetch",  "textureGather", "textureGrad", "textureLod",
                                     "textureOffset", "textureProj", "textureQuery"};
    constexpr std::array suffixes = {"8_t", "16_t", "32_t", "64_t", "EXT", "NV", "AMD", "ARB", "KHR"};
    return isSized("vec") || isSized("mat") || has("BitsTo") || (isImage && hasDimensions) ||
           std::ranges::any_of(prefixes, starts) || std::ranges::any_of(suffixes, ends);
}

bool isReserved(std::string_view name) {
    static const std::set<std::string_view> words = [] {
        const std::vector<std::string_view> list = wordsOfCode(embedded::reserved_words_txt);
        return std::set(list.begin(), list.end());
    }();
    return words.contains(name) || looksBuiltIn(name);
}

// Letters, digits and single underscores, with no underscore at either end.
std::string legal(std::string_view wanted) {
    std::string name;
    for (const char character : wanted.substr(0, maxLength)) {
        if (std::isalnum(static_cast<unsigned char>(character))) {
            name += character;
        } else if (!name.empty() && !name.ends_with('_')) {
            name += '_';
        }
    }
    if (name.ends_with('_')) name.pop_back();
    if (name.empty()) return "unnamed";
    const std::string first = name.substr(0, name.find('_'));
    const bool needsPrefix = first == "gl" || first == "GL" || first == "metal" ||
                             std::isdigit(static_cast<unsigned char>(name[0])) || isReserved(name);
    return needsPrefix ? "my_" + name : name;
}

}  // namespace

const std::string& Names::declareGlobally(const void* thing, std::string_view wanted) {
    const std::string base = legal(wanted);
    std::string name = base;
    while (!taken_.insert(name).second) {
        int& number = lastNumber_.try_emplace(base, 1).first->second;
        name = fmt::format("{}_{}", base, ++number);
    }
    return names_[thing] = name;
}

const std::string& Names::declare(const void* thing, std::string_view wanted) {
    const std::string& name = declareGlobally(thing, wanted);
    if (!scopes_.empty()) scopes_.back().push_back(name);
    return name;
}

void Names::closeScope() {
    for (const std::string& name : scopes_.back()) taken_.erase(name);
    scopes_.pop_back();
    if (scopes_.empty()) lastNumber_.clear();
}

}  // namespace kiln::metal
