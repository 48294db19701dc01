#pragma once

#include <clang/AST/Type.h>

#include "metal/parse/project.h"

namespace kiln::metal {

// Clang's types as the IR's.
class TypeTable {
public:
    explicit TypeTable(Project& project) : project_(project) {}

    // Nothing if it holds more than data. Throws, at `use`, for a type that Kiln cannot run.
    std::optional<Type> dataType(clang::QualType type, const Position& use);
    // Null unless it is data.
    LayoutPointer layoutOf(clang::QualType type, const clang::ASTContext& context, const Position& use);

private:
    std::optional<Type> recordType(const clang::CXXRecordDecl& record, const Position& use);
    std::optional<Type> preludeType(const clang::CXXRecordDecl& record, const Position& use);
    std::optional<Type> arrayType(clang::QualType item, uint64_t length, const Position& use);

    Project& project_;
    std::map<const clang::CXXRecordDecl*, std::optional<Type>> records_;
    std::map<const clang::Type*, LayoutPointer> layouts_;
    // By name and fields, so that a structure in a header is one type in every file that includes it.
    std::map<std::string, Type> structures_;
};

// The name of the prelude's class that `type` is, or "".
std::string preludeName(clang::QualType type);

// Nothing unless it is one of the prelude's textures, with the element left as Float.
std::optional<TextureForm> textureFormNamed(const std::string& name);

// The element and length of T[N] or array<T, N>.
std::optional<std::pair<clang::QualType, uint64_t>> asArray(clang::QualType type);

}  // namespace kiln::metal
