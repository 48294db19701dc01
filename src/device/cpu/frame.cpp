#include "device/cpu/frame.h"

#include <algorithm>

#include "core/interrupt.h"
#include "device/cpu/cpu_resources.h"
#include "device/cpu/ir/evaluate.h"

namespace kiln::cpu {

Frame::Frame(const Variant& variant, const Dispatch& dispatch)
    : entries_(frame::firstInput(variant.code)), resources_(variant.code.resources.size()) {
    static_assert(sizeof(interruptFlag()) == 1);
    entries_[frame::stopFlag] = reinterpret_cast<uintptr_t>(&interruptFlag());

    const Code& code = variant.code;
    size_t tableWords = 0;
    for (const Value value : variant.analysis.regions[invariantRegion].body) {
        if (code.nodes[value].op == Op::Table) tableWords += code.nodes[value].operands.size();
    }
    tables_.resize(tableWords + paddingWords);
    // A resource that is not bound is empty.
    for (uint32_t resource = 0; resource < code.resources.size(); ++resource) {
        bind(resource, std::as_bytes(std::span(tables_).subspan(tableWords, 0)));
        const auto binding = std::ranges::find(dispatch.bindings, code.resources[resource].slot, &Binding::slot);
        if (resource != tableResource && binding != dispatch.bindings.end()) {
            bind(resource, code.resources[resource].kind, *binding);
        }
    }
    bind(tableResource, std::as_bytes(std::span(tables_).first(tableWords)));
    evaluateInvariants(variant, dispatch);
}

void Frame::bind(uint32_t resource, std::span<const std::byte> bytes) {
    entries_[frame::address(resource)] = reinterpret_cast<uintptr_t>(bytes.data());
    entries_[frame::words(resource)] = bytes.size() / 4;
    resources_[resource] = {reinterpret_cast<const uint32_t*>(bytes.data()), bytes.size() / 4 + paddingWords};
}

void Frame::bind(uint32_t resource, ResourceKind kind, const Binding& binding) {
    const auto* texture = std::get_if<Texture>(&binding.resource);
    const auto* block = std::get_if<UniformBytes>(&binding.resource);
    if ((texture != nullptr) != (kind == ResourceKind::Texture) ||
        (block != nullptr && kind != ResourceKind::UniformBlock)) {
        fail("binding {} is not the kind of resource that the kernel declares", binding.slot);
    }
    if (texture != nullptr) return bind(resource, static_cast<const CpuImage&>(*texture->image).bytes());
    if (block == nullptr) return bind(resource, std::get<std::shared_ptr<Buffer>>(binding.resource)->bytes());
    std::vector<std::byte>& copy = uniformBlocks_.emplace_back(*block);
    copy.resize(block->size() + paddingWords * 4);
    bind(resource, std::span(copy).first(block->size()));
}

void Frame::evaluateInvariants(const Variant& variant, const Dispatch& dispatch) {
    const Code& code = variant.code;
    const std::vector<Value>& invariants = variant.analysis.regions[invariantRegion].body;
    std::vector<uint64_t> bits(invariants.empty() ? 0 : invariants.back() + 1);
    size_t tableWords = 0;
    for (const Value value : invariants) {
        const Node& node = code.nodes[value];
        std::array<uint64_t, 3> operands = {};
        for (size_t index = 0; index < std::min(operands.size(), node.operands.size()); ++index) {
            operands[index] = bits[node.operands[index]];
        }
        const uint64_t size = entries_[frame::words(node.resource)];
        switch (node.op) {
            case Op::Undefined:
            case Op::Texture: break;
            case Op::Constant: bits[value] = node.immediate; break;
            case Op::Builtin:
                bits[value] = dispatch.groups[node.immediate - static_cast<size_t>(Builtin::GroupCountX)];
                break;
            case Op::BufferWords: bits[value] = size; break;
            case Op::Table:
                bits[value] = tableWords;
                for (const Value word : node.operands) tables_[tableWords++] = bits[word];
                break;
            case Op::Load: bits[value] = std::min((operands[0] + node.immediate) & UINT32_MAX, size); break;
            case Op::Extract:
                bits[value] = resources_[code.nodes[node.operands[0]].resource][operands[0] + node.immediate];
                break;
            default: bits[value] = evaluate(code, node, operands);
        }
    }
    for (const Value value : variant.analysis.inputs) entries_.push_back(bits[value]);
}

}  // namespace kiln::cpu
