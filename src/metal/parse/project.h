#pragma once

#include "metal/parse/unit.h"

namespace clang {
class FunctionDecl;
}

namespace kiln::metal {

// The file being compiled and its neighbours. Xcode links every .metal file of a target, so a function may be declared
// in a header and defined in another file. Those are parsed only when something is missing.
class Project {
public:
    Project(const SourceFile& source, ParseOptions options);

    Unit& mainUnit() { return *main_; }
    Unit& unitOf(const clang::Decl& declaration);
    std::vector<std::filesystem::path> files() const;

    // Throws if there is none.
    const clang::FunctionDecl& definitionOf(const clang::FunctionDecl& function, const Position& use);
    // Neighbours that contain all of `words`, and that parse.
    std::vector<Unit*> unitsMentioning(const std::vector<std::string>& words);

private:
    struct Neighbour {
        std::filesystem::path path;
        SourceFile source;
        std::unique_ptr<Unit> unit;
        std::vector<Diagnostic> errors;
    };

    std::vector<Neighbour>& neighbours();
    void addNeighboursIn(const std::vector<std::filesystem::path>& folders);
    void addNeighbour(const std::filesystem::path& path);
    static bool mentions(const Neighbour& neighbour, const std::vector<std::string>& words);
    Unit* parse(Neighbour& neighbour);

    ParseOptions options_;
    std::unique_ptr<Unit> main_;
    std::optional<std::vector<Neighbour>> neighbours_;
    std::set<std::filesystem::path> seen_;
};

// The user's free functions that have bodies and are not templates, in order.
std::vector<const clang::FunctionDecl*> freeFunctionsOf(const Unit& unit);

bool isInPrelude(const clang::Decl& declaration);

}  // namespace kiln::metal
