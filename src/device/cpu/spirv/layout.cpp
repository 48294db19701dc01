#include "device/cpu/spirv/layout.h"

namespace kiln::cpu::spirv {

uint32_t packedWords(const Module& module, Id type) {
    return static_cast<uint32_t>(module.type(type).scalarCount) * (module.type(type).hasWideScalars ? 2 : 1);
}

uint32_t strideInBuffer(const Module& module, Id type, const MemberLayout& layout) {
    const TypeInfo& info = module.type(type);
    const uint32_t scalarWords = info.hasWideScalars ? 2 : 1;
    if (info.kind == spv::OpTypeMatrix) return layout.isRowMajor ? scalarWords : layout.matrixStride / 4;
    // A vector in a member with a matrix stride is a column.
    if (info.kind == spv::OpTypeVector) {
        return layout.isRowMajor && layout.matrixStride != 0 ? layout.matrixStride / 4 : scalarWords;
    }
    const uint32_t stride = module.decorations(type).arrayStride / 4;
    return stride > 0 ? stride : packedWords(module, info.element);
}

void listWordOffsets(const Module& module, Id type, const MemberLayout& layout, uint32_t start,
                     std::vector<uint32_t>& offsets) {
    const TypeInfo& info = module.type(type);
    if (info.kind == spv::OpTypeStruct) {
        for (size_t index = 0; index < info.members.size(); ++index) {
            const MemberLayout& member = module.decorations(type).members.at(index);
            listWordOffsets(module, info.members[index], member, start + member.offset / 4, offsets);
        }
    } else if (info.element != 0) {
        const uint32_t stride = strideInBuffer(module, type, layout);
        for (uint32_t index = 0; index < info.length; ++index) {
            listWordOffsets(module, info.element, layout, start + index * stride, offsets);
        }
    } else {
        offsets.push_back(start);
    }
}

std::vector<Value> toWords(Builder& builder, Value value) {
    switch (builder.typeOf(value)) {
        case Type::Bool: return {builder.apply(Op::Select, value, builder.integer(1), builder.integer(0))};
        case Type::Long:
        case Type::Double:
            return {builder.convert(Op::LowWord, Type::Int, value), builder.convert(Op::HighWord, Type::Int, value)};
        default: return {value};
    }
}

Value fromWords(Builder& builder, Type type, Value low, Value high) {
    if (type == Type::Bool) return builder.apply(Op::Not, builder.apply(Op::Equal, low, builder.integer(0)));
    if (isWide(type)) return builder.pure({Op::JoinWords, type, {low, high}});
    return builder.convert(Op::Bitcast, type, low);
}

}  // namespace kiln::cpu::spirv
