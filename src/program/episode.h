#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kiln {

// The longest clip, and the furthest moment from 0.
inline constexpr double maxSeconds = 86400;
inline constexpr double maxTime = 1e9;

// What a file's directives say about publishing it.
struct Episode {
    std::optional<int> number;
    std::string title;
    std::optional<double> length;
    std::optional<double> shortLength;
    double shortStart = 0;
    // Of `build`'s videos, to black and silence at their ends.
    bool fades = true;
    std::optional<double> still;
    std::string teaches;
    std::string category;
    std::vector<std::string> tags;
    std::string finalTitle;
    std::string finalText;
};

}  // namespace kiln
