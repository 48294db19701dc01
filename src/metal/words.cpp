#include "metal/words.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::metal {

std::vector<std::string_view> wordsOfCode(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        size_t length = std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin();
        if (length > 0) {
            words.push_back(text.substr(0, length));
        } else if (text.starts_with("//")) {
            length = text.find('\n');
        } else {
            length = text.starts_with("/*") ? text.find("*/", 2) : 1;
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return words;
}

}  // namespace kiln::metal
