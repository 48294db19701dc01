#include "metal/lower/type_table.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <bit>

#include "metal/parse/error_log.h"

namespace kiln::metal {
namespace {

constexpr long maxComponents = 1 << 16;

std::optional<Element> elementOf(const clang::BuiltinType& type) {
    using Builtin = clang::BuiltinType;
    switch (type.getKind()) {
        case Builtin::Bool: return Element::Bool;
        case Builtin::Char_S:
        case Builtin::SChar: return Element::Char;
        case Builtin::UChar: return Element::Uchar;
        case Builtin::Short: return Element::Short;
        case Builtin::UShort: return Element::Ushort;
        case Builtin::Int: return Element::Int;
        case Builtin::UInt: return Element::Uint;
        case Builtin::Long:
        case Builtin::LongLong: return Element::Long;
        case Builtin::ULong:
        case Builtin::ULongLong: return Element::Ulong;
        case Builtin::Float16: return Element::Half;
        case Builtin::Float:
        case Builtin::Double: return Element::Float;
        default: return std::nullopt;
    }
}

const clang::TemplateArgumentList& argumentsOf(const clang::CXXRecordDecl& record) {
    return llvm::cast<clang::ClassTemplateSpecializationDecl>(record).getTemplateArgs();
}

Type withinLimit(Type type, const Position& use) {
    if (type.components() <= maxComponents) return type;
    failAt(use.locate(), "'{}' holds more than the limit of {} numbers", nameOf(type), maxComponents);
}

std::string nameOf(const clang::CXXRecordDecl& record) {
    const clang::NamedDecl* alias = record.getTypedefNameForAnonDecl();
    const std::string name = (alias ? *alias : record).getNameAsString();
    return name.empty() ? "Unnamed" : name;
}

void checkSupported(const clang::CXXRecordDecl& record, const Position& use) {
    if (record.isUnion()) failAt(use.locate(), "Kiln cannot run a union ('{}'); use as_type", nameOf(record));
    if (record.getNumBases() > 0) failAt(use.locate(), "Kiln cannot run a derived class ('{}')", nameOf(record));
    if (record.isPolymorphic()) failAt(use.locate(), "Kiln cannot run virtual functions ('{}')", nameOf(record));
    if (!record.hasTrivialDestructor()) failAt(use.locate(), "Kiln cannot run a destructor ('{}')", nameOf(record));
    for (const clang::FieldDecl* field : record.fields()) {
        if (field->isBitField()) failAt(use.locate(), "Kiln cannot run a bit-field ('{}')", field->getNameAsString());
    }
}

LayoutPointer repeated(const Type& type, const LayoutPointer& part, uint64_t count) {
    return std::make_shared<const Layout>(
        Layout{type, part->size * static_cast<uint32_t>(count), part->alignment, {part}});
}

// Clang cannot measure a template that the source only points to, since it has not made an instance of it.
LayoutPointer numericLayout(const Type& type, bool isPacked) {
    if (type.isMatrix()) return repeated(type, numericLayout(type.indexed(), false), type.columns);
    LayoutPointer scalar = scalarLayout(type.element);
    if (type.isScalar()) return scalar;
    if (isPacked) return repeated(type, scalar, type.rows);
    const uint32_t size = scalar->size * std::bit_ceil(static_cast<uint32_t>(type.rows));
    return std::make_shared<const Layout>(Layout{type, size, size, {scalar}});
}

}  // namespace

std::string preludeName(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record && isInPrelude(*record) ? record->getNameAsString() : "";
}

std::optional<TextureForm> textureFormNamed(const std::string& name) {
    using enum TextureShape;
    static const std::map<std::string, TextureForm> forms = {
        {"texture1d", {Flat, 1}},   {"texture1d_array", {Flat, 1, true}},
        {"texture2d", {Flat, 2}},   {"texture2d_array", {Flat, 2, true}},
        {"texturecube", {Cube, 2}}, {"texturecube_array", {Cube, 2, true}},
        {"texture3d", {Volume, 3}}};
    const auto found = forms.find(name);
    return found == forms.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::pair<clang::QualType, uint64_t>> asArray(clang::QualType type) {
    if (const auto* array = llvm::dyn_cast_or_null<clang::ConstantArrayType>(type->getAsArrayTypeUnsafe())) {
        return std::pair(array->getElementType(), array->getZExtSize());
    }
    if (preludeName(type) != "array") return std::nullopt;
    const clang::TemplateArgumentList& arguments = argumentsOf(*type->getAsCXXRecordDecl());
    return std::pair(arguments[0].getAsType(), arguments[1].getAsIntegral().getZExtValue());
}

std::optional<Type> TypeTable::dataType(clang::QualType type, const Position& use) {
    if (type->isVoidType()) return Type();
    if (type->isPointerType() || type->isReferenceType() || type->isFunctionType()) return std::nullopt;
    if (const auto* enumeration = type->getAs<clang::EnumType>()) {
        return dataType(enumeration->getDecl()->getIntegerType(), use);
    }
    if (const auto* builtin = type->getAs<clang::BuiltinType>()) {
        if (const std::optional<Element> element = elementOf(*builtin)) return numeric(*element);
    }
    if (const auto array = asArray(type)) return arrayType(array->first, array->second, use);
    if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
        if (!records_.contains(record)) records_[record] = recordType(*record, use);
        return records_[record];
    }
    if (type->isVariableArrayType()) failAt(use.locate(), "the length of an array must be a constant");
    failAt(use.locate(), "Kiln cannot run the type '{}'", inMetalWords(type.getAsString()));
}

LayoutPointer TypeTable::layoutOf(clang::QualType type, const clang::ASTContext& context, const Position& use) {
    const std::optional<Type> data = dataType(type, use);
    if (!data || data->isVoid()) return nullptr;
    LayoutPointer& known = layouts_[type.getCanonicalType().getTypePtr()];
    if (known) return known;
    if (data->isNumeric()) return known = numericLayout(*data, preludeName(type) == "packed_vec");
    if (const auto array = asArray(type))
        return known = repeated(*data, layoutOf(array->first, context, use), array->second);
    const clang::TypeInfoChars facts = context.getTypeInfoInChars(type);
    Layout layout{*data, static_cast<uint32_t>(facts.Width.getQuantity()),
                  static_cast<uint32_t>(facts.Align.getQuantity())};
    for (const clang::FieldDecl* field : type->getAsCXXRecordDecl()->fields()) {
        layout.parts.push_back(layoutOf(field->getType(), context, use));
        layout.offsets.push_back(static_cast<uint32_t>(context.getFieldOffset(field) / 8));
    }
    if (layout.parts.empty()) failAt(use.locate(), "'{}' is empty, and cannot lie in a buffer", nameOf(*data));
    return known = std::make_shared<const Layout>(std::move(layout));
}

std::optional<Type> TypeTable::arrayType(clang::QualType item, uint64_t length, const Position& use) {
    if (length == 0 || length > maxComponents) {
        failAt(use.locate(), "an array has from 1 to {} elements, not {}", maxComponents, length);
    }
    const std::optional<Type> itemType = dataType(item, use);
    if (!itemType) return std::nullopt;
    return withinLimit(arrayOf(*itemType, static_cast<int>(length)), use);
}

std::optional<Type> TypeTable::preludeType(const clang::CXXRecordDecl& record, const Position& use) {
    const std::string name = record.getNameAsString();
    if (record.getDeclContext()->isInlineNamespace()) throw Error(*unsupportedMessage(name), use.locate());
    if (name == "sampler" || name == "Layer") return std::nullopt;

    const clang::TemplateArgumentList& arguments = argumentsOf(record);
    std::optional<Type> element = dataType(arguments[0].getAsType(), use);
    const auto count = [&](unsigned which) {
        const int64_t value = arguments[which].getAsIntegral().getSExtValue();
        if (value < 2 || value > 4) failAt(use.locate(), "a vector or matrix has 2 to 4 components each way");
        return static_cast<int>(value);
    };
    const bool isNumber = element && element->isScalar();
    const bool isWord = isNumber && (bitsOf(element->element) == 32 || element->element == Element::Bool);
    if (!isNumber || (name == "matrix" && !isReal(element->element)) || (name == "atomic" && !isWord)) {
        failAt(use.locate(), "Kiln cannot run {} {} of '{}'", name == "atomic" ? "an" : "a", name,
               inMetalWords(arguments[0].getAsType().getAsString()));
    }
    if (name == "atomic") return element;
    if (textureFormNamed(name)) return std::nullopt;
    return name == "matrix" ? numeric(element->element, count(2), count(1)) : numeric(element->element, count(1));
}

std::optional<Type> TypeTable::recordType(const clang::CXXRecordDecl& record, const Position& use) {
    static const std::set<std::string> builtIn = {"vec", "packed_vec", "matrix", "atomic", "sampler", "Layer"};
    if (record.isLambda()) return std::nullopt;
    if (isInPrelude(record) &&
        (builtIn.contains(record.getNameAsString()) || textureFormNamed(record.getNameAsString()) ||
         record.getDeclContext()->isInlineNamespace())) {
        return preludeType(record, use);
    }
    if (record.isInvalidDecl()) project_.unitOf(record).throwHeldBackError();
    if (!record.hasDefinition()) failAt(use.locate(), "'{}' is declared but not defined", nameOf(record));
    checkSupported(record, use);

    std::vector<Field> fields;
    std::string key = record.getQualifiedNameAsString() + nameOf(record);
    bool isData = true;
    for (const clang::FieldDecl* field : record.fields()) {
        const std::optional<Type> type = dataType(field->getType(), use);
        isData = isData && type;
        if (!isData) continue;
        fields.push_back({field->getNameAsString(), *type});
        key += fmt::format(";{} {}", field->getType().getCanonicalType().getAsString(), fields.back().name);
    }
    if (!isData) return std::nullopt;
    if (fields.empty()) fields.push_back({"unused", numeric(Element::Int)});
    return structures_.try_emplace(key, withinLimit(structOf(nameOf(record), std::move(fields)), use)).first->second;
}

}  // namespace kiln::metal
