#include <algorithm>
#include <set>

#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

// The stage's variables that the pixel kernel stands behind. 0 where the shader has none.
struct Interface {
    Id fragCoord = 0;
    Id frontFacing = 0;
    Id color = 0;
};

bool isInterfaceStorage(uint32_t storage) {
    return storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
}

Interface findInterface(const Module& fragment) {
    Interface found;
    std::optional<uint32_t> lowestLocation;
    for (const Instruction& variable : fragment.globals()) {
        if (variable.op != spv::OpVariable || !isInterfaceStorage(variable.operands[0])) continue;
        const std::optional<uint32_t> builtIn = fragment.decoration(variable.result, spv::DecorationBuiltIn);
        if (builtIn == spv::BuiltInFragCoord) found.fragCoord = variable.result;
        if (builtIn == spv::BuiltInFrontFacing) found.frontFacing = variable.result;
        if (builtIn || variable.operands[0] != spv::StorageClassOutput) continue;
        const uint32_t location = fragment.decoration(variable.result, spv::DecorationLocation).value_or(0);
        if (!lowestLocation || location < *lowestLocation) {
            lowestLocation = location;
            found.color = variable.result;
        }
    }
    return found;
}

void makeInterfacePrivate(Module& fragment) {
    for (Instruction global : std::vector(fragment.globals())) {
        if ((global.op == spv::OpTypePointer || global.op == spv::OpVariable) &&
            isInterfaceStorage(global.operands[0])) {
            global.operands[0] = spv::StorageClassPrivate;
            fragment.replaceGlobal(global);
        }
    }
    // RelaxedPrecision goes too: `mediump` must not change the picture.
    std::erase_if(fragment.decorations, [](const Instruction& decoration) {
        constexpr std::array unwanted = {
            spv::DecorationBuiltIn,         spv::DecorationLocation,      spv::DecorationFlat,
            spv::DecorationCentroid,        spv::DecorationNoPerspective, spv::DecorationInvariant,
            spv::DecorationRelaxedPrecision};
        return std::ranges::count(unwanted, decoration.operands[decoration.op == spv::OpDecorate ? 1 : 2]) > 0;
    });
    std::erase_if(fragment.header, [](const Instruction& instruction) {
        return instruction.op == spv::OpCapability && instruction.operands[0] == spv::CapabilityDerivativeControl;
    });
}

// The globals that `main` begins by setting to a constant, as glslang initialises them.
std::set<Id> findConstantGlobals(const Module& fragment) {
    const auto isMain = [&](const Function& function) { return function.front().result == fragment.entryFunction(); };
    std::set<Id> globals;
    for (const Instruction& instruction : *std::ranges::find_if(fragment.functions, isMain)) {
        const spv::Op op = instruction.op;
        if (op == spv::OpStore && fragment.findGlobal(instruction.operands[1])) {
            globals.insert(instruction.operands[0]);
        } else if (op != spv::OpFunction && op != spv::OpLabel && op != spv::OpVariable && op != spv::OpLine) {
            break;
        }
    }
    return globals;
}

// Of those that `kernel` has absorbed from `shader`, after its own.
std::vector<Instruction> globalsToZero(const Module& kernel, size_t ownGlobals, const Module& shader,
                                       const std::vector<Id>& ids) {
    std::set<Id> constants;
    for (const Id global : findConstantGlobals(shader)) constants.insert(ids[global]);
    std::vector<Instruction> variables;
    for (const Instruction& global : std::span(kernel.globals()).subspan(ownGlobals)) {
        if (global.op == spv::OpVariable && global.operands == Words{spv::StorageClassPrivate} &&
            !constants.contains(global.result)) {
            variables.push_back(global);
        }
    }
    return variables;
}

void storeZeros(Rewriter& out, const std::vector<Instruction>& variables) {
    Module& module = out.module();
    for (const Instruction& variable : variables)
        out.store(variable.result, module.nullConstant(module.pointeeOf(variable.type)));
}

// The constant gl_WorkGroupSize would override the execution mode.
void forgetWorkgroupConstant(Module& module) {
    std::erase_if(module.decorations, [](const Instruction& decoration) {
        return decoration.op == spv::OpDecorate && decoration.operands[1] == spv::DecorationBuiltIn &&
               decoration.operands[2] == spv::BuiltInWorkgroupSize;
    });
}

// Several blocks may be views of one buffer, and a driver may take two that are not marked to be apart.
void markBuffersAliased(Module& module) {
    for (const Instruction& global : module.globals()) {
        if (global.op == spv::OpVariable && global.operands[0] == spv::StorageClassStorageBuffer)
            module.decorate(global.result, spv::DecorationAliased);
    }
}

