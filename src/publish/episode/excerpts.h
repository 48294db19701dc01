// The parts of an episode's source that its page shows by themselves.
#pragma once

#include "dialect/outline.h"

namespace kiln {

// The files of an episode, in the order of its stages.
class Excerpts {
public:
    // A definition's name, and the code of one of its lines.
    using NamedLines = std::set<std::pair<std::string, std::string>>;

    explicit Excerpts(LoadOptions options) : options_(std::move(options)) {}

    // The lines, from 1, that no stage before it has, with their comments. None for the first.
    std::set<int> addStage(const SourceFile& stage);
    // What the picture uses that is new or changed since the stages.
    std::string newPictureCode(const Program& program, const SourceFile& source) const;
    // What only the sound uses.
    std::string soundCode(const Program& program, const SourceFile& source) const;

private:
    std::vector<Definition> definitionsOf(const SourceFile& source) const;

    LoadOptions options_;
    // Each definition of the stages, without its spacing and comments.
    std::set<std::string> known_;
    NamedLines knownLines_;
};

}  // namespace kiln
