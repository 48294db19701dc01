#pragma once

#include <string>

#include "media/picture.h"

namespace kiln {

enum class ColorHandling {
    // Converted to sRGB with straight alpha.
    Managed,
    // The numbers as they are stored, for a file that holds data and not colours.
    Raw,
};

// Whether the file is in one of the formats of still pictures. If not, it may be a video or a sound.
bool isPictureFile(const std::filesystem::path& path);
// The usual extension of that format, such as ".jpg", or nothing.
std::string pictureFormatOf(const std::filesystem::path& path);
// Whether the name ends as such a file's does.
bool hasPictureExtension(const std::filesystem::path& path);

// Upright, as the file says that it should be shown. Of an animation, the first frame. Also reads a volume in
// Shadertoy's .bin format.
Picture readPicture(const std::filesystem::path& path, ColorHandling colors = ColorHandling::Managed);

// The ways that the files of a cube's faces may end, in the order +x, -x, +y, -y, +z, -z.
using CubeFaceNames = std::array<std::string_view, 6>;
inline constexpr std::array<CubeFaceNames, 4> cubeFaceNames = {{{"e", "w", "u", "d", "n", "s"},
                                                                {"east", "west", "up", "down", "north", "south"},
                                                                {"px", "nx", "py", "ny", "pz", "nz"},
                                                                {"posx", "negx", "posy", "negy", "posz", "negz"}}};

// As on Shadertoy, NAME.EXT goes on with NAME_1.EXT to NAME_5.EXT. If there are none, a name with one of those endings
// goes on with the others.
std::array<std::filesystem::path, 6> cubeFacesOf(const std::filesystem::path& firstFace);
Picture readCube(const std::filesystem::path& firstFace, ColorHandling colors = ColorHandling::Managed);

// Names the file's format where that is known, and the formats that work.
[[noreturn]] void failAsUnreadable(const std::filesystem::path& path);

}  // namespace kiln
