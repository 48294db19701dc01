#include "debug/probes/probe_writer.h"

#include "debug/embedded.h"
#include "debug/probes/probe_kernel.h"

namespace kiln::debug {

ProbeWriter::ProbeWriter(const ShaderCode& code)
    : code_(code), module_(code.module()), library_(embedded::probes_comp), libraryIds_(module_.absorb(library_)) {
    for (const spirv::Function& function : library_.functions)
        libraryFunctions_[library_.nameOf(function.front().result)] = function.front().result;
}

Id ProbeWriter::newGlobal(Id type) {
    const Id pointer = module_.intern(spv::OpTypePointer, 0, {spv::StorageClassPrivate, type});
    const Id id = module_.newId();
    module_.addGlobal({spv::OpVariable, pointer, id, {spv::StorageClassPrivate}});
    return id;
}

Id ProbeWriter::newLocal(size_t function, Id type) {
    const Id pointer = module_.intern(spv::OpTypePointer, 0, {spv::StorageClassFunction, type});
    const Id id = module_.newId();
    locals_[function].push_back({spv::OpVariable, pointer, id, {spv::StorageClassFunction}});
    return id;
}

Id ProbeWriter::call(Rewriter& out, std::string_view function, const Words& arguments) {
    const Id inLibrary = libraryFunctions_.find(function)->second;
    const auto isIt = [&](const spirv::Function& each) { return each.front().result == inLibrary; };
    const Id type = std::ranges::find_if(library_.functions, isIt)->front().type;
    return out.call(libraryIds_[inLibrary], libraryIds_[type], arguments);
}

Id ProbeWriter::load(Rewriter& out, const Access& access) {
    const Instruction rootType = module_.global(out.typeOf(access.root));
    if (rootType.op != spv::OpTypePointer) return access.root;
    Id type = rootType.operands[1];
    for (const Id index : access.indices) {
        const Instruction& whole = module_.global(type);
        type = whole.operands[whole.op == spv::OpTypeStruct ? static_cast<size_t>(*module_.constantValue(index)) : 0];
    }
    Id pointer = access.root;
    if (!access.indices.empty()) {
        Words operands = access.indices;
        operands.insert(operands.begin(), access.root);
        pointer = out.value(spv::OpAccessChain, module_.intern(spv::OpTypePointer, 0, {rootType.operands[0], type}),
                            std::move(operands));
    }
    return out.value(spv::OpLoad, type, {pointer});
}

Id ProbeWriter::update(Rewriter& out, Id variable, spv::Op op, Id operand) {
    const Id result = out.binary(op, load(out, variable), operand);
    out.store(variable, result);
    return result;
}

void ProbeWriter::appendScalars(Rewriter& out, Id value, Words& scalars) {
    const Instruction type = module_.global(out.typeOf(value));
    if (type.op == spv::OpTypeBool || type.op == spv::OpTypeInt || type.op == spv::OpTypeFloat)
        return scalars.push_back(value);
    const bool isStruct = type.op == spv::OpTypeStruct;
    const size_t count = code_.typeOf(type.result)->partCount;
    for (uint32_t i = 0; i < count && scalars.size() < maxRecordedScalars; ++i)
        appendScalars(out, out.value(spv::OpCompositeExtract, type.operands[isStruct ? i : 0], {value, i}), scalars);
}

void ProbeWriter::appendWords(Rewriter& out, Id scalar, Words& words) {
    const Id word = module_.uintType();
    const Instruction type = module_.global(out.typeOf(scalar));
    if (type.op == spv::OpTypeBool) {
        words.push_back(out.value(spv::OpSelect, word, {scalar, module_.uintConstant(1), module_.uintConstant(0)}));
    } else if (type.operands[0] == 32) {
        words.push_back(type.result == word ? scalar : out.value(spv::OpBitcast, word, {scalar}));
    } else {
        const Id pair = module_.vectorType(word, 2);
        const Id halves = type.op == spv::OpTypeFloat ? out.standard(GLSLstd450UnpackDouble2x32, pair, {scalar})
                                                      : out.value(spv::OpBitcast, pair, {scalar});
        words.push_back(out.element(halves, 0));
        words.push_back(out.element(halves, 1));
    }
}

void ProbeWriter::record(Rewriter& out, uint32_t site, const Words& values, Id condition) {
    Words words;
    for (const Id value : values) {
        Words scalars;
        appendScalars(out, value, scalars);
        for (const Id scalar : scalars) appendWords(out, scalar, words);
    }
    if (condition == 0) condition = module_.intern(spv::OpConstantTrue, module_.boolType(), {});
    words.resize(std::max<size_t>(divideRoundingUp(words.size(), size_t{4}), 1) * 4, module_.uintConstant(0));
    for (auto first = words.begin(); first != words.end(); first += 4) {
        const Id four = out.construct(module_.vectorType(module_.uintType(), 4), {first, first + 4});
        call(out, "kilnRecord",
             {condition, module_.uintConstant(first == words.begin() ? site : site | continuedRecord), four});
    }
}

Id ProbeWriter::magnitudeOf(Rewriter& out, Id value) {
    if (const auto known = magnitudes_.find(value); known != magnitudes_.end()) return known->second;
    const Id word = module_.uintType();
    const Id type = out.typeOf(value);
    const uint32_t count = module_.componentsOf(type);
    const bool isMatrix = module_.global(type).op == spv::OpTypeMatrix;
    Id parts = value;
    if (!isMatrix) {
        if (module_.scalarOf(type) != module_.floatType())
            parts = out.value(spv::OpFConvert, module_.vectorType(module_.floatType(), count), {parts});
        const Id bitsType = module_.vectorType(word, count);
        parts = out.binary(spv::OpBitwiseAnd, out.value(spv::OpBitcast, bitsType, {parts}),
                           module_.integerConstant(bitsType, INT32_MAX));
    }
    Id greatest = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const Id part = isMatrix ? magnitudeOf(out, out.element(parts, i)) : out.element(parts, i);
        greatest = i == 0 ? part : out.standard(GLSLstd450UMax, word, {greatest, part});
    }
    return magnitudes_[value] = greatest;
}

