#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/geometry.h"
#include "core/named.h"
#include "core/sampler.h"
#include "media/lettering/lettering.h"
#include "program/cues.h"
#include "program/episode.h"
#include "program/glsl_text.h"
#include "program/resource.h"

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
    std::variant<std::monostate, ParameterName, Expression> feed;

    uint32_t offset = 0;
    uint32_t arrayStride = 0;
    uint32_t columnStride = 0;
};

// What is shown for an input that has no file. The test card is the first card with a transparent margin.
enum class StandIn { Black, TestCard, FirstCard, SecondCard, IdentityLookup, Marble, Noise, GreyNoise, Sky, Music };

// The rows of the texture that a sound becomes.
enum class SoundRows {
    // As a browser gives them.
    SpectrumAndWave,
    Spectrum,
    Wave,
    // As Bonzomatic gives them: render/amplitude_spectrum.h.
    Amplitudes,
    SmoothedAmplitudes,
    SummedAmplitudes,
};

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
    // Of a browser's rows, if they are to be fewer than 512.
    int soundColumns = 0;
    // The file holds data, and its numbers are not converted as colours are.
    bool isRaw = false;
    // Its index in Program::stages.
    size_t stage = 0;
    // With no path, it shows these in place of the stand-in.
    std::vector<Caption> lettering;
};

// A sampler uniform of a pass.
struct TextureUse {
    enum class From { Nothing, Input, Pass, Keyboard };

    std::string name;
    uint32_t slot = 0;
    TextureShape shape = TextureShape::Flat;

    // Nothing reads as transparent black.
    From from = From::Nothing;
    // The Input's name, or the Resource's.
    std::string source;
    Sampler sampler;
    // The rest is for inputs. Without bottomRowFirst, coordinate 0 is the top of the picture, as in Metal.
    bool bottomRowFirst = false;
    bool premultiply = false;
    bool decodeSrgb = false;
};

// A storage buffer of a pass, which holds a Resource.
struct BufferUse {
    enum class Access {
        Read,
        // Reads a copy that was made before the pass.
        ReadEarlier,
        Write,
    };

    uint32_t slot = 0;
    std::string resource;
    Access access = Access::Read;
};

// The threads of a compute pass.
struct Grid {
    ExtentFormula threads;
    Extent group = {64, 1, 1};
};

enum class Schedule {
    // In each step of its stage's simulation.
    EachStep,
    FirstStep,
    // Once a frame, at the frame's own time.
    EachFrame,
};

// What the alpha of a picture means.
enum class Alpha { Ignored, Straight, Premultiplied };

// A pixel pass is a fragment shader, run over a whole image. A compute pass has a grid, and writes where it likes.
struct Pass {
    std::string name;
    GlslText glsl;
    Spirv spirv;
    std::vector<Uniform> uniforms;
    uint32_t uniformBytes = 0;
    std::vector<TextureUse> textures;
    std::vector<BufferUse> buffers;
    std::optional<Grid> grid;
    // The Resource that a pixel pass draws to. Empty for the picture itself.
    std::string target;
    // For a Cube target: the int uniform that is told which face is being drawn.
    std::string faceUniform;
    // A discarded pixel keeps what the target held, and is not cleared.
    bool keepsDiscarded = false;
    // Set if its target is the picture of a stage, which takes as many samples as the output does.
    std::optional<Alpha> averagedAs;

    Schedule schedule = Schedule::EachStep;
    int repeats = 1;
    // Its index in Program::stages.
    size_t stage = 0;
    // Its directive, if it has one.
    Location location;

    // Otherwise it knows its place only as a share of the picture, so a page may draw it at any resolution.
    bool readsPixelPosition = true;
    // Its GLSL has Shadertoy's own entry point.
    bool hasShadertoyEntry = false;
};

