#include "render/uniform_values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/text.h"
#include "program/compile.h"

namespace kiln {
namespace {

double valueInPass(const Source& source, int lane, const Pass& pass, const UniformContext& context) {
    switch (source.signal) {
        case Signal::ResourceSize: {
            const ResourceStore::Held& held = *context.resources.find(source.subject);
            return static_cast<double>(lane < 3 ? held.extent.at(lane) : held.levels);
        }
        case Signal::TextureSize:
            return context.textures.sizeOf(pass, split(source.subject, ',').at(lane / 3), context.resources)
                .at(lane % 3);
        case Signal::SoundStart: return context.soundStart;
        case Signal::SoundOffset: return static_cast<double>(context.firstSample);
        default: return valueOfSource(source, lane, context.program, context.moment, pass.stage, context.extent);
    }
}

void store(Scalar scalar, double number, std::byte* place) {
    const auto put = [&](auto value) { std::memcpy(place, &value, sizeof value); };
    if (scalar == Scalar::Double) return put(number);
    if (scalar == Scalar::Float) return put(static_cast<float>(number));
    // Wraps, as a counter would.
    put(static_cast<uint32_t>(static_cast<int64_t>(std::clamp(std::floor(number), -0x1p62, 0x1p62))));
}

}  // namespace

ParameterValues valuesInPass(const Pass& pass, const UniformContext& context) {
    return {context.program.parameters,
            [&](const Source& source, int lane) { return valueInPass(source, lane, pass, context); }};
}

size_t offsetOfComponent(const Uniform& uniform, int component) {
    const ValueType& type = uniform.type;
    const int componentBytes = type.scalar == Scalar::Double ? 8 : 4;
    return uniform.offset + component / type.elementComponents() * uniform.arrayStride +
           component / type.rows % type.columns * uniform.columnStride + component % type.rows * componentBytes;
}

void storeUniform(const Uniform& uniform, const Numbers& numbers, std::span<std::byte> block) {
    for (int i = 0; i < std::min<ptrdiff_t>(std::ssize(numbers), uniform.type.components()); ++i)
        store(uniform.type.scalar, numbers[i], &block[offsetOfComponent(uniform, i)]);
}

std::vector<Binding> bindPass(const Pass& pass, const UniformContext& context) {
    UniformBytes block(pass.uniformBytes);
    ParameterValues values = valuesInPass(pass, context);
    for (const Uniform& uniform : pass.uniforms) {
        if (uniform.name == pass.faceUniform) {
            storeUniform(uniform, {1.0 * context.face}, block);
        } else if (const auto* parameter = std::get_if<ParameterName>(&uniform.feed)) {
            storeUniform(uniform, values.of(parameter->name), block);
        } else if (const auto* expression = std::get_if<Expression>(&uniform.feed)) {
            storeUniform(uniform, values.of(*expression, uniform.type), block);
        }
    }
    std::vector<Binding> bindings = context.textures.bindingsOf(pass, context.resources);
    bindings.push_back({passUniformSlot, std::move(block)});
    return bindings;
}

}  // namespace kiln
