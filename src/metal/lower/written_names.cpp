#include "metal/lower/written_names.h"

#include <clang/AST/DeclCXX.h>

namespace kiln::metal {

std::string writtenNameOf(const clang::FunctionDecl& function) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    if (!method) return function.getNameAsString();
    if (method->getParent()->isLambda()) return "lambda";
    return method->getParent()->getNameAsString() + "::" + function.getNameAsString();
}

void giveWrittenName(const Value& object, const std::string& name, clang::QualType type) {
    if (name.empty() || type.isNull()) return;
    if (object.kind == Value::Kind::Data && object.data->kind == Expression::Kind::Variable) {
        Variable& variable = *object.data->variable;
        if (variable.writtenName.empty() && variable.storage != Variable::Storage::Uniform) variable.writtenName = name;
    } else if (object.kind == Value::Kind::Pointer && !object.data && type->isPointerType()) {
        giveWrittenName(object.parts[0], "*" + name, type->getPointeeType());
    } else if (const clang::CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
               record && object.kind == Value::Kind::Record && !record->isLambda()) {
        for (const clang::FieldDecl* field : record->fields()) {
            if (field->getFieldIndex() >= object.parts.size()) break;
            giveWrittenName(object.parts[field->getFieldIndex()], name + "." + field->getNameAsString(),
                            field->getType());
        }
    }
}

}  // namespace kiln::metal
