#include "metal/parse/project.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>
#include <span>

#include "metal/parse/normal_path.h"
#include "metal/parse/xcode_project.h"
#include "metal/words.h"

namespace kiln::metal {
namespace {

namespace fs = std::filesystem;

void collectFunctions(const clang::DeclContext& scope, bool withMethods,
                      std::vector<const clang::FunctionDecl*>& functions) {
    for (const clang::Decl* declaration : scope.decls()) {
        if (isInPrelude(*declaration)) continue;
        if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
            collectFunctions(*llvm::cast<clang::DeclContext>(declaration), withMethods, functions);
        }
        const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        if (function && function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
            (withMethods || !llvm::isa<clang::CXXMethodDecl>(function))) {
            functions.push_back(function);
        }
    }
}

std::string linkName(const clang::FunctionDecl& function) {
    return function.getQualifiedNameAsString() + ":" + function.getType().getCanonicalType().getAsString();
}

std::vector<fs::path> metalFilesIn(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (extensionOf(entry.path()) == ".metal" && entry.is_regular_file(ignored)) {
            files.push_back(normalPath(entry.path()));
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

bool isInPrelude(const clang::Decl& declaration) {
    return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

std::vector<const clang::FunctionDecl*> freeFunctionsOf(const Unit& unit) {
    std::vector<const clang::FunctionDecl*> functions;
    collectFunctions(*unit.context().getTranslationUnitDecl(), false, functions);
    return functions;
}

Project::Project(const SourceFile& source, ParseOptions options)
    : options_(std::move(options)), main_(std::make_unique<Unit>(source, options_)) {}

Unit& Project::unitOf(const clang::Decl& declaration) {
    if (&declaration.getASTContext() == &main_->context()) return *main_;
    return *std::ranges::find_if(*neighbours_, [&](const Neighbour& neighbour) {
                return neighbour.unit && &neighbour.unit->context() == &declaration.getASTContext();
            })->unit;
}

std::vector<fs::path> Project::files() const {
    std::vector<fs::path> files = main_->files();
    if (!neighbours_) return files;
    for (const Neighbour& neighbour : *neighbours_) {
        if (!neighbour.unit) continue;
        for (const fs::path& file : neighbour.unit->files()) {
            if (std::ranges::find(files, file) == files.end()) files.push_back(file);
        }
    }
    return files;
}

// Beside the main file, beside what it includes, and in the -I folders. A header's namesake comes first.
std::vector<Project::Neighbour>& Project::neighbours() {
    if (neighbours_) return *neighbours_;
    neighbours_.emplace();
    std::vector<fs::path> folders;
    for (const fs::path& file : main_->files()) seen_.insert(fs::weakly_canonical(file));
    for (const fs::path& file : main_->files()) {
        addNeighbour(fs::path(file).replace_extension(".metal"));
        folders.push_back(file.parent_path());
    }
    std::ranges::copy(options_.includeFolders, std::back_inserter(folders));
    addNeighboursIn(folders);
    return *neighbours_;
}

void Project::addNeighboursIn(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        for (const fs::path& file : metalFilesIn(folder)) addNeighbour(file);
    }
}

void Project::addNeighbour(const fs::path& path) {
    if (!seen_.insert(fs::weakly_canonical(path)).second) return;
    try {
        neighbours_->push_back({path, readSource(path)});
    } catch (const Error&) {
        return;  // A namesake that does not exist, or a file that the user never asked for.
    }
}

bool Project::mentions(const Neighbour& neighbour, const std::vector<std::string>& words) {
    const std::vector<std::string_view> present = wordsOfCode(neighbour.source.text);
    return std::ranges::all_of(words, [&](const auto& word) { return std::ranges::count(present, word) > 0; });
}

Unit* Project::parse(Neighbour& neighbour) {
    if (neighbour.unit || !neighbour.errors.empty()) return neighbour.unit.get();
    try {
        neighbour.unit = std::make_unique<Unit>(neighbour.source, options_);
    } catch (const Error& error) {
        neighbour.errors = error.diagnostics();
    }
    return neighbour.unit.get();
}

const clang::FunctionDecl& Project::definitionOf(const clang::FunctionDecl& function, const Position& use) {
    if (const clang::FunctionDecl* definition = nullptr; function.hasBody(definition)) return *definition;
    const auto findIn = [wanted = linkName(function)](const Unit& unit) -> const clang::FunctionDecl* {
        std::vector<const clang::FunctionDecl*> functions;
        collectFunctions(*unit.context().getTranslationUnitDecl(), true, functions);
        const auto found = std::ranges::find(functions, wanted, [](const auto* other) { return linkName(*other); });
        return found == functions.end() ? nullptr : *found;
    };
    if (const auto* definition = findIn(*main_)) return *definition;

    const std::string name = function.getNameAsString();
    std::vector<Diagnostic> errors;
    const auto findAfter = [&](size_t tried) -> const clang::FunctionDecl* {
        for (Neighbour& neighbour : std::span(neighbours()).subspan(tried)) {
            if (!mentions(neighbour, {function.isOverloadedOperator() ? "operator" : name})) continue;
            const Unit* unit = parse(neighbour);
            if (const auto* definition = unit ? findIn(*unit) : nullptr) return definition;
            if (errors.empty()) errors = neighbour.errors;
        }
        return nullptr;
    };
    if (const auto* definition = findAfter(0)) return *definition;
    const size_t tried = neighbours().size();
    addNeighboursIn(projectFoldersAround(main_->files().front()));
    if (const auto* definition = findAfter(tried)) return *definition;
    if (!errors.empty()) throw Error(std::move(errors));
    failAt(use.locate(), "'{}' is declared, but not defined here or in a .metal file nearby; give its folder with -I",
           name);
}

std::vector<Unit*> Project::unitsMentioning(const std::vector<std::string>& words) {
    std::vector<Unit*> units;
    for (Neighbour& neighbour : neighbours()) {
        if (Unit* unit = mentions(neighbour, words) ? parse(neighbour) : nullptr) units.push_back(unit);
    }
    return units;
}

}  // namespace kiln::metal
