// The kinds of entry point that a Metal file can have. Each adds its passes to a draft.
#pragma once

#include "dialect/load.h"
#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// What the host of an episode declares, where the source looks like one and does not declare it itself.
std::vector<ParseOptions::HostLine> episodeHostLines(const SourceFile& source, const ParseOptions& options,
                                                     const Directives& directives, bool hasPasses);
bool takesHostArguments(const Signature& function);
bool isHostsUniforms(const Slot& slot);
Value bindHostsUniforms(PassBuilder& pass, const Slot& uniforms, Signal resolution);
void buildEpisode(Draft& draft, const Signature& shade, SoundPrecision sound);
SoundScript buildSoundScript(Library& library);

// "color", "layer", "distortion" or "fill": the one that `chosen` names, or else the one that the signature suggests.
std::string effectKind(const Signature& function, const std::string& chosen);
void buildEffect(Draft& draft, const Signature& function, const LoadOptions& options);
// As Stitchable::arguments has them.
std::vector<std::pair<std::string, std::string>> swiftArgumentsOf(const Signature& function, const std::string& kind);
// Apple's, or one that the file declares with the same members.
bool isLayer(const Slot& slot);

// "ci-color", "ci-warp", "ci-blend" or "ci-general". Empty unless it is a Core Image kernel.
std::string coreImageKind(const Signature& function);
void buildCoreImageKernel(Draft& draft, const Signature& function);

void buildFragment(Draft& draft, const Signature& function);

// Null if there is none.
const Signature* findKernel(const Library& library, std::string_view name);
// The passes that come before an entry point of any other kind.
void buildPasses(Draft& draft, const std::vector<PassDirective>& passes);
// The kernel runs after `passes`, unless it is among them.
void buildKernel(Draft& draft, const Signature& kernel, const std::vector<PassDirective>& passes);

}  // namespace kiln::metal
