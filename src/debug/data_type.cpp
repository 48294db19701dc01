#include "debug/data_type.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace kiln::debug {
namespace {

Number readScalar(DataType::Scalar scalar, std::span<const uint32_t>& words) {
    const auto take = [&]() -> uint32_t {
        if (words.empty()) return 0;
        const uint32_t word = words.front();
        words = words.subspan(1);
        return word;
    };
    const uint32_t low = take();
    const auto wide = [&] { return uint64_t{take()} << 32 | low; };
    switch (scalar) {
        case DataType::Scalar::Bool: return low != 0;
        case DataType::Scalar::Int: return int64_t{std::bit_cast<int32_t>(low)};
        case DataType::Scalar::Uint: return uint64_t{low};
        case DataType::Scalar::Long: return std::bit_cast<int64_t>(wide());
        case DataType::Scalar::Ulong: return wide();
        case DataType::Scalar::Float: return std::bit_cast<float>(low);
        case DataType::Scalar::Double: break;
    }
    return std::bit_cast<double>(wide());
}

void readInto(std::vector<Number>& numbers, const DataType& type, std::span<const uint32_t>& words, size_t limit) {
    if (type.kind == DataType::Kind::Scalar && numbers.size() < limit)
        numbers.push_back(readScalar(type.scalar, words));
    for (size_t i = 0; i < type.partCount && numbers.size() < limit; ++i) readInto(numbers, type.part(i), words, limit);
}

}  // namespace

std::string DataType::accessor(size_t index) const {
    if (kind == Kind::Vector) return {'.', "xyzw"[index]};
    if (kind != Kind::Struct) return fmt::format("[{}]", index);
    return parts[index].name.empty() ? "" : "." + parts[index].name;
}

size_t DataType::offsetOf(size_t index) const {
    if (kind != Kind::Struct) return index * part(0).scalarCount;
    size_t offset = 0;
    for (size_t i = 0; i < index; ++i) offset += part(i).scalarCount;
    return offset;
}

std::vector<Number> readValue(const DataType& type, std::span<const uint32_t>& words, size_t limit) {
    std::vector<Number> numbers;
    readInto(numbers, type, words, limit);
    return numbers;
}

double asDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::string format(const Number& number, int digits) {
    const double real = asDouble(number);
    if (std::isnan(real)) return "NaN";
    if (std::isinf(real)) return real < 0 ? "-Infinity" : "Infinity";
    const bool isReal = std::holds_alternative<float>(number) || std::holds_alternative<double>(number);
    if (isReal && digits > 0) return fmt::format("{:.{}g}", real, digits);
    return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

std::string format(const DataType& type, std::span<const Number> numbers, int digits) {
    if (type.kind == DataType::Kind::Opaque) return type.name;
    if (numbers.empty()) return "…";
    if (type.kind == DataType::Kind::Scalar) return format(numbers.front(), digits);
    const bool isStruct = type.kind == DataType::Kind::Struct;
    if (isStruct && type.parts.front().name.empty()) return format(type.part(0), numbers, digits);
    std::string text;
    for (size_t i = 0; i < type.partCount; ++i) {
        text += i > 0 ? ", " : "";
        if (numbers.empty()) {
            text += "…";
            break;
        }
        text += (isStruct ? type.parts[i].name + ": " : "") + format(type.part(i), numbers, digits);
        numbers = numbers.subspan(std::min(type.part(i).scalarCount, numbers.size()));
    }
    if (isStruct) return "{" + text + "}";
    return type.kind == DataType::Kind::Array ? "[" + text + "]" : "(" + text + ")";
}

}  // namespace kiln::debug
