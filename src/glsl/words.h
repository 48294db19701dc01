#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace kiln::glsl {

using Words = std::set<std::string, std::less<>>;

using Sections = std::map<std::string_view, Words>;

// Of a text such as words.txt, which must outlive them.
Sections readSections(std::string_view text);
// What follows "name=" among the pairs. Empty if it is not there.
std::string wordPairedWith(const Words& pairs, const std::string& name);

// The words after "[section]" in words.txt.
const Words& wordsOf(std::string_view section);

bool isBuiltInType(std::string_view word);
// A keyword of GLSL 4.50 that a shader for an earlier version may use as a name.
bool isLaterKeyword(std::string_view word);

// Of a binary operator: from 1 for || up, as it binds tighter. 0 for anything else.
int precedenceOf(std::string_view text);

}  // namespace kiln::glsl
