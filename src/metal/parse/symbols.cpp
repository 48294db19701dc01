#include "metal/symbols.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/thread.h>

#include <future>

#include "core/text.h"
#include "metal/parse/compiler_setup.h"
#include "metal/parse/error_log.h"
#include "metal/parse/unit.h"

namespace kiln::metal {
namespace {

class SymbolLister {
public:
    SymbolLister(const SourceFile& source, const ParseOptions& options)
        : unit_(source, options, Unit::Errors::Ignore),
          options_(options),
          source_(std::make_shared<SourceFile>(source)) {}

    std::vector<SourceSymbol> run() {
        const clang::TranslationUnitDecl* all = unit_.context().getTranslationUnitDecl();
        // The declarations of a precompiled prelude need not be loaded.
        for (const clang::Decl* declaration : all->noload_decls()) visit(*declaration, "", 0);
        return std::move(symbols_);
    }

private:
    using Kind = SourceSymbol::Kind;

    std::string spell(clang::QualType type) const {
        clang::PrintingPolicy policy = unit_.context().getPrintingPolicy();
        policy.SuppressTagKeyword = true;
        return replaceAll(inMetalWords(type.getAsString(policy)), "metal::", "");
    }

    std::string baseNameOf(clang::QualType type) const {
        type = type.getNonReferenceType();
        while (type->isPointerType() || type->isArrayType())
            type = type->isPointerType() ? type->getPointeeType() : type->getAsArrayTypeUnsafe()->getElementType();
        const std::string name = spell(type.getCanonicalType().getUnqualifiedType());
        const std::string plain = name.substr(0, name.find('<'));
        return plain.substr(plain.rfind(':') + 1);
    }

    std::string declarationOf(const clang::ValueDecl& variable) const {
        const std::string type = replaceAll(replaceAll(spell(variable.getType()), " &", "&"), " *", "*");
        const size_t sizes = std::min(type.find('['), type.size());
        return std::string(trim(type.substr(0, sizes) + " " + variable.getNameAsString())) + type.substr(sizes);
    }

    bool isHosts(clang::SourceLocation location) const {
        const clang::PresumedLoc presumed = unit_.context().getSourceManager().getPresumedLoc(location);
        return presumed.isValid() && presumed.getFilename() == std::string_view(hostFile) &&
               presumed.getLine() <= options_.hostLines.size();
    }

    // A member of Params is declared by its @param line.
    SourcePlace placeOf(const clang::NamedDecl& declaration) {
        const clang::SourceLocation location = declaration.getLocation();
        if (!isHosts(location)) {
            const Position position = unit_.positionOf(location);
            return {position.file, position.line, position.column};
        }
        const unsigned line = unit_.context().getSourceManager().getPresumedLineNumber(location);
        const Location& origin = options_.hostLines[line - 1].origin;
        const size_t column = origin.lineText.find(" " + declaration.getNameAsString(), origin.lineText.find('@'));
        return {origin.line > 0 ? source_ : nullptr, origin.line, static_cast<int>(column + 2)};
    }

    SourceSymbol& add(Kind kind, const clang::NamedDecl& declaration, const std::string& owner, int scopeEnd) {
        const SourcePlace place = placeOf(declaration);
        const int lastLine =
            scopeEnd > 0 ? scopeEnd : std::max(unit_.positionOf(declaration.getEndLoc()).line, place.line);
        return symbols_.emplace_back(
            SourceSymbol{.kind = kind,
                         .name = declaration.getNameAsString(),
                         .owner = owner,
                         .place = place,
                         .lastLine = isHosts(declaration.getLocation()) ? place.line : lastLine,
                         .isLocal = scopeEnd > 0});
    }

