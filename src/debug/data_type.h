#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kiln::debug {

using Number = std::variant<bool, int64_t, uint64_t, float, double>;

// A type as the user wrote it. A value is a flat list of its scalars, with a matrix column by column.
struct DataType {
    enum class Kind { Opaque, Scalar, Vector, Matrix, Array, Struct };
    enum class Scalar { Bool, Int, Uint, Long, Ulong, Float, Double };

    struct Part {
        std::string name;
        std::shared_ptr<const DataType> type;
    };

    // A member, an element, a column or a component.
    const DataType& part(size_t index) const { return *parts[kind == Kind::Struct ? index : 0].type; }
    // Such as ".normal", "[2]" or ".x".
    std::string accessor(size_t index) const;
    // How many scalars come before that part.
    size_t offsetOf(size_t index) const;
    bool isNumeric() const { return kind == Kind::Scalar || kind == Kind::Vector || kind == Kind::Matrix; }
    bool isReal() const { return isNumeric() && (scalar == Scalar::Float || scalar == Scalar::Double); }

    Kind kind = Kind::Opaque;
    std::string name;
    // Of a numeric type.
    Scalar scalar = Scalar::Float;
    size_t partCount = 0;
    size_t scalarCount = 0;
    // The members of a structure. Of anything else that has parts, the one that repeats.
    std::vector<Part> parts;
};

using TypePointer = std::shared_ptr<const DataType>;

// Takes a value's scalars from the front of `words`, until there are `limit` of them.
std::vector<Number> readValue(const DataType& type, std::span<const uint32_t>& words, size_t limit);

double asDouble(const Number& number);
// With no `digits`, the fewest that give the same number when they are read again.
std::string format(const Number& number, int digits = 0);
// Such as "(1, 0.5)" or "{t: 2, hit: true}". What is missing at the end of `numbers` shows as an ellipsis.
std::string format(const DataType& type, std::span<const Number> numbers, int digits = 0);

}  // namespace kiln::debug
