#pragma once

#include <string>
#include <vector>

#include "core/source_file.h"
#include "program/program.h"

namespace kiln {

// A comment line that starts with "@name".
struct Directive {
    std::string name;
    std::string text;
    Location location;
};

std::vector<Directive> findDirectives(const SourceFile& source);

// The same, for those that hold no text for readers, and so may be followed by a comment of their own.
std::vector<Directive> findGraphDirectives(const SourceFile& source);

// The directive's location, with the caret under `word`, which is a view into its text.
Location locateWord(const Directive& directive, std::string_view word);

// An error in an episode. Only that is sure to be written for Kiln, so elsewhere it is a warning.
void refuseLine(const Directive& directive, const std::string& message, Program& program);

struct Directives {
    // From "@param NAME DEFAULT [MIN MAX] [description]", in order. Each is a float or a vector of floats, as its
    // default suggests; "#rrggbb" makes a colour of three components.
    std::vector<Parameter> parameters;
    Episode episode;
    std::vector<Diagnostic> warnings;
};

// Throws at a malformed or repeated directive.
// Code written for other hosts also uses @param to document functions, which `allowsProse` passes over.
Directives readDirectives(const SourceFile& source, bool allowsProse = true);

// For dialects whose parameters come from the code: gives those that have an @param line its default, range and
// description, and copies the episode and the warnings. Returns the @param lines that matched nothing.
std::vector<Parameter> applyDirectives(const Directives& directives, Program& program);

}  // namespace kiln
