// Making objects: constructors, lists in braces and closures.
#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

#include <algorithm>

#include "metal/lower/lowerer.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

std::vector<Expr> dataOf(const std::vector<Value>& values) {
    std::vector<Expr> data;
    data.reserve(values.size());
    for (const Value& value : values) data.push_back(value.data);
    return data;
}

Value aggregate(const std::optional<Type>& type, std::vector<Value> parts) {
    if (!type) return recordValue(std::move(parts));
    return dataValue(parts.empty() ? zero(*type) : construct(*type, dataOf(parts)));
}

}  // namespace

Value Lowerer::blank(clang::QualType type) {
    if (const std::optional<Type> data = dataType(type)) return data->isVoid() ? Value() : dataValue(zero(*data));
    if (preludeName(type) == "sampler") return samplerValue({});
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record && record->field_empty() && !isInPrelude(*record)) return recordValue({});
    builder_.refuse("Kiln cannot resolve a pointer or a texture that is not given its target where it is declared");
}

Value Lowerer::lowerConstruction(const clang::CXXConstructExpr& node) {
    const clang::CXXConstructorDecl& constructor = *node.getConstructor();
    if (constructor.isTrivial()) return node.getNumArgs() == 0 ? blank(node.getType()) : read(lower(node.getArg(0)));
    if (preludeName(node.getType()) == "sampler") return lowerSampler(node);

    const std::optional<Type> type = dataType(node.getType());
    std::vector<Value> arguments = lowerInOrder({node.getArgs(), node.getNumArgs()});
    if (type && type->isNumeric()) {
        std::vector<Expr> parts = dataOf(arguments);
        // One scalar in braces sets the first lane alone, as in Clang's own vectors.
        if (node.isListInitialization() && type->isVector() && parts.size() == 1 && parts[0]->type.isScalar()) {
            parts.resize(type->rows, integerLiteral(0));
        }
        return dataValue(parts.size() == 1 ? convert(parts[0], *type) : construct(*type, std::move(parts)));
    }

    Value object = call(constructor, std::move(arguments));
    // The node stands for every element of an array.
    std::vector<clang::QualType> levels;
    for (clang::QualType level = node.getType(); level->isArrayType(); level = asArray(level)->first) {
        levels.insert(levels.begin(), level);
    }
    for (const clang::QualType level : levels) {
        object = aggregate(dataType(level), std::vector<Value>(asArray(level)->second, builder_.keep(object)));
    }
    return object;
}

Value Lowerer::lowerSampler(const clang::CXXConstructExpr& node) {
    SamplerState state;
    for (const clang::Expr* argument : node.arguments()) {
        const auto* option = argument->getType()->getAs<clang::EnumType>();
        if (!option && !preludeName(argument->getType()).empty()) continue;
        const Expr value = option ? evaluateInteger(*argument) : nullptr;
        if (!value) builder_.refuse("the options of a sampler must be constants, such as filter::linear");
        for (const clang::EnumConstantDecl* constant : option->getDecl()->enumerators()) {
            if (constant->getInitVal() != value->integer) continue;
            applySamplerOption(builder_, state, option->getDecl()->getName(), constant->getName());
        }
    }
    return samplerValue(state);
}

Value Lowerer::lowerInitialiserList(const clang::InitListExpr& node) {
    if (node.isTransparent()) return lower(node.getInit(0));
    if (preludeName(node.getType()) == "array") return lower(node.getInit(0));
    const std::optional<Type> type = dataType(node.getType());
    if (const auto array = asArray(node.getType())) {
        std::vector<Value> elements = lowerInOrder(node.inits());
        if (elements.size() < array->second) elements.resize(array->second, lower(node.getArrayFiller()));
        return aggregate(type, std::move(elements));
    }
    const clang::CXXRecordDecl* record = node.getType()->getAsCXXRecordDecl();
    if (!record) return node.getNumInits() == 0 ? blank(node.getType()) : lower(node.getInit(0));
    const auto isDefault = [](const clang::Expr* part) { return llvm::isa<clang::CXXDefaultInitExpr>(part); };
    if (type && std::ranges::none_of(node.inits(), isDefault)) return aggregate(type, lowerInOrder(node.inits()));

    // A default member value may use the members before it, so the object is filled in place.
    Value object = newSelf(*record);
    for (const clang::FieldDecl* field : record->fields()) {
        const clang::Expr* part = node.getInit(field->getFieldIndex());
        const Value given = isDefault(part) ? Value() : lower(part);
        std::swap(frame().self, object);
        initialiseField(*field, isDefault(part) ? lower(part) : given);
        std::swap(frame().self, object);
    }
    return read(object);
}

Value Lowerer::lowerClosure(const clang::LambdaExpr& node) {
    std::vector<Value> captures;
    auto field = node.getLambdaClass()->field_begin();
    for (const clang::Expr* initialiser : node.capture_inits()) {
        const Value value = lower(initialiser);
        const bool isReference = (*field++)->getType()->isReferenceType();
        captures.push_back(isReference ? shared(builder_.bind(value, "captured")) : builder_.keep(read(value)));
    }
    return recordValue(std::move(captures));
}

// An object whose fields are yet to be initialised.
Value Lowerer::newSelf(const clang::CXXRecordDecl& record) {
    if (const std::optional<Type> type = dataType(clang::QualType(record.getTypeForDecl(), 0))) {
        const Expr self = builder_.declare("self", *type);
        if (!isInPrelude(record)) self->variable->writtenName = "*this";
        return placeValue(self);
    }
    std::vector<Value> fields;
    for (const clang::FieldDecl* field : record.fields()) {
        const std::optional<Type> type = dataType(field->getType());
        fields.push_back(type ? placeValue(builder_.declare(field->getNameAsString(), *type)) : Value());
    }
    return recordValue(std::move(fields));
}

void Lowerer::initialiseField(const clang::FieldDecl& field, const Value& value) {
    const int number = static_cast<int>(field.getFieldIndex());
    if (dataType(field.getType())) {
        builder_.assign(fieldOf(frame().self, number).data, value.data);
    } else if (field.getType()->isReferenceType()) {
        frame().self.parts[number] = shared(builder_.bind(value, field.getNameAsString()));
    } else {
        frame().self.parts[number] = builder_.store(value, field.getNameAsString());
    }
}

void Lowerer::initialiseSelf(const clang::CXXConstructorDecl& constructor) {
    frame().self = newSelf(*constructor.getParent());
    for (const clang::CXXCtorInitializer* initialiser : constructor.inits()) {
        if (initialiser->isIndirectMemberInitializer()) {
            builder_.refuse("Kiln cannot run a constructor that initialises a member of an unnamed structure");
        }
        const Value value = lower(initialiser->getInit());
        if (const clang::FieldDecl* field = initialiser->getMember()) {
            initialiseField(*field, value);
        } else {
            frame().self = builder_.store(value, "self");
        }
    }
    if (std::ranges::count(frame().self.parts, Value::Kind::Nothing, &Value::kind) > 0) {
        builder_.refuse("Kiln cannot resolve a pointer member that the constructor's initialiser list leaves out");
    }
}

}  // namespace kiln::metal