// An output with fewer than four components gets the rest from (0, 0, 0, 1).
Id loadColor(Rewriter& out, Id variable) {
    Module& module = out.module();
    const Id type = module.pointeeOf(out.typeOf(variable));
    const Id loaded = out.value(spv::OpLoad, type, {variable});
    Words components;
    for (uint32_t i = 0; i < 4; ++i) {
        components.push_back(i < module.componentsOf(type) ? out.element(loaded, i)
                                                           : module.floatConstant(module.floatType(), i == 3 ? 1 : 0));
    }
    return out.construct(module.vectorType(module.floatType(), 4), components);
}

// The debugger adds two functions to a shader, to be called before and after it.
void callProbes(Rewriter& out, const Module& shader, const std::vector<Id>& ids, std::string_view name,
                const Words& arguments) {
    for (const Instruction& named : shader.debug) {
        if (named.op == spv::OpName && named.stringAt(1).starts_with(name))
            out.call(ids[named.operands[0]], out.module().voidType(), arguments);
    }
}

constexpr std::string_view beginProbes = "kilnBeginProbes(";
constexpr std::string_view endProbes = "kilnEndProbes(";

}  // namespace

Module link(std::span<const uint32_t> pixelKernel, const Module& fragment) {
    Module kernel(pixelKernel);
    const Id shade = kernel.named("kilnShade");
    const Interface interface = findInterface(fragment);

    Module shader = fragment;
    makeInterfacePrivate(shader);
    const size_t ownGlobals = kernel.globals().size();
    const std::vector<Id> ids = kernel.absorb(shader);
    const std::vector<Instruction> variables = globalsToZero(kernel, ownGlobals, fragment, ids);
    Rewriter::run(kernel, [&](Rewriter& out, const Instruction& call) {
        if (call.op != spv::OpFunctionCall || call.operands[0] != shade) return false;
        storeZeros(out, variables);
        const Id fragCoord = out.value(spv::OpLoad, call.type, {call.operands[1]});
        if (interface.fragCoord != 0) out.store(ids[interface.fragCoord], fragCoord);
        if (interface.frontFacing != 0) {
            out.store(ids[interface.frontFacing], kernel.intern(spv::OpConstantTrue, kernel.boolType(), {}));
        }
        callProbes(out, fragment, ids, beginProbes, {fragCoord, call.operands[2]});
        out.call(ids[fragment.entryFunction()], kernel.voidType(), {});
        const Id color = interface.color != 0 ? loadColor(out, ids[interface.color]) : kernel.nullConstant(call.type);
        callProbes(out, fragment, ids, endProbes, {color});
        return out.standFor(call, color);
    });
    return kernel;
}

Module linkCompute(std::span<const uint32_t> computeKernel, const Module& shader, uint32_t workgroupSize) {
    Module kernel(computeKernel);
    const Id run = kernel.named("kilnRun");
    std::map<Id, Id> substitutes;
    for (const Instruction& global : shader.globals()) {
        const std::string name = global.op == spv::OpVariable ? shader.nameOf(global.result) : "";
        if (name == "kilnGroup" || name == "kilnThread" || name == "kilnIsStopped")
            substitutes[global.result] = kernel.named(name);
    }
    const size_t ownGlobals = kernel.globals().size();
    const std::vector<Id> ids = kernel.absorb(shader, substitutes);
    const std::vector<Instruction> variables = globalsToZero(kernel, ownGlobals, shader, ids);
    Rewriter::run(kernel, [&](Rewriter& out, const Instruction& call) {
        if (call.op != spv::OpFunctionCall || call.operands[0] != run) return false;
        storeZeros(out, variables);
        const Id noPixel = kernel.nullConstant(kernel.vectorType(kernel.floatType(), 4));
        callProbes(out, shader, ids, beginProbes, {noPixel, kernel.uintConstant(0)});
        out.call(ids[shader.entryFunction()], kernel.voidType(), {});
        callProbes(out, shader, ids, endProbes, {noPixel});
        return true;
    });

    for (Instruction& mode : kernel.entry) {
        if (mode.op == spv::OpExecutionMode && mode.operands[1] == spv::ExecutionModeLocalSize)
            mode.operands[2] = workgroupSize;
    }
    forgetWorkgroupConstant(kernel);
    markBuffersAliased(kernel);
    return kernel;
}

}  // namespace kiln::spirv
