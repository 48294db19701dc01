#include "debug/probes/type_reader.h"

#include <fmt/core.h>

#include "dialect/glsl/modernize.h"

namespace kiln::debug {
namespace {

DataType scalarType(const spirv::Instruction& type) {
    using Scalar = DataType::Scalar;
    const auto made = [](Scalar scalar, const char* name) {
        return DataType{DataType::Kind::Scalar, name, scalar, 0, 1};
    };
    if (type.op == spv::OpTypeBool) return made(Scalar::Bool, "bool");
    const bool isWide = type.operands[0] == 64;
    if (type.op == spv::OpTypeFloat) return isWide ? made(Scalar::Double, "double") : made(Scalar::Float, "float");
    if (type.operands[1] != 0) return isWide ? made(Scalar::Long, "int64_t") : made(Scalar::Int, "int");
    return isWide ? made(Scalar::Ulong, "uint64_t") : made(Scalar::Uint, "uint");
}

DataType repeated(DataType::Kind kind, std::string name, const TypePointer& part, size_t count) {
    return {kind, std::move(name), part->scalar, count, count * part->scalarCount, {{"", part}}};
}

// Of a vector or a matrix in Metal: "half3" has "half", and "float4x2" has "float2".
WrittenType writtenPartOf(const std::string& name) {
    const size_t digit = std::min(name.find_first_of("234"), name.size());
    return {name.substr(0, digit) + (name.size() > digit + 2 ? name.substr(digit + 2) : "")};
}

}  // namespace

TypePointer TypeReader::read(spirv::Id type, const WrittenType* written) {
    TypePointer& known = known_[{type, written ? written->name : ""}];
    if (known) return known;
    DataType described = describe(type, written);
    if (written) described.name = written->name;
    return known = std::make_shared<const DataType>(std::move(described));
}

DataType TypeReader::describe(spirv::Id type, const WrittenType* written) {
    const spirv::Instruction& definition = module_.global(type);
    const spirv::Words& operands = definition.operands;
    switch (definition.op) {
        case spv::OpTypeBool:
        case spv::OpTypeInt:
        case spv::OpTypeFloat: return scalarType(definition);
        case spv::OpTypeVector:
        case spv::OpTypeMatrix: {
            const WrittenType ofPart = writtenPartOf(written ? written->name : "");
            const TypePointer part = read(operands[0], written ? &ofPart : nullptr);
            const std::string prefix = part->scalar == DataType::Scalar::Float ? "" : part->name.substr(0, 1);
            if (definition.op == spv::OpTypeVector)
                return repeated(DataType::Kind::Vector, fmt::format("{}vec{}", prefix, operands[1]), part, operands[1]);
            const std::string rows = part->partCount == operands[1] ? "" : fmt::format("x{}", part->partCount);
            return repeated(DataType::Kind::Matrix, fmt::format("{}mat{}{}", prefix, operands[1], rows), part,
                            operands[1]);
        }
        case spv::OpTypeArray: {
            const TypePointer part =
                read(operands[0], written && !written->parts.empty() ? written->parts[0].type.get() : nullptr);
            const auto length = static_cast<size_t>(module_.constantValue(operands[1]).value_or(0));
            return repeated(DataType::Kind::Array, fmt::format("{}[{}]", part->name, length), part, length);
        }
        case spv::OpTypeStruct: return describeStruct(type, written);
        default: return {.name = definition.op == spv::OpTypeVoid ? "void" : "texture"};
    }
}

DataType TypeReader::describeStruct(spirv::Id type, const WrittenType* written) {
    const spirv::Words& members = module_.global(type).operands;
    DataType whole{DataType::Kind::Struct, glsl::withWrittenNames(module_.nameOf(type)), {}, members.size()};
    // Metal's printer wraps each row of an array of arrays in a structure.
    const bool isWrapper = whole.name.starts_with("metal_Row");
    for (uint32_t i = 0; i < members.size(); ++i) {
        if (isWrapper) {
            whole.parts.push_back({"", read(members[i], written)});
        } else if (written && i < written->parts.size()) {
            whole.parts.push_back({written->parts[i].name, read(members[i], written->parts[i].type.get())});
        } else {
            whole.parts.push_back({glsl::withWrittenNames(module_.memberName(type, i)), read(members[i])});
        }
        whole.scalarCount += whole.parts.back().type->scalarCount;
    }
    return whole;
}

}  // namespace kiln::debug
