#pragma once

#include "glsl/preprocessor.h"
#include "publish/port/usage.h"

namespace kiln::port {

// The words after "[section]" in metal_words.txt.
const glsl::Words& metalWords(std::string_view section);
// Of Metal or of its library.
bool isTakenByMetal(const std::string& name);
// A variable of an entry point may hide any function that the port does not itself call.
bool isTakenInEntryPoint(const std::string& name);

// What each symbol is called in Metal: what its author called it, unless that would mean something else there.
class Names {
public:
    Names(const glsl::SyntaxTree& tree, const Usage& usage, const glsl::Transcript& transcript);

    const std::string& of(size_t symbol) const { return names_[symbol]; }
    // The first of these that no global and no macro has, or else the last with underscores after it.
    std::string addGlobal(const std::vector<std::string>& candidates);
    // The same name with a number after it, if anything at all has this one.
    std::string unused(std::string name);

private:
    std::string nameOfGlobal(const std::string& written);
    glsl::Words namesInEntryPoint(const Usage& usage) const;
    bool hidesWhatItNeeds(const glsl::Symbol& local, const Usage& usage, size_t definition) const;

    const glsl::SyntaxTree& tree_;
    std::vector<std::string> names_;
    glsl::Words inEntryPoint_;
    glsl::Words all_;
    glsl::Words globals_;
};

std::string nameOfMember(const std::string& written);

}  // namespace kiln::port
