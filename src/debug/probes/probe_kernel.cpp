#include "debug/probes/probe_kernel.h"

#include <algorithm>
#include <cstring>

#include "core/interrupt.h"
#include "program/spirv/module.h"

namespace kiln::debug {
namespace {

struct ProbeSettings {
    std::array<int32_t, 2> size;
    uint32_t workgroupSize;
    uint32_t hasAlpha;
    uint32_t traced;
    uint32_t selection;
    uint32_t tileStride;
    uint32_t padding = 0;
};

std::shared_ptr<Buffer> zeroedBuffer(WorkQueue& queue, size_t words) {
    const size_t bytes = std::max<size_t>(words, 2) * sizeof(uint32_t);
    const DeviceInfo& device = queue.device().info();
    if (bytes > device.maxBufferBytes)
        fail("examining this takes {} MiB, and the limit of {} is {} MiB; try a smaller --size", bytes >> 20,
             device.name, device.maxBufferBytes >> 20);
    std::shared_ptr<Buffer> buffer = queue.device().createBuffer(bytes, Memory::Device);
    queue.add(FillBuffer{buffer, 0});
    return buffer;
}

std::vector<uint32_t> downloadWords(Device& device, const std::shared_ptr<Buffer>& buffer, size_t first, size_t count) {
    if (count == 0) return {};
    std::vector<uint32_t> words(count);
    const size_t bytes = count * sizeof(uint32_t);
    const std::shared_ptr<Buffer> copy = device.createBuffer(bytes, Memory::Download);
    device.submit({CopyBuffer{buffer, copy, bytes, first * sizeof(uint32_t)}})->wait();
    std::memcpy(words.data(), copy->bytes().data(), bytes);
    return words;
}

// Their stores are most of what there would be to compile. This is not for GPUs: NVIDIA's driver gets calls wrong.
Pass withSaversOutOfLine(Pass pass) {
    spirv::Module module(pass.spirv);
    const std::array savers = {module.named("kilnRecord"), module.named("kilnTallyHazards"),
                               module.named("kilnAddToTotal"), module.named("kilnRaiseTotal")};
    for (spirv::Function& function : module.functions) {
        if (std::ranges::count(savers, function.front().result) > 0)
            function.front().operands[0] = spv::FunctionControlDontInlineMask;
    }
    pass.spirv = module.words();
    return pass;
}

}  // namespace

ProbeKernel::ProbeKernel(Target target, const Pass& probed)
    : target_(std::move(target)),
      shader_(std::make_shared<PassShader>(target_.device(),
                                           target_.device().info().id == "cpu" ? withSaversOutOfLine(probed) : probed,
                                           target_.options())) {}

std::vector<Binding> ProbeKernel::harmlessBindings(WorkQueue& queue, const PassRun& run) const {
    std::vector<Binding> bindings = run.bindings;
    std::map<std::shared_ptr<Buffer>, std::shared_ptr<Buffer>> copies;
    for (Binding& binding : bindings) {
        const auto isWritten = [&](const BufferUse& use) {
            return use.slot == binding.slot && use.access == BufferUse::Access::Write;
        };
        if (std::ranges::none_of(target_.pass().buffers, isWritten)) continue;
        const auto buffer = std::get<std::shared_ptr<Buffer>>(binding.resource);
        std::shared_ptr<Buffer>& copy = copies[buffer];
        if (!copy) {
            copy = queue.device().createBuffer(buffer->size(), Memory::Device);
            queue.add(CopyBuffer{buffer, copy, buffer->size()});
        }
        binding.resource = copy;
    }
    return bindings;
}

ProbeResult ProbeKernel::run(const PassRun& run, const ProbeRequest& request) const {
    Device& device = target_.device();
    const Pass& pass = target_.pass();
    const Size size = target_.invocationsIn(run.extent);
    WorkQueue queue(device, StopScope::current());
    const std::shared_ptr<Buffer> tallies = zeroedBuffer(queue, request.tallyWords);
    const std::shared_ptr<Buffer> records = zeroedBuffer(queue, request.recordWords + 1);
    const ProbeSettings settings{{size.width, size.height},
                                 pass.grid ? workgroupSizeOf(pass) : 0,
                                 target_.hasAlpha() ? 1U : 0U,
                                 request.traced.value_or(UINT32_MAX),
                                 request.selection,
                                 request.tileStride};
    std::vector<Binding> bindings = harmlessBindings(queue, run);
    bindings.insert(bindings.end(),
                    {{probeSettingsSlot, uniformBytes(settings)}, {talliesSlot, tallies}, {recordsSlot, records}});

    // Nothing reads the colours of a whole run, so every row may land on the same one.
    PixelTile tile{.end = {size.width, size.height}};
    if (request.traced && !pass.grid) {
        const auto x = static_cast<int32_t>(*request.traced % size.width);
        const auto y = static_cast<int32_t>(*request.traced / size.width);
        tile = {.begin = {x, y}, .end = {x + 1, y + 1}, .firstIndex = -x};
    }
    const std::shared_ptr<Buffer> colors = pass.grid ? nullptr : zeroedBuffer(queue, size_t{4} * size.width);

    ProbeResult result;
    try {
        if (pass.grid) {
            queue.compute(shader_, std::move(bindings), groupCountOf(pass, run.extent));
        } else {
            queue.shade(shader_, std::move(bindings), tile, colors);
        }
        queue.finish();
    } catch (const DeviceLost&) {
        throw;
    } catch (const KernelRejected&) {
        throw;
    } catch (const Error& error) {
        if (!request.traced) throw;
        result.failure = error.diagnostics().front();
    }
    result.tallies = downloadWords(device, tallies, 0, request.tallyWords);
    size_t recordWords = request.recordWords;
    if (request.traced) {
        result.recordsMade = downloadWords(device, records, 0, 1).front();
        recordWords = std::min(recordWords, result.recordsMade * wordsInRecord);
        if (colors) std::memcpy(&result.color.emplace(), downloadWords(device, colors, 0, 4).data(), sizeof(Color));
    }
    result.records = downloadWords(device, records, 1, recordWords);
    return result;
}

}  // namespace kiln::debug
