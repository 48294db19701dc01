#pragma once

#include "debug/data_type.h"
#include "program/declared_name.h"
#include "program/spirv/module.h"

namespace kiln::debug {

// SPIR-V's types, in the user's words.
class TypeReader {
public:
    explicit TypeReader(const spirv::Module& module) : module_(module) {}

    // With no `written`, it has GLSL's name.
    TypePointer read(spirv::Id type, const WrittenType* written = nullptr);

private:
    DataType describe(spirv::Id type, const WrittenType* written);
    DataType describeStruct(spirv::Id type, const WrittenType* written);

    const spirv::Module& module_;
    std::map<std::pair<spirv::Id, std::string>, TypePointer> known_;
};

}  // namespace kiln::debug
