#pragma once

#include <set>

#include "expression/expression.h"

namespace kiln {

enum class CodeLanguage { Glsl, Metal, JavaScript };

// Prints expressions as code, a component at a time. Each keys(...) becomes a function.
class CodePrinter {
public:
    // These give the code for one component of a source and of a name. It must need no brackets.
    struct Host {
        std::function<std::string(const Source&, int lane)> source;
        std::function<std::string(const std::string&, int lane)> named;
        // What that code needs to see within a function, as declared and as passed: "float time" and "time".
        std::string parameters;
        std::string arguments;
    };

    // The functions' names begin with `prefix`.
    CodePrinter(CodeLanguage language, Host host, std::string prefix = "kiln_");

    std::string print(const Expression& expression, int lane);
    // Defines a function that returns the code's value, and gives the call of it.
    std::string define(const std::string& name, const std::string& code);
    // What must come before all that was printed. JavaScript needs scriptLibrary() as well.
    std::string definitions() const;

private:
    std::string number(double value) const;
    std::string helper(std::string_view name);
    std::string printOperation(const Expression& expression, int lane);
    std::string printGeometry(const Expression& expression, int lane);
    std::string printKeys(const Expression& expression, int lane);
    std::string printEasing(const Easing& easing, const std::string& share);
    std::string defineFunction(const std::string& name, const std::string& body, const std::string& clock);

    CodeLanguage language_;
    Host host_;
    std::string prefix_;
    std::string functions_;
    int keyFunctions_ = 0;
    // All calls of the library, for definitions() to look through.
    std::set<std::string> helpers_;
};

std::string_view scriptLibrary();

// A float literal of GLSL and Metal.
std::string glslNumber(double number);

}  // namespace kiln
