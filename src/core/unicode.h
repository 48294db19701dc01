#pragma once

#include <string>
#include <string_view>

namespace kiln {

// The bytes of the no-break space, or other space beyond ASCII, that `text` begins with. 0 if it begins with none.
size_t wideSpaceLength(std::string_view text);

// The same for code, where format characters, such as the zero-width space, are blank too.
size_t wideBlankLength(std::string_view text);

// Each of those blanks becomes as many spaces as it has bytes, so that offsets hold.
std::string withAsciiBlanks(std::string text);

// For a message: "the character U+2212 (−)", or the first byte of `text` if that begins no character.
std::string describeFirstCharacter(std::string_view text);

}  // namespace kiln
