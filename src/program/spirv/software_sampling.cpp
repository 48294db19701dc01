// A texture's sampler state is compiled into the code that filters it. So a function that takes textures is first
// copied for each set of textures that it is called with, and then every sample names a known texture.

#include <algorithm>
#include <utility>

#include "program/embedded.h"
#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

bool isTextureVariable(const Module& module, Id id) {
    const Instruction* global = module.findGlobal(id);
    return global && global->op == spv::OpVariable && global->operands[0] == spv::StorageClassUniformConstant;
}

// The copy keeps its parameters, but reads the variables in `textures` instead. Those are 0 for other parameters.
Function copyForTextures(Module& module, Function function, const Words& textures) {
    std::unordered_map<Id, Id> ids;
    auto texture = textures.begin();
    for (Instruction& instruction : function) {
        if (instruction.result == 0) continue;
        const Id original = std::exchange(instruction.result, module.newId());
        const Id variable = instruction.op == spv::OpFunctionParameter ? *texture++ : 0;
        ids[original] = variable != 0 ? variable : instruction.result;
    }
    for (Instruction& instruction : function) {
        for (const size_t at : instruction.idOperands) {
            if (const auto found = ids.find(instruction.operands[at]); found != ids.end())
                instruction.operands[at] = found->second;
        }
    }
    return function;
}

void specialiseForTextures(Module& module) {
    std::unordered_map<Id, size_t> positions;
    for (size_t i = 0; i < module.functions.size(); ++i) positions[module.functions[i].front().result] = i;
    // Only the originals are copied, so they must stay as they are meanwhile.
    const std::vector<Function> originals = module.functions;
    std::map<std::pair<Id, Words>, Id> copies;
    for (size_t caller = 0; caller < module.functions.size(); ++caller) {
        for (size_t at = 0; at < module.functions[caller].size(); ++at) {
            const Instruction& call = module.functions[caller][at];
            if (call.op != spv::OpFunctionCall) continue;
            Words textures(call.operands.begin() + 1, call.operands.end());
            std::ranges::replace_if(textures, [&](Id argument) { return !isTextureVariable(module, argument); }, 0);
            if (std::ranges::count(textures, 0) == std::ssize(textures)) continue;
            const Id callee = call.operands[0];
            Id& copy = copies[{callee, textures}];
            if (copy == 0) {
                module.functions.push_back(copyForTextures(module, originals[positions.at(callee)], textures));
                copy = module.functions.back().front().result;
            }
            module.functions[caller][at].operands[0] = copy;
        }
    }
}

// A copy of library/software_texture.glsl that reads one texture.
class TextureLibrary {
public:
    TextureLibrary(Module& module, Id variable, const TextureUse& use)
        : library_(use.shape == TextureShape::Flat   ? embedded::flat_texture_comp
                   : use.shape == TextureShape::Cube ? embedded::cube_texture_comp
                                                     : embedded::volume_texture_comp),
          ids_(module.absorb(library_, {{library_.named("source"), variable},
                                        {library_.named("floatTextures"), module.named("kilnFloatTextures")}})),
          shape_(use.shape),
          hasMipmaps_(use.sampler.mips != MipFilter::None) {
        const auto field = [](auto state, int shift) { return static_cast<uint32_t>(state) << shift; };
        const Sampler& sampler = use.sampler;
        image_ =
            module.integerConstant(module.intType(), use.slot | field(sampler.filter, 8) | field(sampler.mips, 12) |
                                                         field(sampler.wrapS, 16) | field(sampler.wrapT, 20));
    }

    // The operands are the image, the coordinate, a gather's channel, a mask, and then what the mask lists.
    Id read(Rewriter& out, const Instruction& instruction) const {
        Module& module = out.module();
        const Words& operands = instruction.operands;
        size_t next = instruction.op == spv::OpImageGather ? 3 : 2;
        const uint32_t mask = next < operands.size() ? operands[next++] : 0;
        const auto take = [&](uint32_t bits) { return (mask & bits) != 0 ? operands[next++] : 0; };
        Id lod = take(spv::ImageOperandsLodMask);
        const Id alongX = take(spv::ImageOperandsGradMask);
        const Id alongY = take(spv::ImageOperandsGradMask);
        const Id givenOffset = take(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask);
        if (next < operands.size()) fail("textureGatherOffsets is not supported where Kiln filters textures itself");

        const Id place = widened(out, operands[1]);
        const Id offset =
            givenOffset != 0 ? widened(out, givenOffset) : module.nullConstant(module.vectorType(module.intType(), 3));
        const auto call = [&](const char* name, Id type, Words arguments) {
            arguments.insert(arguments.begin(), {image_, place});
            return out.call(ids_[library_.named(name)], type, arguments);
        };
        if (instruction.op == spv::OpImageGather) return call("gatherAt", instruction.type, {operands[2], offset});
        if (instruction.op == spv::OpImageFetch) return call("fetch", instruction.type, {lod, offset});
        if (lod == 0) lod = levelFor(out, operands[1], alongX, alongY);
        return call("sampleAt", instruction.type, {lod, offset});
    }

