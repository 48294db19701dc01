// What the entry points of a port have in common, whichever host calls them.
#pragma once

#include "program/program.h"
#include "publish/parameter_code.h"
#include "publish/port/shader_port.h"

namespace kiln::port {

// How an entry point reaches what its host gives it. Each is code that needs no brackets.
struct HostValues {
    // In pixels, from the bottom left.
    std::string pixel;
    std::string resolution;
    std::string mouse;
    std::string time;
    std::string timeDelta;
    std::string frame;
    // Empty if it follows the clock.
    std::string progress;
    // The sliders that the host has, by their parameters' names.
    std::map<std::string, std::string> sliders;
    // What a function needs to reach all of these, as declared and as passed.
    std::string parameters;
    std::string arguments;
};

// Whether a host can set it: a scalar or a vector, whose numbers count.
bool isSettable(const Parameter& parameter);
// The line that gives an argument of this name the parameter's default, range and description.
std::string paramDirective(const std::string& name, const Parameter& parameter);
// Whether a formula that may need functions of its own reads this. Those have keys, or read a parameter.
bool isReadByFormulas(const Program& program, Signal signal);
bool isReadByFormulas(const Program& program, const std::string& parameter);
// The uniform that this parameter alone feeds, with numbers of its own type. Null if there is none.
Given* givenFedBy(ShaderPort& port, const Pass& pass, const Parameter& parameter);

// Prints what parameters and uniforms hold, in terms of a host's values. The program and the host must outlive it.
class ParameterValueCode {
public:
    // `pictures` are the names that the pass's textures have in the entry point.
    ParameterValueCode(const Program& program, const HostValues& host, std::map<std::string, std::string> pictures);

    std::string valueOf(const Uniform& uniform, const glsl::Type& type);
    // Statements that set a variable of the parameter's own type.
    std::string assignment(const std::string& variable, const Parameter& parameter);
    // What those call.
    std::string functions() const { return code_.definitions(); }

private:
    std::string codeOfSource(const Source& source, int lane) const;

    const Program& program_;
    const HostValues& host_;
    std::map<std::string, std::string> pictures_;
    ParameterCode code_;
};

struct UniformDeclarations {
    std::string functions;
    std::string statements;
};

// Of the uniforms that are used, other than samplers and those that are `arguments` already.
UniformDeclarations declareUniforms(ShaderPort& port, const Program& program, const HostValues& host,
                                    const glsl::Words& arguments);

// Text of the user's, on one line of a comment.
std::string commentText(std::string_view text);
// Without the lines that would mean something else to Kiln in a port.
std::string withoutDirectives(const std::string& code);
// Xcode links all the files of a target, so a port keeps its names to itself.
std::string inOwnNamespace(const std::string& code);
std::string indented(const std::string& statements);

}  // namespace kiln::port
