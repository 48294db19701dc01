#pragma once

#include <set>
#include <string>
#include <string_view>

namespace kiln::glsl {

using Words = std::set<std::string, std::less<>>;

// The words after "[section]" in words.txt.
const Words& wordsOf(std::string_view section);

bool isBuiltInType(std::string_view word);
// A keyword of GLSL 4.50 that a shader for an earlier version may use as a name.
bool isLaterKeyword(std::string_view word);

// Of a binary operator: from 1 for || up, as it binds tighter. 0 for anything else.
int precedenceOf(std::string_view text);

}  // namespace kiln::glsl
