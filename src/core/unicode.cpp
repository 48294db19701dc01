#include "core/unicode.h"

#include <fmt/core.h>
#include <glib.h>

#include <optional>

namespace kiln {
namespace {

std::optional<gunichar> firstCharacter(std::string_view text) {
    const gunichar character = g_utf8_get_char_validated(std::string(text.substr(0, 4)).c_str(), -1);
    return g_unichar_validate(character) == TRUE ? std::optional(character) : std::nullopt;
}

std::optional<gunichar> firstWideCharacter(std::string_view text) {
    return text.empty() || static_cast<unsigned char>(text.front()) < 0x80 ? std::nullopt : firstCharacter(text);
}

size_t lengthOf(gunichar character) {
    return g_unichar_to_utf8(character, nullptr);
}

}  // namespace

size_t wideSpaceLength(std::string_view text) {
    const std::optional<gunichar> character = firstWideCharacter(text);
    return character && g_unichar_isspace(*character) == TRUE ? lengthOf(*character) : 0;
}

size_t wideBlankLength(std::string_view text) {
    const std::optional<gunichar> character = firstWideCharacter(text);
    return character && g_unichar_type(*character) == G_UNICODE_FORMAT ? lengthOf(*character) : wideSpaceLength(text);
}

std::string withAsciiBlanks(std::string text) {
    for (size_t at = 0; at < text.size(); ++at) {
        const size_t length = wideBlankLength(std::string_view(text).substr(at));
        if (length > 0) text.replace(at, length, length, ' ');
    }
    return text;
}

std::string describeFirstCharacter(std::string_view text) {
    const std::optional<gunichar> character = firstCharacter(text);
    if (!character) return fmt::format("the byte 0x{:02X}", static_cast<unsigned char>(text.front()));
    return fmt::format("the character U+{:04X} ({})", *character, text.substr(0, lengthOf(*character)));
}

}  // namespace kiln
