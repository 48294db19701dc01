#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "metal/builder.h"

namespace kiln::metal {

struct ParseOptions {
    // A line of Metal that the host puts ahead of the file, and where an error in it is to be reported.
    struct HostLine {
        std::string text;
        Location origin;
    };

    std::vector<std::filesystem::path> includeFolders;
    // NAME or NAME=VALUE.
    std::vector<std::string> defines;
    std::vector<HostLine> hostLines;
};

// A parameter, a member or a result, as a host sees it.
struct Slot {
    enum class Kind {
        Data,     // a scalar, vector or matrix; or nothing, as a result
        Struct,   // of `members`
        Array,    // of `length` times members[0]
        Pointer,  // to members[0]
        Texture,
        Sampler,
        Layer,
        Unsupported,
    };

    Kind kind = Kind::Data;
    std::string name;
    Position position;
    // The names within [[ ]], and ci_sample, ci_sampler or ci_destination for Core Image's types.
    std::set<std::string> attributes;
    // Void where it holds more than data.
    Type type;
    std::vector<Slot> members;
    int length = 0;
    // A pointer that is used as an array.
    bool isIndexed = false;
    // A void pointer, whose members[0] is what it is cast to.
    bool isUntyped = false;
    // Of what a pointer or a reference leads to, if that is data.
    LayoutPointer pointee;
    // For a texture, and the last for such a pointer or reference too.
    TextureForm form;
    bool isReadable = true;
    bool isWritable = false;
    std::optional<double> defaultValue;
    // Why it is unsupported.
    std::vector<Diagnostic> errors;
};

// A function that a host could call.
struct Signature {
    std::string name;
    Position position;
    // The names within [[ ]], and `vertex`, `fragment`, `kernel` or `ci_kernel`.
    std::set<std::string> attributes;
    Slot result;
    std::vector<Slot> parameters;
    // What stops it from running, if that shows without lowering it.
    std::vector<Diagnostic> errors;
    const void* declaration = nullptr;
};

// A parsed Metal file, with the files beside it that it turns out to need.
class Library {
public:
    // Throws at an error in the source, unless that comes of something that Kiln cannot run. Those are held back
    // until a function that needs them is lowered.
    Library(const SourceFile& source, ParseOptions options);
    ~Library();

    // Free functions with bodies, in order.
    const std::vector<Signature>& functions() const;
    // Those of nearby files that contain all of `words`.
    std::vector<Signature> functionsNearby(const std::vector<std::string>& words);
    // Every file read so far, the main one first.
    std::vector<std::filesystem::path> files() const;

private:
    friend class Lowering;
    struct State;
    std::unique_ptr<State> state_;
};

class Lowerer;

// Lowers a library's functions into one module, as they are called.
class Lowering {
public:
    // Gives the value of a [[function_constant]].
    using ConstantSource = std::function<Value(const Slot&)>;

    Lowering(Library& library, Builder& builder, ConstantSource constants);
    ~Lowering();

    // Within a function that the builder is defining.
    Value call(const Signature& function, std::vector<Value> arguments);
    // The first use so far of a derivative or of discard_fragment.
    const std::optional<Diagnostic>& fragmentOnlyUse() const;

private:
    std::unique_ptr<Lowerer> lowerer_;
};

}  // namespace kiln::metal
