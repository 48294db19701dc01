#include "scene/nan_search.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "device/choose.h"
#include "render/work_queue.h"
#include "scene/kernels.h"

namespace kiln::scene {
namespace {

// As in kernels/prelude.glsl and kernels/sample_code.comp.
constexpr uint32_t pointsSlot = 2;
constexpr uint32_t troubleSlot = 11;
constexpr uint32_t samplesSlot = 12;
constexpr size_t troubleBytes = 16;
constexpr uint32_t groupSize = 64;

constexpr int samplesAlongSide = 16;
constexpr size_t samplesOfFunction = size_t{samplesAlongSide} * samplesAlongSide * samplesAlongSide;

// From the middle of the bounds. They miss the axes and diagonals, where a sound function may well divide 0 by 0.
glm::vec3 samplePoint(size_t index, const glm::vec3& halfSize) {
    const glm::vec3 cell(index % samplesAlongSide, index / samplesAlongSide % samplesAlongSide,
                         index / samplesAlongSide / samplesAlongSide);
    return ((cell + glm::vec3(0.4863, 0.5371, 0.4409)) * (2.0F / samplesAlongSide) - 1.0F) * halfSize;
}

// Shapes that share a function may differ in their bounds. These are the largest.
std::vector<glm::vec3> halfSizesOfCode(const FlatScene& flat) {
    constexpr auto firstCode = static_cast<uint32_t>(Form::Code);
    std::vector<glm::vec3> halfSizes(flat.code.size(), glm::vec3(0));
    for (size_t number = 0; number < flat.records.size(); ++number) {
        const Record& record = flat.records[number];
        if (record.form < firstCode) continue;
        glm::vec3& halfSize = halfSizes[record.form - firstCode];
        halfSize = glm::max(halfSize, glm::vec3(record.sizes));
    }
    return halfSizes;
}

void evaluate(const ShapeCode& code, std::span<glm::vec4> samples) {
    const std::unique_ptr<Device> device = openDevice({.id = "cpu", .threads = 1});
    const std::shared_ptr<Buffer> buffer = device->createBuffer(samples.size_bytes(), Memory::Download);
    const std::shared_ptr<Buffer> trouble = device->createBuffer(troubleBytes, Memory::Device);
    std::memcpy(buffer->bytes().data(), samples.data(), samples.size_bytes());
    WorkQueue queue(*device);
    queue.add(FillBuffer{trouble, 0});
    queue.add(Dispatch{device->createKernel(compileTask(Task::SampleCode, code).spirv),
                       {{pointsSlot, buffer}, {troubleSlot, trouble}, {samplesSlot, buffer}},
                       {static_cast<uint32_t>(samples.size()) / groupSize, 1, 1}});
    queue.finish();
    std::memcpy(static_cast<void*>(samples.data()), buffer->bytes().data(), samples.size_bytes());
}

}  // namespace

void warnOfNan(const Scene& scene, const Reporter& report) {
    const std::vector<CodeReference>& functions = scene.flat->code;
    if (functions.empty()) return;
    std::vector<glm::vec4> samples;
    for (const glm::vec3& halfSize : halfSizesOfCode(*scene.flat)) {
        const size_t number = samples.size() / samplesOfFunction;
        for (size_t index = 0; index < samplesOfFunction; ++index)
            samples.emplace_back(samplePoint(index, halfSize), number);
    }
    evaluate(*scene.code, samples);

    const auto isNan = [](const glm::vec4& sample) { return std::isnan(sample.w); };
    for (size_t number = 0; number < functions.size(); ++number) {
        const auto own = std::span(samples).subspan(number * samplesOfFunction, samplesOfFunction);
        const auto first = std::ranges::find_if(own, isNan);
        if (first == own.end()) continue;
        const CodeReference& function = functions[number];
        const Vec3 place = Vec3(glm::vec3(*first)) + function.centre;
        const double part = static_cast<double>(std::ranges::count_if(own, isNan)) / samplesOfFunction;
        report({Severity::Warning,
                fmt::format("`{}` in '{}' gives NaN in about {:.0f}% of its bounds, as at ({:.3g}, {:.3g}, {:.3g}); "
                            "that part counts as solid",
                            function.entry, function.file, std::ceil(part * 100), place.x, place.y, place.z)});
    }
}

}  // namespace kiln::scene
