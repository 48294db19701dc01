#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace kiln::metal {

enum class Element { Bool, Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float };

bool isReal(Element element);
bool isSigned(Element element);
// In memory, so that a bool has 8.
int bitsOf(Element element);

struct Struct;

// The type of data that exists while a shader runs. Pointers, textures and closures are gone by then.
struct Type {
    enum class Kind { Void, Numeric, Array, Struct, Texture, Memory };

    Kind kind = Kind::Void;
    Element element = Element::Float;
    int rows = 1;
    int columns = 1;
    int length = 0;
    std::shared_ptr<const Type> item;
    std::shared_ptr<const Struct> structure;

    bool isVoid() const { return kind == Kind::Void; }
    bool isNumeric() const { return kind == Kind::Numeric; }
    bool isScalar() const { return isNumeric() && rows == 1; }
    bool isVector() const { return isNumeric() && rows > 1 && columns == 1; }
    bool isMatrix() const { return isNumeric() && columns > 1; }
    bool isArray() const { return kind == Kind::Array; }

    Type with(Element other) const;
    // What an index picks from an array, a matrix or a vector, and how many of those there are.
    Type indexed() const;
    int extent() const;
    // Scalars in all.
    long components() const;

    bool operator==(const Type& other) const;
};

struct Field {
    std::string name;
    Type type;
};

struct Struct {
    std::string name;
    std::vector<Field> fields;
    long components = 0;
};

// Where the parts of a type lie in a buffer. All is in bytes.
struct Layout {
    Type type;
    uint32_t size = 0;
    uint32_t alignment = 1;
    // The fields of a structure. Of anything else that has parts, the one that repeats.
    std::vector<std::shared_ptr<const Layout>> parts;
    // Of the fields.
    std::vector<uint32_t> offsets;
};

using LayoutPointer = std::shared_ptr<const Layout>;

LayoutPointer scalarLayout(Element element);

// Calls `visit` with the offset and element of each scalar, in order, until it returns false.
bool forEachScalar(const Layout& layout, uint32_t start, const std::function<bool(uint32_t, Element)>& visit);

Type numeric(Element element, int rows = 1, int columns = 1);
Type arrayOf(const Type& item, int length);
Type structOf(std::string name, std::vector<Field> fields);

// In Metal's spelling.
std::string nameOf(const Type& type);

}  // namespace kiln::metal
