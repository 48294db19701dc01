#pragma once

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
    enum class Kind { Void, Numeric, Array, Struct, Texture };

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

Type numeric(Element element, int rows = 1, int columns = 1);
Type arrayOf(const Type& item, int length);
Type structOf(std::string name, std::vector<Field> fields);

// In Metal's spelling.
std::string nameOf(const Type& type);

}  // namespace kiln::metal
