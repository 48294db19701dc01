#include "glsl/words.h"

#include <fmt/core.h>

#include <map>

#include "core/text.h"
#include "glsl/embedded.h"

namespace kiln::glsl {

Sections readSections(std::string_view text) {
    Sections sections;
    std::string_view name;
    for (std::string_view line : split(text, '\n')) {
        if (line.starts_with('[')) name = line.substr(1, line.size() - 2);
        while (!line.empty() && !line.starts_with('#') && !line.starts_with('['))
            sections[name].emplace(takeWord(line));
    }
    return sections;
}

std::string wordPairedWith(const Words& pairs, const std::string& name) {
    const auto pair = pairs.lower_bound(name + "=");
    return pair != pairs.end() && pair->starts_with(name + "=") ? pair->substr(name.size() + 1) : "";
}

const Words& wordsOf(std::string_view section) {
    static const Sections sections = readSections(embedded::words_txt);
    return sections.at(section);
}

bool isBuiltInType(std::string_view word) {
    static const Words types = [] {
        Words all = wordsOf("scalar types");
        for (int rows = 2; rows <= 4; ++rows) {
            for (const char* prefix : {"", "i", "u", "b", "d", "f16", "f32", "f64", "i16", "u16", "i64", "u64"})
                all.insert(fmt::format("{}vec{}", prefix, rows));
            for (const char* columns : {"", "x2", "x3", "x4"})
                all.insert({fmt::format("mat{}{}", rows, columns), fmt::format("dmat{}{}", rows, columns)});
        }
        for (const std::string& shape : wordsOf("texture shapes")) {
            for (const char* kind : {"sampler", "isampler", "usampler", "image", "iimage", "uimage"})
                all.insert(kind + shape);
        }
        return all;
    }();
    return types.contains(word);
}

bool isLaterKeyword(std::string_view word) {
    return !wordsOf("keywords").contains(word) &&
           (isBuiltInType(word) || wordsOf("qualifiers").contains(word) || wordsOf("later keywords").contains(word));
}

int precedenceOf(std::string_view text) {
    static const std::map<std::string_view, int> precedences = {
        {"||", 1}, {"^^", 2}, {"&&", 3}, {"|", 4},  {"^", 5},  {"&", 6},  {"==", 7}, {"!=", 7}, {"<", 8}, {">", 8},
        {"<=", 8}, {">=", 8}, {"<<", 9}, {">>", 9}, {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
    const auto found = precedences.find(text);
    return found == precedences.end() ? 0 : found->second;
}

}  // namespace kiln::glsl
