#pragma once

#include "glsl/types.h"

namespace kiln::port {

// Of anything but an array or a structure.
std::string metalNameOf(const glsl::Type& number);

// The functions that GLSL has and Metal lacks, written out only if they are used.
class Helpers {
public:
    // Returns whether glsl_functions.metal has it. Where there are overloads, `argument` picks one.
    bool add(const std::string& name, const glsl::Type& argument = {});
    // Returns the name of a function that does what GLSL's constructor does.
    std::string addConstructor(const glsl::Type& type, const std::vector<glsl::Type>& arguments);
    void addDefinition(const std::string& definition) { definitions_.insert(definition); }

    std::string text() const;

private:
    std::set<size_t> paragraphs_;
    std::set<std::string> definitions_;
};

}  // namespace kiln::port
