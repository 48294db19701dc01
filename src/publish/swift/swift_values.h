// How Swift holds each argument of a shader, and how it passes it.
#pragma once

#include "publish/swift/swift_file.h"

namespace kiln {

// The view that effects are measured and previewed in, in points.
inline constexpr Size phonePoints = {402, 874};

struct SwiftParameter {
    std::string name;
    std::string type;
    // Empty if it has none.
    std::string defaultValue;
    std::string description;
};

struct SwiftCall {
    std::vector<SwiftParameter> parameters;
    // Each a Shader.Argument. They may read the modifier's `size`, `displayScale` and `time`.
    std::vector<std::string> arguments;
    bool usesTime = false;
    bool usesSize = false;
    bool usesScale = false;
};

SwiftCall swiftCallOf(const SwiftEffect& effect);

// In backticks if it is a keyword.
std::string swiftName(const std::string& name);
std::string swiftNumber(double number);

}  // namespace kiln