// A sound is a pass over a target this wide, in which each pixel is one sample: left in red, right in green. Pixel
// (x, y) is sample n = SoundOffset + y * soundBlockWidth + x, at the time SoundStart + n / SampleRate.
inline constexpr int soundBlockWidth = 256;

struct Sound {
    Pass pass;
    int sampleRate = 48000;
    bool usesDoubles = false;
    // The main file can also be compiled to JavaScript that makes this sound.
    bool hasScript = false;
    // The parameters whose values it uses. A Metal episode's pass is fed all of them.
    std::vector<std::string> parameters;
};

// The units and origin of @size and @mouse.
enum class Coordinates { PixelsFromBottomLeft, PixelsFromTopLeft, PointsFromTopLeft };

// One shader of a chain.
struct Stage {
    // Its entry point, and its file's stem.
    std::vector<std::string> names;
    std::filesystem::path file;
    Coordinates coordinates = Coordinates::PixelsFromBottomLeft;
    // 0 for a step in each frame.
    double stepsPerSecond = 0;
};

// What a uniform or a varying was given, for `kiln check`. Of a parameter it has only the name and the reason.
struct Explanation {
    std::string name;
    std::string type;
    std::string value;
    std::string why;
};

// A shader of any dialect, or a chain of them, as plain data: a graph of passes and the resources that they share.
struct Program {
    // The entry point, and its kind as `kiln check` shows it: "episode", "color", "fragment", "shadertoy".
    std::string entry;
    std::string kind;
    // In the order that they run. The last one draws the picture.
    std::vector<Pass> passes;
    std::vector<Resource> resources;
    // The pointer is given in the coordinates of the first.
    std::vector<Stage> stages = {Stage()};
    // Where a scene is the first stage: the Resource that it draws before any pass runs.
    std::string givenPicture;
    std::optional<Sound> sound;
    std::vector<Parameter> parameters;
    std::vector<Input> inputs;
    Episode episode;
    // From @music. The file takes the place of the shader's own sound.
    std::filesystem::path soundtrack;
    MusicSettings listening;
    Cues cues;
    // What the numbers of a scene read, besides parameters.
    std::vector<Source> sceneSources;
    // Lettering over the picture. No pass draws it until withTitlePass() adds one.
    std::vector<Caption> titles;
    std::vector<std::filesystem::path> subtitleFiles;
    // From @titles. It serves --titles too.
    LetteringStyle subtitleStyle;
    Alpha alpha = Alpha::Straight;
    // The main file is Metal that an app can draw with, given Uniforms and Params alone.
    bool isSelfContainedEpisode = false;
    // It counts in pixels, so that at another size it is another picture, and not the same one scaled.
    bool countsPixels = false;
    // The main file can hold a sound, even if it was loaded without.
    bool mayHaveSound = false;
    // Every source file that was read, the main one first.
    std::vector<std::filesystem::path> files;
    std::vector<Diagnostic> warnings;
    // Of GLSL, whose host is `kind`: why it was taken for that.
    std::string hostReason;
    std::vector<Explanation> explanations;
};

bool writes(const Pass& pass, std::string_view resource);

// The resources of which a pass reads what was written in an earlier frame.
std::set<std::string> lastingResources(const Program& program);
bool hasFeedback(const Program& program);
bool hasKernels(const Program& program);
// Whether it makes another picture at another size, as buffers and kernels do, and not the same one scaled.
bool dependsOnSize(const Program& program);

// Whether a parameter, a uniform or a scene reads it.
bool follows(const Program& program, Signal signal);
// What parameters or a scene read of the soundtrack, each once.
std::vector<Source> musicSourcesOf(const Program& program);

// Applies --set NAME=VALUE. A value outside the parameter's range is honoured, with a warning.
void setParameter(Program& program, std::string_view name, std::string_view value, const Reporter& report);

// Fails if there is none.
Input& inputNamed(Program& program, std::string_view name);

// Applies --input NAME=PATH.
void setInput(Program& program, std::string_view name, const std::filesystem::path& path);

}  // namespace kiln