    Id levelFor(Rewriter& out, Id coordinate, Id alongX, Id alongY) const {
        Module& module = out.module();
        if (!hasMipmaps_) return module.floatConstant(module.floatType(), 0);
        return out.call(ids_[library_.named(shape_ == TextureShape::Cube ? "cubeLod" : "gridLod")], module.floatType(),
                        {image_, widened(out, coordinate), widened(out, alongX), widened(out, alongY)});
    }

private:
    // In the library, every coordinate has three components.
    Id widened(Rewriter& out, Id vector) const {
        Module& module = out.module();
        const Id scalar = module.scalarOf(out.typeOf(vector));
        const Id third = shape_ == TextureShape::Flat ? module.nullConstant(scalar) : out.element(vector, 2);
        return out.construct(module.vectorType(scalar, 3), {out.element(vector, 0), out.element(vector, 1), third});
    }

    Module library_;
    std::vector<Id> ids_;
    TextureShape shape_;
    bool hasMipmaps_;
    Id image_ = 0;
};

using ReadRewriter = std::function<Id(Rewriter&, const Instruction&, const TextureLibrary&)>;

// `rewrite` returns what takes the place of a read, or 0 to leave it.
void rewriteReads(Module& module, const std::vector<TextureUse>& textures, const ReadRewriter& rewrite) {
    // Parsing tells which operands of the earlier passes' instructions are ids.
    module = Module(module.words());
    specialiseForTextures(module);

    // For each loaded texture, its variable.
    std::map<Id, Id> variables;
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function) {
            if (instruction.op != spv::OpLoad && instruction.op != spv::OpImage) continue;
            const Id from = instruction.operands[0];
            if (isTextureVariable(module, from)) variables[instruction.result] = from;
            if (variables.contains(from)) variables[instruction.result] = variables.at(from);
        }
    }
    std::map<Id, TextureLibrary> libraries;
    for (const auto& [value, variable] : variables) {
        const uint32_t slot = *module.decoration(variable, spv::DecorationBinding);
        libraries.try_emplace(variable, module, variable, *std::ranges::find(textures, slot, &TextureUse::slot));
    }

    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        const spv::Op op = instruction.op;
        if (op != spv::OpImageSampleExplicitLod && op != spv::OpImageFetch && op != spv::OpImageGather) return false;
        const auto variable = variables.find(instruction.operands[0]);
        const Id result = variable == variables.end() ? 0 : rewrite(out, instruction, libraries.at(variable->second));
        return result != 0 && out.standFor(instruction, result);
    });
}

bool takesGradients(const Instruction& instruction) {
    return instruction.op == spv::OpImageSampleExplicitLod &&
           (instruction.operands[2] & spv::ImageOperandsGradMask) != 0;
}

}  // namespace

void sampleInSoftware(Module& module, const std::vector<TextureUse>& textures) {
    rewriteReads(module, textures, [](Rewriter& out, const Instruction& read, const TextureLibrary& library) {
        return library.read(out, read);
    });
}

void replaceGradientsByLevels(Module& module, const std::vector<TextureUse>& textures) {
    const auto hasAny = [](const Function& function) { return std::ranges::any_of(function, takesGradients); };
    if (std::ranges::none_of(module.functions, hasAny)) return;
    rewriteReads(module, textures, [](Rewriter& out, const Instruction& read, const TextureLibrary& library) -> Id {
        if (!takesGradients(read)) return 0;
        Words operands = read.operands;
        operands[2] ^= spv::ImageOperandsGradMask | spv::ImageOperandsLodMask;
        operands[3] = library.levelFor(out, operands[1], operands[3], operands[4]);
        operands.erase(operands.begin() + 4);
        return out.value(read.op, read.type, operands);
    });
}

}  // namespace kiln::spirv