    // `scopeEnd` is 0 outside functions.
    void visit(const clang::Decl& any, const std::string& owner, int scopeEnd) {
        const auto* declaration = llvm::dyn_cast<clang::NamedDecl>(&any);
        if (!declaration || any.isImplicit() ||
            (!unit_.positionOf(any.getLocation()).file && !isHosts(any.getLocation())))
            return;
        if (const auto* pattern = llvm::dyn_cast<clang::TemplateDecl>(&any); pattern && pattern->getTemplatedDecl())
            return visit(*pattern->getTemplatedDecl(), owner, scopeEnd);
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&any)) return addFunction(*function, owner);
        const bool isNamed = declaration->getIdentifier() != nullptr;
        if (const auto* value = llvm::dyn_cast<clang::ValueDecl>(&any); value && isNamed) {
            const bool isConstant = scopeEnd == 0 || llvm::isa<clang::EnumConstantDecl>(any);
            SourceSymbol& symbol = add(!owner.empty() ? Kind::Member
                                       : isConstant   ? Kind::Constant
                                                      : Kind::Variable,
                                       *value, owner, scopeEnd);
            symbol.type = baseNameOf(value->getType());
            symbol.declaration = declarationOf(*value);
        } else if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&any)) {
            SourceSymbol& symbol = add(Kind::Type, *alias, "", scopeEnd);
            symbol.type = baseNameOf(alias->getUnderlyingType());
            symbol.declaration = fmt::format("using {} = {}", symbol.name, spell(alias->getUnderlyingType()));
        } else if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&any); tag && tag->isThisDeclarationADefinition()) {
            const clang::TypedefNameDecl* typedefName = tag->getTypedefNameForAnonDecl();
            const std::string name = typedefName ? typedefName->getNameAsString() : tag->getNameAsString();
            if (isNamed) {
                SourceSymbol& symbol = add(Kind::Structure, *tag, "", scopeEnd);
                symbol.type = name;
                symbol.declaration = fmt::format("{} {}", tag->getKindName().str(), name);
            }
            for (const clang::Decl* inner : tag->decls()) visit(*inner, tag->isEnum() ? "" : name, 0);
        } else if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&any)) {
            for (const clang::Decl* inner : space->decls()) visit(*inner, "", 0);
        }
    }

    void addFunction(const clang::FunctionDecl& function, const std::string& owner) {
        const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
        SourceSymbol& symbol =
            add(Kind::Function, function, method ? method->getParent()->getNameAsString() : owner, 0);
        for (const clang::ParmVarDecl* parameter : function.parameters())
            symbol.parameters.push_back(declarationOf(*parameter));
        symbol.type = baseNameOf(function.getReturnType());
        symbol.declaration =
            fmt::format("{} {}({})", spell(function.getReturnType()), symbol.name, join(symbol.parameters, ", "));
        visitBody(function, symbol.lastLine);
    }

    void visitBody(const clang::FunctionDecl& function, int lastLine) {
        if (!function.doesThisDeclarationHaveABody()) return;
        for (const clang::ParmVarDecl* parameter : function.parameters()) visit(*parameter, "", lastLine);
        visitStatement(function.getBody(), lastLine);
    }

    void visitStatement(const clang::Stmt* statement, int scopeEnd) {
        if (!statement) return;
        if (llvm::isa<clang::CompoundStmt, clang::ForStmt, clang::CXXForRangeStmt, clang::IfStmt, clang::LambdaExpr>(
                statement))
            scopeEnd = std::max(unit_.positionOf(statement->getEndLoc()).line, 1);
        if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(statement))
            return visitBody(*lambda->getCallOperator(), scopeEnd);
        if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
            for (const clang::Decl* declaration : declarations->decls()) visit(*declaration, "", scopeEnd);
        }
        for (const clang::Stmt* child : statement->children()) visitStatement(child, scopeEnd);
    }

    Unit unit_;
    const ParseOptions& options_;
    std::shared_ptr<const SourceFile> source_;
    std::vector<SourceSymbol> symbols_;
};

}  // namespace

std::vector<SourceSymbol> symbolsOf(const SourceFile& source, const ParseOptions& options) {
    SymbolLister lister(source, options);
    std::packaged_task task([&] { return lister.run(); });
    llvm::thread(std::optional(parserStackBytes), [&] { task(); }).join();
    return task.get_future().get();
}

}  // namespace kiln::metal
