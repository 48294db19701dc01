// Kernels: those that @pass lines run, and one that is itself the entry point.
#include <algorithm>

#include "core/text.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/kernel_pass.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/thread_grid.h"
#include "program/picture_passes.h"

namespace kiln::metal {
namespace {

// An argument that neither parameters nor an input can stand for.
bool needsBuffer(const Slot& slot) {
    if (slot.kind == Slot::Kind::Texture) return slot.isWritable || !canBeInput(slot);
    return slot.pointee && !isThreadgroupMemory(slot) &&
           (slot.isWritable || (slot.isIndexed && slot.attributes.contains("device")));
}

void checkBindings(const Signature& kernel, const PassDirective& directive) {
    for (const PassDirective::Binding& binding : directive.bindings) {
        if (findNamed(kernel.parameters, binding.name)) continue;
        if (binding.name == "steps" || binding.name == "threads" || binding.name == "group")
            failAt(directive.location, "write '{} {}', without the =", binding.name, binding.buffer);
        failAt(directive.location, "'{}' has no argument '{}'{}", kernel.name, binding.name,
               suggestion(binding.name, namesOf(kernel.parameters)));
    }
}

BufferTable::Buffer* bufferFor(Draft& draft, const Slot& slot, const PassDirective& directive, bool mayDefault) {
    if (isThreadArgument(slot) || isThreadgroupMemory(slot)) return nullptr;
    const PassDirective::Binding* binding = findNamed(directive.bindings, slot.name);
    if (binding && isConstantFor(slot, *binding)) return nullptr;
    const std::string& name = binding ? binding->buffer : slot.name;
    BufferTable::Buffer* buffer = draft.buffers.find(name);
    if (buffer && (binding || canHoldBuffer(slot))) return buffer;
    if (!binding && !needsBuffer(slot)) return nullptr;
    if (!binding && mayDefault) return &draft.buffers.addDefault(slot);
    draft.buffers.failUndeclared(name, directive.location);
}

KernelCall planCall(Draft& draft, const Signature& kernel, const PassDirective& directive, bool mayDefault) {
    if (!kernel.errors.empty()) throw Error(kernel.errors);
    checkBindings(kernel, directive);
    KernelCall call{kernel, directive};
    for (const Slot& slot : kernel.parameters) {
        requireSupported(slot);
        std::ranges::for_each(slot.members, requireSupported);
        call.buffers.push_back(bufferFor(draft, slot, directive, mayDefault));
    }
    return call;
}

void addPass(Draft& draft, const KernelCall& call) {
    Pass pass = draft.isForPage ? buildOwnPixelPass(draft, call) : buildComputePass(draft, call);
    pass.schedule = call.directive.isOnce ? Schedule::FirstStep : Schedule::EachStep;
    pass.repeats = call.directive.steps;
    pass.location = call.directive.location;
    draft.program.passes.push_back(std::move(pass));
}

// A pixel pass needs no memory, and can be drawn in tiles, with many samples, and on a page.
bool tryAsPixelPass(Draft& draft, const Signature& kernel) {
    Draft attempt = draft;
    try {
        KernelCall call{kernel, {}, std::vector<BufferTable::Buffer*>(kernel.parameters.size())};
        const auto isDeclared = [&](const Slot& slot) { return draft.buffers.find(slot.name) != nullptr; };
        if (std::ranges::any_of(kernel.parameters, isDeclared)) return false;
        attempt.program.passes.push_back(buildOwnPixelPass(attempt, call));
    } catch (const Error&) {
        if (draft.isForPage) throw;
        return false;
    }
    draft.program = std::move(attempt.program);
    return true;
}

// Its first writable texture, or else its first writable buffer.
std::optional<size_t> shownArgument(const KernelCall& call) {
    const std::vector<Slot>& slots = call.kernel.parameters;
    const auto texture = std::ranges::find_if(
        slots, [](const Slot& slot) { return slot.kind == Slot::Kind::Texture && slot.isWritable; });
    return texture != slots.end() ? std::optional<size_t>(texture - slots.begin()) : call.firstWritable();
}

// As in a pixel pass, a kernel that changes a picture in place starts from an input.
void startFromInput(Draft& draft, const Slot& slot, BufferTable::Buffer& buffer) {
    Program& program = draft.program;
    buffer.name += " in place";
    program.inputs.push_back({.name = slot.name, .standIn = StandIn::FirstCard});
    Pass copy = copyingPass("copy of " + slot.name, {.from = TextureUse::From::Input, .source = slot.name}, {});
    copy.schedule = Schedule::EachStep;
    copy.target = draft.buffers.bind(buffer, slot, program).name;
    program.passes.push_back(std::move(copy));
}

void warnOfDefaults(Draft& draft, const KernelCall& call) {
    std::vector<std::string> names;
    for (size_t i = 0; i < call.buffers.size(); ++i) {
        const Slot& slot = call.kernel.parameters[i];
        const bool isOutput = slot.kind == Slot::Kind::Texture && slot.isWritable;
        if (call.buffers[i] && call.buffers[i]->isDefault && !isOutput) names.push_back("'" + slot.name + "'");
    }
    if (names.empty()) return;
    draft.program.warnings.push_back(
        {Severity::Warning,
         fmt::format("no @buffer line declares {}, which Kiln fills with zeros in each frame", join(names, ", ")),
         call.kernel.position.locate()});
}

Pass passShowing(Draft& draft, const KernelCall& call) {
    const std::optional<size_t> shown = shownArgument(call);
    if (!shown) {
        draft.program.warnings.push_back({Severity::Warning,
                                          fmt::format("'{}' writes nothing, so its picture is blank", call.kernel.name),
                                          call.kernel.position.locate()});
        return copyingPass("picture", {}, {});
    }
    const Resource& resource = *findNamed(draft.program.resources, call.buffers[*shown]->name);
    if (!isPictureTexture(call.kernel.parameters[*shown])) {
        draft.program.parameters.push_back(viewRangeFor(resource));
        return viewingPass(resource, true);
    }
    return copyingPass("picture", {.from = TextureUse::From::Pass, .source = resource.name}, {.flips = true});
}

const Signature& kernelOf(const Library& library, const PassDirective& directive) {
    if (const Signature* kernel = findKernel(library, directive.function)) return *kernel;
    if (findNamed(library.functions(), directive.function))
        failAt(directive.location, "'{}' is not a kernel, and @pass runs only kernels", directive.function);
    std::vector<std::string> kernels;
    for (const Signature& function : library.functions()) {
        if (function.attributes.contains("kernel")) kernels.push_back(function.name);
    }
    failAt(directive.location, "no kernel is named '{}'{}", directive.function,
           suggestion(directive.function, kernels));
}

// Gives the entry point's call what no directive does: its threads, and the picture that it starts from.
void completeWithDefaults(Draft& draft, KernelCall& call) {
    const std::optional<size_t> first = call.firstWritable();
    const std::optional<size_t> shown = shownArgument(call);
    const bool lacksThreads = !call.directive.threads && (!first || call.buffers[*first]->isDefault);
    if (lacksThreads) call.directive.threads = pictureExtent();
    if (!shown) return;
    const Slot& slot = call.kernel.parameters[*shown];
    BufferTable::Buffer& buffer = *call.buffers[*shown];
    if (buffer.isDefault && !buffer.typedBy && isPictureTexture(slot) && slot.isReadable)
        startFromInput(draft, slot, buffer);
    if (lacksThreads && slot.kind == Slot::Kind::Texture)
        call.directive.threads = draft.buffers.bind(buffer, slot, draft.program).size;
}

}  // namespace

const Signature* findKernel(const Library& library, std::string_view name) {
    for (const Signature& function : library.functions()) {
        const bool isNamed = function.name == name || function.name.ends_with(fmt::format("::{}", name));
        if (isNamed && function.attributes.contains("kernel")) return &function;
    }
    return nullptr;
}

void buildPasses(Draft& draft, const std::vector<PassDirective>& passes) {
    for (const PassDirective& directive : passes)
        addPass(draft, planCall(draft, kernelOf(draft.library, directive), directive, false));
}

void buildKernel(Draft& draft, const Signature& kernel, const std::vector<PassDirective>& passes) {
    if (passes.empty() && tryAsPixelPass(draft, kernel)) return;
    std::vector<PassDirective> all = passes;
    const auto runsIt = [&](const PassDirective& directive) { return &kernelOf(draft.library, directive) == &kernel; };
    if (std::ranges::none_of(all, runsIt))
        all.push_back({.function = kernel.name, .location = kernel.position.locate()});

    std::optional<KernelCall> shown;
    for (const PassDirective& directive : all) {
        if (!runsIt(directive)) {
            buildPasses(draft, {directive});
            continue;
        }
        KernelCall& call = shown.emplace(planCall(draft, kernel, directive, true));
        completeWithDefaults(draft, call);
        warnOfDefaults(draft, call);
        addPass(draft, call);
    }
    if (shown) draft.program.passes.push_back(passShowing(draft, *shown));
}

}  // namespace kiln::metal
