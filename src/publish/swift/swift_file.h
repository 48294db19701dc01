#pragma once

#include "dialect/load.h"

namespace kiln {

// A [[stitchable]] function, loaded.
struct SwiftEffect {
    Program program;
    // After the position and the layer or colour: each argument's name, and its type as Metal spells it.
    std::vector<std::pair<std::string, std::string>> arguments;
    // In points. Nothing if it is not known, or for an effect that has none.
    std::optional<std::array<double, 2>> maxSampleOffset;
    // It is to draw nothing outside its view.
    bool isClipped = false;
};

// Every one in a Metal file, or the one that the options name. `settings` are those of --set. Fails if Swift cannot
// pass an argument.
std::vector<SwiftEffect> swiftEffectsOf(const SourceFile& source, const LoadOptions& options,
                                        const std::vector<std::pair<std::string, std::string>>& settings);

// For each effect, a modifier, a method of View and a preview.
std::string swiftFileOf(const std::vector<SwiftEffect>& effects, const std::string& metalFileName);
bool isWrittenByKiln(const SourceFile& swift);

}  // namespace kiln
