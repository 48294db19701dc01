#include "dialect/metal/simulation_warnings.h"

#include "core/text.h"

namespace kiln::metal {

void warnOfGuesses(Draft& draft, const Location& firstPass) {
    Program& program = draft.program;
    for (Input& input : program.inputs) {
        const std::optional<std::string> nearest = nearestName(input.name, draft.buffers.names());
        const std::string advice =
            nearest ? fmt::format("did you mean the buffer '{}'?", *nearest)
                    : fmt::format("bind it to a buffer, or give it a picture with --input {}=PATH", input.name);
        input.standInNotice = fmt::format("'{}' shows a stand-in picture; {}", input.name, advice);
    }
    std::vector<std::string> guesses;
    for (const Parameter& parameter : program.parameters) {
        const bool isGuess = draft.guessed.contains(parameter.name) && parameter.location.line == 0;
        if (isGuess && std::holds_alternative<Numbers>(parameter.value))
            guesses.push_back(fmt::format("{}={}", parameter.name, formatValue(parameter)));
    }
    if (guesses.empty() || firstPass.line == 0) return;
    program.warnings.push_back(
        {Severity::Warning,
         fmt::format("Kiln has guessed {}; give a value with @param, or with ARGUMENT=NUMBER in @pass",
                     join(guesses, " ")),
         firstPass});
}

}  // namespace kiln::metal
