// What an expression can read from its host.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Build ledgers hold these by number, so new ones go at the end.
enum class Signal {
    Time,
    Size,      // width, height, 1: in the Program's coordinates
    Mouse,     // x, y in the Program's coordinates; the centre when there is no pointer
    Progress,  // 0 to 1 over the clip; 0.5 in a still with no duration
    Bounds,    // 0, 0, width, height in the Program's coordinates
    Width,     // in the Program's coordinates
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
    Level,         // how loud the soundtrack is within `band`, from 0 to 1
    Onset,         // seconds since the soundtrack's last hit
    Beat,          // the soundtrack's beats since its first
    Tap,           // seconds since the last click, or else since time 0
};

// In hertz.
struct FrequencyBand {
    double low = 0;
    double high = 0;

    auto operator<=>(const FrequencyBand&) const = default;
};

inline constexpr FrequencyBand wholeBand = {0, 24000};
inline constexpr FrequencyBand bassBand = {20, 150};
inline constexpr FrequencyBand midBand = {150, 4000};
inline constexpr FrequencyBand trebleBand = {4000, 16000};

struct Source {
    Signal signal = Signal::Time;
    std::string subject;
    FrequencyBand band;

    bool operator==(const Source&) const = default;
};

// How many numbers it is.
int widthOf(const Source& source);
bool isMusic(const Source& source);

// Such as "time", which users write as @time. Those that users cannot write have names too.
std::string_view nameOf(Signal signal);
// Such as "@bass" or "band(40, 80)".
std::string format(const Source& source);

// With the @.
std::optional<Source> sourceNamed(std::string_view name);
std::vector<std::string> sourceNames();

}  // namespace kiln
