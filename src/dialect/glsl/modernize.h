// The rewrites that turn any GLSL from WebGL 1 on into GLSL 4.50 that a host can wrap. Each is one function, in the
// file of its name.
#pragma once

#include "glsl/edits.h"

namespace kiln::glsl {

// `main` becomes kiln_main and gl_FragColor kiln_FragColor; old texture functions get their new names; and the user's
// names that later versions took are changed. Every global that is not a uniform gets the suffix, if there is one.
void renameSymbols(const SyntaxTree& tree, std::string_view suffix, Edits& edits);
// What that calls a variable which the host declares.
std::string compiledNameOf(const std::string& name);
// Of an element of an array of samplers, and of a global of a glslify module.
std::string nameOfElement(const std::string& array, int index);
std::string nameInModule(const std::string& name, size_t module);
// Undoes all of these, in a name or a message.
std::string withWrittenNames(std::string_view text);

// Varyings and outputs become plain globals, uniform blocks become loose uniforms, and precisions go.
void simplifyGlobals(const SyntaxTree& tree, Edits& edits);

// Kiln's textures are single and have two dimensions or more. So a sampler1D reads a row, an array of samplers becomes
// one for each element, and a storage image becomes an int, for functions such as kiln_imageLoad that the host defines.
void lowerSamplers(const SyntaxTree& tree, Edits& edits);
bool isImageType(std::string_view type);

// SPIR-V moves declarations to the top of their function, so only here is it known that one is inside a loop.
void zeroLocals(const SyntaxTree& tree, Edits& edits);

}  // namespace kiln::glsl
