#include "render/uniform_values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/text.h"
#include "program/compile.h"

namespace kiln {
namespace {

double pixelsPerUnit(Coordinates coordinates, const Moment& moment) {
    return coordinates == Coordinates::PointsFromTopLeft ? moment.pixelsPerPoint : 1;
}

Numbers sizeIn(Coordinates coordinates, const Moment& moment) {
    const double unit = pixelsPerUnit(coordinates, moment);
    return {moment.size.width / unit, moment.size.height / unit, 1};
}

Numbers mouseIn(Coordinates coordinates, const Moment& moment) {
    const std::array centre = {moment.size.width / 2.0, moment.size.height / 2.0};
    const auto [x, y] = programFromPixels(moment.pointer ? moment.pointer->position : centre, coordinates, moment);
    return {x, y};
}

Numbers numbersOf(const Extent& extent) {
    return {extent.begin(), extent.end()};
}

Numbers resourceSize(const ResourceStore::Held& held) {
    Numbers numbers = numbersOf(held.extent);
    numbers.push_back(held.levels);
    return numbers;
}

Numbers clickMouse(const std::optional<Pointer>& pointer) {
    if (!pointer) return {0};
    return {pointer->dragPosition[0], pointer->dragPosition[1], pointer->clickPosition[0] * (pointer->isDown ? 1 : -1),
            pointer->clickPosition[1] * (pointer->wasJustPressed ? 1 : -1)};
}

Numbers textureSizes(const Pass& pass, const Source& source, const UniformContext& context) {
    Numbers sizes;
    for (const std::string_view name : split(source.subject, ',')) {
        const std::array<int, 3> size = context.textures.sizeOf(pass, name, context.resources);
        sizes.insert(sizes.end(), size.begin(), size.end());
    }
    return sizes;
}

double elementCount(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    const int count = numbers ? static_cast<int>(numbers->size()) / parameter.type.elementComponents() : 1;
    return count;
}

Numbers readSignal(const Pass& pass, const Source& source, const UniformContext& context) {
    const Moment& moment = context.moment;
    const Coordinates coordinates = context.program.stages.at(pass.stage).coordinates;
    Numbers size = sizeIn(coordinates, moment);
    switch (source.signal) {
        case Signal::Time: return {moment.time};
        case Signal::Size: return size;
        case Signal::Mouse: return mouseIn(coordinates, moment);
        case Signal::Progress: return {moment.progress};
        case Signal::Bounds: return {0, 0, size[0], size[1]};
        case Signal::Width: return {size[0]};
        case Signal::Height: return {size[1]};
        case Signal::Aspect: return {1.0 * moment.size.width / moment.size.height};
        case Signal::TexelSize: return {1 / size[0], 1 / size[1]};
        case Signal::UnitMouse: {
            const Numbers mouse = mouseIn(coordinates, moment);
            return {mouse[0] / size[0], mouse[1] / size[1]};
        }
        case Signal::PixelSize: return numbersOf(context.extent);
        case Signal::ResourceSize: return resourceSize(*context.resources.find(source.subject));
        case Signal::PixelMouse:
            return moment.pointer ? Numbers{moment.pointer->position[0], moment.pointer->position[1]} : Numbers{0};
        case Signal::ClickMouse: return clickMouse(moment.pointer);
        case Signal::Scale: return {moment.pixelsPerPoint};
        case Signal::TimeDelta: return {moment.frameSeconds};
        case Signal::Frame: return {static_cast<double>(moment.frame)};
        case Signal::FrameRate: return {1 / moment.frameSeconds};
        // Time 0 is ten in the morning of a fixed day, so that a render can be repeated.
        case Signal::Date: return {2026, 0, 1, 36000 + moment.time};
        case Signal::TextureSize: return textureSizes(pass, source, context);
        case Signal::ArrayLength: return {elementCount(*findNamed(context.program.parameters, source.subject))};
        case Signal::SoundStart: return {context.soundStart};
        case Signal::SoundOffset: return {static_cast<double>(context.firstSample)};
        case Signal::SampleRate: break;
    }
    return {1.0 * (context.program.sound ? context.program.sound->sampleRate : 44100)};
}

Numbers valueOf(const Pass& pass, const Uniform& uniform, const UniformContext& context) {
    if (uniform.name == pass.faceUniform) return {1.0 * context.face};
    const Source* source = std::get_if<Source>(&uniform.feed);
    if (const auto* name = std::get_if<ParameterName>(&uniform.feed)) {
        const Setting& setting = findNamed(context.program.parameters, name->name)->value;
        if (const auto* numbers = std::get_if<Numbers>(&setting)) return *numbers;
        source = &std::get<Source>(setting);
    }
    if (!source) return {};
    Numbers numbers = readSignal(pass, *source, context);
    for (double& number : numbers) number = number * source->scale + source->offset;
    if (numbers.size() == 1) numbers.resize(uniform.type.components(), numbers[0]);
    return numbers;
}

void store(Scalar scalar, double number, std::byte* place) {
    const auto put = [&](auto value) { std::memcpy(place, &value, sizeof value); };
    if (scalar == Scalar::Double) return put(number);
    if (scalar == Scalar::Float) return put(static_cast<float>(number));
    // Wraps, as a counter would.
    put(static_cast<uint32_t>(static_cast<int64_t>(std::clamp(std::floor(number), -0x1p62, 0x1p62))));
}

}  // namespace

std::vector<Binding> bindPass(const Pass& pass, const UniformContext& context) {
    UniformBytes block(pass.uniformBytes);
    for (const Uniform& uniform : pass.uniforms) {
        const ValueType& type = uniform.type;
        const Numbers numbers = valueOf(pass, uniform, context);
        const int componentBytes = type.scalar == Scalar::Double ? 8 : 4;
        for (int i = 0; i < std::min<ptrdiff_t>(std::ssize(numbers), type.components()); ++i) {
            const size_t offset = uniform.offset + i / type.elementComponents() * uniform.arrayStride +
                                  i / type.rows % type.columns * uniform.columnStride + i % type.rows * componentBytes;
            store(type.scalar, numbers[i], &block[offset]);
        }
    }
    std::vector<Binding> bindings = context.textures.bindingsOf(pass, context.resources);
    bindings.push_back({passUniformSlot, std::move(block)});
    return bindings;
}

std::array<double, 2> programFromPixels(std::array<double, 2> place, Coordinates coordinates, const Moment& moment) {
    const double unit = pixelsPerUnit(coordinates, moment);
    const auto [x, y] = place;
    return {x / unit, (coordinates == Coordinates::PixelsFromBottomLeft ? y : moment.size.height - y) / unit};
}

std::array<double, 2> pixelsFromProgram(std::array<double, 2> place, Coordinates coordinates, const Moment& moment) {
    for (double& along : place) along *= pixelsPerUnit(coordinates, moment);
    if (coordinates != Coordinates::PixelsFromBottomLeft) place[1] = moment.size.height - place[1];
    return place;
}

}  // namespace kiln
