#pragma once

#include <map>

#include "publish/port/patch.h"

namespace kiln::port {

// Writes the tokens of a transcript in turn, each with the blanks and comments that stood before it. A comment goes
// where the code beside it or directly below it goes.
class TextLayout {
public:
    explicit TextLayout(const glsl::Transcript& transcript);

    // Each is called once for a written token, in order.
    void write(size_t written, Destination destination, const std::string& text, bool joinsLeft);
    void skip(size_t written);
    // Code that has no written token of its own.
    void append(Destination destination, const std::string& text);

    PatchedText finish();

private:
    struct File {
        std::vector<size_t> lineStarts;
        size_t offset = 0;
        size_t lastToken = 0;
    };

    std::string takeGap(size_t written);
    void endFileAt(size_t written);
    void divide(std::string_view gap, Destination next);
    std::string& textOf(Destination destination) { return texts_[destination]; }

    const glsl::Transcript& transcript_;
    std::map<const SourceFile*, File> files_;
    std::map<Destination, std::string> texts_;
    Destination last_ = Destination::Nowhere;
    bool wasErased_ = false;
};

}  // namespace kiln::port
