#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln::language {

inline constexpr size_t noParent = SIZE_MAX;

// A value in a JSON text, with its key if it is a member. Offsets of strings include their quotes.
struct JsonEntry {
    size_t parent = noParent;
    std::string_view key;
    size_t keyBegin = 0;
    size_t keyEnd = 0;
    bool hasColon = false;
    // '{', '[' or '"', or the first letter of anything else. 0 if the value is still to be typed.
    char opening = 0;
    size_t begin = 0;
    size_t end = 0;
    // Of a string.
    std::string_view text;
};

// Parents come before their children. It takes any text, however far from valid, since that is what is being typed.
std::vector<JsonEntry> outlineOf(std::string_view text);

// The entry that a message is about, if it begins as `nodes[0].children[2] ("lid"): "size" ...` does, or else the
// nearest around it. Null if it names none.
const JsonEntry* entryNamedBy(std::string_view message, const std::vector<JsonEntry>& entries);

}  // namespace kiln::language