Words ProbeWriter::asFloat4s(Rewriter& out, Id value) {
    const Id real = module_.floatType();
    const Id zero = module_.floatConstant(real, 0);
    Words scalars;
    appendScalars(out, value, scalars);
    scalars.resize(divideRoundingUp(scalars.size(), size_t{4}) * 4, zero);
    for (Id& scalar : scalars) {
        const Instruction type = module_.global(out.typeOf(scalar));
        if (type.op == spv::OpTypeBool) {
            scalar = out.value(spv::OpSelect, real, {scalar, module_.floatConstant(real, 1), zero});
        } else if (type.op == spv::OpTypeInt) {
            scalar = out.value(type.operands[1] != 0 ? spv::OpConvertSToF : spv::OpConvertUToF, real, {scalar});
        } else if (type.result != real) {
            scalar = out.value(spv::OpFConvert, real, {scalar});
        }
    }
    Words fours;
    for (auto first = scalars.begin(); first != scalars.end(); first += 4)
        fours.push_back(out.construct(module_.vectorType(real, 4), {first, first + 4}));
    return fours;
}

bool ProbeWriter::rewrite(Rewriter& out, const Instruction& instruction, At at) {
    if (const auto probes = probes_.find(at); probes != probes_.end()) {
        for (const Probe& probe : probes->second) probe(out);
    }
    if (instruction.op == spv::OpKill)
        call(out, "kilnEndProbes", {module_.nullConstant(module_.vectorType(module_.floatType(), 4))});
    if (const auto replacers = replacers_.find(at); replacers != replacers_.end()) {
        Id result = out.value(instruction.op, instruction.type, instruction.operands);
        for (const Replacer& replacer : replacers->second) result = replacer(out, result);
        return out.standFor(instruction, result);
    }
    if (instruction.op != spv::OpLabel) return false;
    magnitudes_.clear();
    out.emit(instruction);
    for (Instruction& local : std::exchange(locals_[at.function], {})) out.emit(std::move(local));
    return true;
}

Pass ProbeWriter::finish() {
    const Id flush = libraryIds_[libraryFunctions_.at("kilnFlush")];
    At at;
    Id function = 0;
    Rewriter::run(module_, [&](Rewriter& out, const Instruction& instruction) {
        if (instruction.op == spv::OpFunction) {
            at = {function == 0 ? 0 : at.function + 1, 0};
            function = instruction.result;
        }
        if (function == flush && instruction.op == spv::OpReturn) {
            for (const Probe& probe : flushes_) probe(out);
        }
        const bool isReplaced = rewrite(out, instruction, at);
        at = at.next();
        return isReplaced;
    });
    Pass pass = code_.pass();
    pass.spirv = module_.words();
    // What is counted cannot be counted again, as work is that has reached a provisional loop limit.
    pass.buffers.push_back({talliesSlot, "", BufferUse::Access::Write});
    return pass;
}

}  // namespace kiln::debug
