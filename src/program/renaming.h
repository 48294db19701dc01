#pragma once

#include <map>

#include "program/program.h"

namespace kiln {

// From old names to new.
using NameMap = std::map<std::string, std::string, std::less<>>;

struct Renaming {
    NameMap parameters;
    NameMap inputs;
    NameMap resources;
};

// Changes the names, and everything that refers to them.
void rename(Program& program, const Renaming& renaming);

// Makes every pass read the Resource where it read the input, which is then gone.
void replaceInput(Program& program, std::string input, const std::string& resource);

// The sound's too.
std::vector<Pass*> allPassesOf(Program& program);

}  // namespace kiln
