#pragma once

#include "dialect/outline.h"

namespace kiln {

// An episode as one text, for a host that is not Kiln.
struct EpisodeSource {
    // Those of -D, and then Uniforms and Params unless the episode declares them.
    std::string macros;
    std::string structures;
    // With its includes in place.
    std::string text;
    std::vector<Definition> definitions;
};

EpisodeSource episodeSourceOf(const Program& program, const std::vector<std::string>& defines);

// Which of Uniforms and Params the function takes, in its order: ", u, p".
std::string hostArgumentsOf(const std::vector<Definition>& definitions, std::string_view function);

// Those with an @param line, in the order of those lines, which is their order in Params.
std::vector<Parameter> declaredParameters(const Program& program);

}  // namespace kiln
