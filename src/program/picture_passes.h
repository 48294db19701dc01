// Passes of Kiln's own, which carry a picture from one place to another.
#pragma once

#include "program/program.h"

namespace kiln {

struct Conversion {
    bool flips = false;
    Alpha from = Alpha::Straight;
    Alpha to = Alpha::Straight;
    bool decodesSrgb = false;

    bool changesNothing() const { return !flips && from == to && !decodesSrgb; }
};

// Stretches a flat texture over its target. Of `source`, it takes `from` and `source`.
Pass copyingPass(std::string name, const TextureUse& source, const Conversion& conversion);

// The float2 parameter of a viewing pass: the values that it shows as black and as white.
inline constexpr std::string_view viewRangeName = "view.range";
Parameter viewRangeFor(const Resource& resource);

// Shows the first three numbers of each element as a colour. A list is wrapped into rows, and slices lie side by side.
// Unless it is opaque, the fourth number is its alpha.
Pass viewingPass(const Resource& resource, bool isOpaque);

// Sends the picture to a new image, so that further passes can read it.
void redirectPicture(Program& program, const std::string& name);

// The program, with a last pass that draws its titles over the picture, if it has any.
Program withTitlePass(Program program);

// Adds a pass that converts one image into a new one.
void addConvertedCopy(Program& program, const std::string& source, const std::string& name,
                      const Conversion& conversion);

}  // namespace kiln
