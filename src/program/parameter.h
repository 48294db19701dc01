#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/diagnostic.h"

namespace kiln {

enum class Scalar { Bool, Int, Uint, Float, Double };

struct ValueType {
    Scalar scalar = Scalar::Float;
    int rows = 1;
    int columns = 1;
    // 0 if it is not an array.
    int arrayLength = 0;

    int elementComponents() const { return rows * columns; }
    int components() const { return elementComponents() * (arrayLength > 0 ? arrayLength : 1); }
    bool operator==(const ValueType&) const = default;
};

// In Metal's spelling: "float3", "float2x2", "int[4]".
std::string typeName(const ValueType& type);

// Something that the host knows at each frame. One number fills every component of what it feeds; of several, as many
// as fit are taken, and the rest is 0.
enum class Signal {
    // The four that users can name, as @time and so on.
    Time,
    Size,      // width, height, 1: in the Program's coordinates
    Mouse,     // x, y in the Program's coordinates; the centre when there is no pointer
    Progress,  // 0 to 1 over the clip; 0.5 in a still with no duration

    Bounds,  // 0, 0, width, height in the Program's coordinates
    Width,   // in the Program's coordinates
    Height,
    Aspect,      // width / height
    TexelSize,   // 1 / width, 1 / height
    UnitMouse,   // x, y as a share of the size, from the Program's origin
    PixelSize,   // width, height, 1 of this pass's target in pixels, or the threads of its grid
    PixelMouse,  // x, y in pixels from the bottom left; zero when there is no pointer
    ClickMouse,  // Shadertoy's iMouse
    Scale,       // pixels to a point
    TimeDelta,   // seconds to a frame
    Frame,       // frames since time 0
    FrameRate,
    Date,         // year, month from 0, day, seconds
    TextureSize,  // width, height, depth of the texture or textures named by `subject`, separated by commas
    ArrayLength,  // elements now held by the parameter named by `subject`
    SoundStart,   // in a sound pass, the time of the clip's sample 0
    SoundOffset,  // in a sound pass, the number in the clip of this block's first sample
    SampleRate,
    ResourceSize,  // width, height, depth and mip levels of the resource named by `subject`
};

// signal * scale + offset.
struct Source {
    Signal signal = Signal::Time;
    double scale = 1;
    double offset = 0;
    std::string subject;

    bool operator==(const Source&) const = default;
};

// Components in order: matrices by column, arrays by element.
using Numbers = std::vector<double>;
using Setting = std::variant<Numbers, Source>;

struct Range {
    double min = 0;
    double max = 1;
};

// A value that the user can set.
struct Parameter {
    std::string name;
    ValueType type;
    Setting value = Numbers{0};
    std::optional<Range> range;
    std::string description;
    bool isColor = false;
    // A colour given as #rrggbbaa is multiplied by its alpha. Plain numbers are taken as they are.
    bool isPremultiplied = false;
    // An array that holds as many elements as it is given, up to type.arrayLength.
    bool isResizable = false;
    // Nothing has given it a value, so it is zero.
    bool isUnset = false;
    // Its @param line, if it has one.
    Location location;
    // Its index in Program::stages.
    size_t stage = 0;
};

// Reads "0.5", "1,2,3", "true", "#rrggbb", "#rrggbbaa", a list of those, or "@time*2+1". Nothing if it is none.
std::optional<Setting> parseSetting(std::string_view text);
std::string formatSetting(const Setting& setting);
// The same, but a colour is #rrggbb where that is exact.
std::string formatValue(const Parameter& parameter);

bool isOutsideRange(const Parameter& parameter);

// Reads `text` as a value for this parameter: one number fills a vector, and a colour gains or loses its alpha.
// Errors name the parameter, at `location`.
Setting settingFor(const Parameter& parameter, std::string_view text, const Location& location = {});

}  // namespace kiln
