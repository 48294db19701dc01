// What stands before the cursor, read backward, so that it need not parse.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::language {

// Comments become spaces, so that offsets hold.
std::string withoutComments(std::string_view text);

// The names that lead up to a member at this offset: for "hits[i].normal.|", hits and normal. Nothing if no dot or
// arrow comes before it, and empty if what comes before that has no name.
std::optional<std::vector<std::string>> objectBefore(std::string_view code, size_t offset);

struct OpenCall {
    // Of the function's name.
    size_t offset = 0;
    std::string name;
    int argument = 0;
};

// The innermost call whose brackets are open at this offset.
std::optional<OpenCall> callAround(std::string_view code, size_t offset);

// If a call's brackets follow this offset.
std::optional<size_t> argumentCountAfter(std::string_view code, size_t offset);

}  // namespace kiln::language
