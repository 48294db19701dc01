// Text and drawings as polygons, for a scene to extrude.
#pragma once

#include <filesystem>
#include <glm/ext/vector_double2.hpp>
#include <string>
#include <vector>

namespace kiln {

inline constexpr size_t maxOutlineSegments = 500'000;

// A closed polygon, with Y down. A point is inside an outline if an odd number of its contours surround it.
using Contour = std::vector<glm::dvec2>;
using Outline = std::vector<Contour>;

// In ems, with its lines centred. `font` is named as Pango does: "Inter Bold". Fails if that font is not installed, or
// if no font has an outline for one of the characters.
Outline outlineOfText(const std::string& text, const std::string& font);

// Of all that the file paints more than half opaquely, in any colour, at an arbitrary scale.
Outline outlineOfSvg(const std::filesystem::path& path);

}  // namespace kiln
