#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "program/program.h"

namespace kiln {

namespace glsl {
struct Preprocessed;
}

enum class SoundPrecision { None, Single, Double };

// The shader that a picture goes on to.
struct StageLink {
    // Empty for the file of the stage before.
    std::filesystem::path file;
    // Empty where the file is to decide.
    std::string entry;
    // Its directive, if it has one.
    Location location;
};

struct LoadOptions {
    // Empty where the file is to decide.
    std::string dialect;
    std::string entry;
    std::string effect;

    std::vector<std::filesystem::path> includeFolders;
    // NAME or NAME=VALUE.
    std::vector<std::string> defines;
    // Where Shadertoy's media files are.
    std::filesystem::path mediaFolder;
    // None leaves the sound out, which saves compiling it for a still.
    SoundPrecision sound = SoundPrecision::Double;
    // They follow any stages that the file names itself.
    std::vector<StageLink> then;
    // A kernel must become a pixel pass, since WebGL 2 has no other. One that cannot is an error.
    bool isForPage = false;
    // Metal's `half` rounds and overflows as 16 bits do.
    bool isHalfExact = false;
    // In points. A SwiftUI effect reads transparency from further away than this.
    std::optional<std::array<double, 2>> maxSampleOffset;
    // A SwiftUI effect draws, in red and green, how far across and down it has sampled from each position.
    bool drawsSampleOffsets = false;
    // Is shown each GLSL source that is read, with its transcript.
    std::function<void(const glsl::Preprocessed&)> onGlslRead;
};

// One entry point of a file: a Program, or why it cannot be one.
struct Entry {
    std::string name;
    std::string kind;
    std::optional<Program> program;
    std::vector<Diagnostic> errors;
};

// What LoadOptions::dialect may be.
const std::vector<std::string>& dialectNames();

bool isMetal(const SourceFile& source, const LoadOptions& options);

// The entry point that `options` names, or the only one. With several and no choice, the error lists them.
Program loadProgram(const std::filesystem::path& path, const LoadOptions& options);

// Adds the stages of LoadOptions::then to a Program that was not loaded here, which a scene's is not.
void appendStages(Program& program, const std::filesystem::path& path, const LoadOptions& options);

// Every entry point, or only the one that `options` names. Throws only for a fault of the whole file.
std::vector<Entry> loadEntries(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace kiln
