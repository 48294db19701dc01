// A host is a program that runs GLSL in its own way. Each is a file NAME.host in hosts/, whose lines are these:
//
//   title TEXT                  What messages call it.
//   entry WORD                  main, mainImage, transition or isf: how the shader is called.
//   like NAME                   Begins as that host, but for its signs.
//   rank N                      Hosts are tried from the lowest rank up.
//   sign FACT...                It is this host if all the facts hold. recognition.cpp lists the facts.
//   guess FACT...               The same, with a note that the host it is `like` would also fit.
//   hint FACT...                It is not taken, but a note says that it would also fit.
//   differs TEXT                For those notes: what is different here.
//   define NAME[=VALUE]...      Macros. The line replaces any earlier one.
//   directive START...          The starts of the names of its own directives.
//   supply TYPE NAME VALUE      A uniform that the host feeds, and declares unless the shader does.
//   fill TYPE NAME VALUE        The same, but the shader must declare it.
//   offer TYPE NAME [VALUE]     A parameter that the host declares for a shader that uses it without doing so.
//   default TYPE NAME VALUE     The default of a parameter that the shader declares.
//   varying NAME CODE # WORDS   Its value, from kiln_uv and kiln_size, and what `check` says of it.
//   texture NAME OPTION...      How a sampler is fed. NAME may be *. host.cpp lists the options.
//   output NAME...              Colour outputs that the shader need not declare.
//   images NAME NAME            Arrays of three storage images: those of this frame, and those of the last.
//   library FILE...             GLSL of which a shader gets whatever it uses and does not declare.
//   alpha WORD                  straight, premultiplied or ignored.
//   channels N                  How many iChannels there are.
//   trait WORD...               The flags at the end of Host.
//
// A VALUE is an expression. Later lines win over earlier ones.
#pragma once

#include "program/program.h"

namespace kiln::glsl {

struct HostUniform {
    std::string type;
    std::string name;
    // Nothing leaves it at zero.
    std::optional<Expression> value;
    bool isParameter = false;
    bool isDeclaredByHost = true;
};

struct HostVarying {
    std::string name;
    std::string code;
    std::string words;
};

struct HostTexture {
    std::string name;
    TextureUse use;
    Input input;
    // It is not an input, but holds what this output of the shader was in the frame before.
    std::optional<size_t> previousOutput;
    bool isEightBits = false;
    bool isOpaque = false;
    bool isDeclaredByHost = false;
};

struct HostSign {
    enum class Strength { Sure, Guess, Hint };

    Strength strength = Strength::Sure;
    std::vector<std::string> facts;
};

struct Host {
    std::string name;
    std::string title;
    std::string entry;
    std::string like;
    int rank = 0;
    std::vector<HostSign> signs;
    std::string differs;

    std::vector<std::string> defines;
    std::vector<std::string> directives;
    std::vector<HostUniform> uniforms;
    std::vector<HostVarying> varyings;
    std::vector<HostTexture> textures;
    std::vector<std::string> outputs;
    std::vector<std::string> images;
    std::vector<std::string> libraries;
    Alpha alpha = Alpha::Straight;
    int channels = 0;

    // wrapsBody: a file with no `main` is the body of one.
    bool wrapsBody = false;
    // takesMain: a file may have `main` in place of the entry.
    bool takesMain = false;
    // dropsUnused: its template declares much that most shaders never read.
    bool dropsUnused = false;
    // mendsSlips: see driver_slips.h.
    bool mendsSlips = false;
    // countsPixels: its shaders know their pixel even where they do not name gl_FragCoord.
    bool countsPixels = false;

    // The row for this name, or else the one for all.
    const HostTexture& texture(std::string_view sampler) const;
};

// By rank.
const std::vector<Host>& allHosts();
const Host& hostNamed(std::string_view name);

// Of hosts/. Nothing if there is no such file.
std::optional<std::string_view> hostFile(std::string_view name);

}  // namespace kiln::glsl
