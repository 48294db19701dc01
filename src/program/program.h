#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/geometry.h"
#include "core/named.h"
#include "core/sampler.h"
#include "program/episode.h"
#include "program/glsl_text.h"
#include "program/parameter.h"

namespace kiln {

using Spirv = std::vector<uint32_t>;

struct ParameterName {
    std::string name;
};

// A loose uniform of a pass. Members of structs stand alone, as "light.color".
struct Uniform {
    std::string name;
    // A bool is reported as Uint.
    ValueType type;
    // Left empty, it is zero.
    std::variant<std::monostate, ParameterName, Source> feed;

    uint32_t offset = 0;
    uint32_t arrayStride = 0;
    uint32_t columnStride = 0;
};

// What is shown for an input that has no file. The test card is the first card with a transparent margin.
enum class StandIn { Black, TestCard, FirstCard, SecondCard, IdentityLookup, Marble, Noise, GreyNoise, Sky, Music };

// The rows of the texture that a sound becomes.
enum class SoundRows { SpectrumAndWave, Spectrum, Wave };

// A picture, video or sound that passes read as a texture. --input NAME=PATH sets the path.
struct Input {
    std::string name;
    std::filesystem::path path;
    StandIn standIn = StandIn::TestCard;
    // Of the stand-in. Left at zero, that is the size of the output.
    Size standInSize;
    // Said, as a warning, when the stand-in is used.
    std::string standInNotice;
    SoundRows soundRows = SoundRows::SpectrumAndWave;
    // The file holds data, and its numbers are not converted as colours are.
    bool isRaw = false;
};

// A sampler uniform of a pass.
struct TextureUse {
    enum class From { Nothing, Input, Pass, Keyboard };

    std::string name;
    uint32_t slot = 0;
    TextureShape shape = TextureShape::Flat;

    // Nothing reads as transparent black.
    From from = From::Nothing;
    // The Input's name, or the Target's.
    std::string source;
    Sampler sampler;
    // The rest is for inputs. Without bottomRowFirst, coordinate 0 is the top of the picture, as in Metal.
    bool bottomRowFirst = false;
    bool premultiply = false;
    bool decodeSrgb = false;
};

// One fragment shader, run over a whole target.
struct Pass {
    std::string name;
    GlslText glsl;
    Spirv spirv;
    std::vector<Uniform> uniforms;
    uint32_t uniformBytes = 0;
    std::vector<TextureUse> textures;
    // The Target that it draws to. Empty for the picture itself.
    std::string target;
    // For a Cube target: the int uniform that is told which face is being drawn.
    std::string faceUniform;
};

// A texture that passes draw to. It starts at zero, and a read gets what was drawn last.
struct Target {
    std::string name;
    TextureShape shape = TextureShape::Flat;
    // Otherwise values are clamped and rounded to 8 bits.
    bool isFloat = true;
    // From the output's size and the parameters. Left empty, it is the output's size.
    std::function<Size(Size, const std::vector<Parameter>&)> size;
};

// A sound is a pass over a target this wide, in which each pixel is one sample: left in red, right in green. Pixel
// (x, y) is sample n = SoundOffset + y * soundBlockWidth + x, at the time SoundStart + n / SampleRate.
inline constexpr int soundBlockWidth = 256;

struct Sound {
    Pass pass;
    int sampleRate = 48000;
    bool usesDoubles = false;
};

// What the alpha of the picture pass means.
enum class Alpha { Ignored, Straight, Premultiplied };

// The units and origin of @size and @mouse.
enum class Coordinates { PixelsFromBottomLeft, PixelsFromTopLeft, PointsFromTopLeft };

// A shader of any dialect, as plain data.
struct Program {
    // The entry point, and its kind as `kiln check` shows it: "episode", "color", "fragment", "shadertoy".
    std::string entry;
    std::string kind;
    // In the order that they run. The last one draws the picture.
    std::vector<Pass> passes;
    std::vector<Target> targets;
    std::optional<Sound> sound;
    std::vector<Parameter> parameters;
    std::vector<Input> inputs;
    Episode episode;
    Alpha alpha = Alpha::Straight;
    Coordinates coordinates = Coordinates::PixelsFromBottomLeft;
    // Every source file that was read, the main one first.
    std::vector<std::filesystem::path> files;
    std::vector<Diagnostic> warnings;
};

// Applies --set NAME=VALUE. A value outside the parameter's range is honoured, with a warning.
void setParameter(Program& program, std::string_view name, std::string_view value, const Reporter& report);

// Fails if there is none.
Input& inputNamed(Program& program, std::string_view name);

// Applies --input NAME=PATH.
void setInput(Program& program, std::string_view name, const std::filesystem::path& path);

}  // namespace kiln
