#include "metal/type.h"

#include <fmt/core.h>

#include <array>

namespace kiln::metal {
namespace {

struct ElementFacts {
    const char* name;
    int bits;
    bool isSigned;
};

ElementFacts factsOf(Element element) {
    static constexpr std::array<ElementFacts, 11> facts = {{{"bool", 8, false},
                                                            {"char", 8, true},
                                                            {"uchar", 8, false},
                                                            {"short", 16, true},
                                                            {"ushort", 16, false},
                                                            {"int", 32, true},
                                                            {"uint", 32, false},
                                                            {"long", 64, true},
                                                            {"ulong", 64, false},
                                                            {"half", 16, true},
                                                            {"float", 32, true}}};
    return facts.at(static_cast<size_t>(element));
}

}  // namespace

bool isReal(Element element) {
    return element == Element::Half || element == Element::Float;
}

bool isSigned(Element element) {
    return factsOf(element).isSigned;
}

int bitsOf(Element element) {
    return factsOf(element).bits;
}

Type Type::with(Element other) const {
    return numeric(other, rows, columns);
}

Type Type::indexed() const {
    return isArray() ? *item : numeric(element, isMatrix() ? rows : 1);
}

int Type::extent() const {
    if (isArray()) return length;
    return isMatrix() ? columns : rows;
}

long Type::components() const {
    if (isArray()) return length * item->components();
    return structure ? structure->components : long{rows} * columns;
}

bool Type::operator==(const Type& other) const {
    if (kind != other.kind || structure != other.structure) return false;
    if (isArray()) return length == other.length && *item == *other.item;
    return element == other.element && rows == other.rows && columns == other.columns;
}

LayoutPointer scalarLayout(Element element) {
    const auto bytes = static_cast<uint32_t>(bitsOf(element) / 8);
    return std::make_shared<const Layout>(Layout{numeric(element), bytes, bytes});
}

bool forEachScalar(const Layout& layout, uint32_t start, const std::function<bool(uint32_t, Element)>& visit) {
    if (layout.parts.empty()) return visit(start, layout.type.element);
    const bool isStruct = layout.type.structure != nullptr;
    for (size_t i = 0; i < (isStruct ? layout.parts.size() : layout.type.extent()); ++i) {
        const Layout& part = *layout.parts[isStruct ? i : 0];
        if (!forEachScalar(part, start + (isStruct ? layout.offsets[i] : i * part.size), visit)) return false;
    }
    return true;
}

Type numeric(Element element, int rows, int columns) {
    return {.kind = Type::Kind::Numeric, .element = element, .rows = rows, .columns = columns};
}

Type arrayOf(const Type& item, int length) {
    return {.kind = Type::Kind::Array, .length = length, .item = std::make_shared<Type>(item)};
}

Type structOf(std::string name, std::vector<Field> fields) {
    auto structure = std::make_shared<Struct>(Struct{std::move(name), std::move(fields)});
    for (const Field& field : structure->fields) structure->components += field.type.components();
    return {.kind = Type::Kind::Struct, .structure = std::move(structure)};
}

std::string nameOf(const Type& type) {
    switch (type.kind) {
        case Type::Kind::Void: return "void";
        case Type::Kind::Texture: return "texture2d";
        case Type::Kind::Memory: return "memory";
        case Type::Kind::Struct: return type.structure->name;
        case Type::Kind::Array: return fmt::format("{}[{}]", nameOf(*type.item), type.length);
        case Type::Kind::Numeric: break;
    }
    const char* element = factsOf(type.element).name;
    if (type.isMatrix()) return fmt::format("{}{}x{}", element, type.columns, type.rows);
    return type.isVector() ? fmt::format("{}{}", element, type.rows) : element;
}

}  // namespace kiln::metal
