#include "device/cpu/ir/builder.h"

#include <algorithm>
#include <bit>

#include "core/diagnostic.h"
#include "device/cpu/ir/simplify.h"

namespace kiln::cpu {
namespace {

// The largest of a thousand Shadertoy shaders needs a small fraction of either.
constexpr size_t maxNodesEverMade = 8'000'000;
constexpr size_t maxNesting = 1000;

uint64_t hashOf(const Node& node) {
    uint64_t hash = static_cast<uint64_t>(node.op) << 8 | static_cast<uint64_t>(node.type);
    const auto mix = [&](uint64_t word) { hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29); };
    mix(uint64_t{node.resource} << 32 | uint64_t{node.count} << 16);
    mix(node.immediate);
    for (const Value operand : node.operands) mix(operand);
    return hash;
}

bool isComparison(Op op) {
    return op == Op::Equal || op == Op::Less || op == Op::LessEqual || op == Op::UnsignedLess;
}

bool variesInDispatch(const Node& node) {
    const auto builtin = static_cast<Builtin>(node.immediate);
    return node.op == Op::Builtin && (builtin < Builtin::GroupCountX || builtin >= Builtin::LocalIndex);
}

}  // namespace

Builder::Builder() {
    code_.regions.emplace_back();
    code_.resources.emplace_back();
}

std::optional<uint64_t> Builder::constantBits(Value value) const {
    const Node& node = code_.nodes[value];
    return node.op == Op::Constant ? std::optional(node.immediate) : std::nullopt;
}

std::optional<double> Builder::constantReal(Value value) const {
    const auto bits = constantBits(value);
    if (!bits) return std::nullopt;
    if (typeOf(value) == Type::Double) return std::bit_cast<double>(*bits);
    return std::bit_cast<float>(static_cast<uint32_t>(*bits));
}

Value Builder::constant(Type type, uint64_t bits) {
    return pure({Op::Constant, type, {}, bits});
}

Value Builder::real(Type type, double value) {
    if (type == Type::Double) return constant(type, std::bit_cast<uint64_t>(value));
    return constant(type, std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Value Builder::apply(Op op, Value a) {
    return pure({op, typeOf(a), {a}});
}

Value Builder::apply(Op op, Value a, Value b) {
    return pure({op, isComparison(op) ? Type::Bool : typeOf(a), {a, b}});
}

Value Builder::apply(Op op, Value a, Value b, Value c) {
    return pure({op, typeOf(c), {a, b, c}});
}

Value Builder::pure(Node node) {
    if (const Value simpler = simplify(*this, node); simpler != noValue) return simpler;

    const uint64_t hash = hashOf(node);
    if (const auto found = known_.find(hash); found != known_.end() && found->second < code_.nodes.size()) {
        const Node& earlier = code_.nodes[found->second];
        node.region = earlier.region;
        if (node == earlier && isVisible(earlier.region)) return found->second;
    }
    node.region = placeOf(node);
    return known_[hash] = append(std::move(node));
}

Value Builder::pinned(Node node) {
    node.region = openRegions_.back();
    return append(std::move(node));
}

Value Builder::append(Node node) {
    if (++nodesEverMade_ > maxNodesEverMade) fail("the shader is too large for the CPU engine");
    const bool isFree = node.op <= Op::Table || node.op >= Op::Extract || node.op == Op::Bitcast;
    if (!isFree) ++(node.region == invariantRegion ? work_.invariant : work_.repeated);
    code_.nodes.push_back(std::move(node));
    return code_.nodes.size() - 1;
}

bool Builder::isVisible(RegionId region) const {
    if (region == invariantRegion) return true;
    const Region& candidate = code_.regions[region];
    return candidate.node == noValue && candidate.function == code_.regions[openRegions_.back()].function;
}

RegionId Builder::placeOf(const Node& node) const {
    // Open regions are numbered from the outside in.
    RegionId innermost = invariantRegion;
    if (variesInDispatch(node)) innermost = code_.functions[code_.regions[openRegions_.back()].function].body;
    for (const Value operand : node.operands) {
        const RegionId region = code_.nodes[operand].region;
        if (!isVisible(region)) fail("the CPU engine needs values to leave branches and loops through variables");
        innermost = std::max(innermost, region);
    }
    if (innermost == invariantRegion || node.op == Op::Extract) return innermost;

    RegionId place = openRegions_.back();
    for (RegionId region = place; region != innermost; region = code_.regions[region].parent) {
        if (code_.regions[region].isLoop) place = code_.regions[region].parent;
    }
    return place;
}

RegionId Builder::openRegion(bool isLoop) {
    if (openRegions_.size() >= maxNesting) {
        fail("the shader nests more than {} branches, loops and early exits", maxNesting);
    }
    code_.regions.push_back({openRegions_.back(), code_.regions[openRegions_.back()].function, isLoop});
    return openRegions_.emplace_back(code_.regions.size() - 1);
}

Value Builder::closeRegion(Value condition) {
    const RegionId region = openRegions_.back();
    openRegions_.pop_back();
    const Op op = code_.regions[region].isLoop ? Op::Loop : Op::When;
    return code_.regions[region].node = pinned({op, Type::None, {condition}, region});
}

Value Builder::merge(Value when, Value value, Value otherwise) {
    const Value condition = code_.nodes[when].operands[0];
    const bool isInside = code_.nodes[value].region == code_.nodes[when].immediate;
    if (otherwise == noValue) {
        if (!isInside) return value;
        otherwise = pure({Op::Undefined, typeOf(value)});
    } else if (!isInside) {
        return apply(Op::Select, condition, value, otherwise);
    } else if (areOpposite(*this, condition, otherwise)) {
        otherwise = boolean(true);
    }
    return pinned({Op::Merge, typeOf(value), {when, value, otherwise}});
}

Value Builder::exit(Value loop, Value value) {
    if (code_.nodes[value].region != code_.nodes[loop].immediate) return value;
    return pinned({Op::Exit, typeOf(value), {loop, value}});
}

uint32_t Builder::openFunction() {
    const auto function = static_cast<uint32_t>(code_.functions.size());
    code_.regions.push_back({invariantRegion, function});
    code_.functions.push_back({openRegions_.emplace_back(code_.regions.size() - 1)});
    suspendedWork_.push_back(work_.repeated);
    return function;
}

Value Builder::addParameter(Type type) {
    auto& parameters = code_.functions[code_.regions[openRegions_.back()].function].parameters;
    return parameters.emplace_back(pinned({Op::Parameter, type, {}, parameters.size()}));
}

void Builder::closeFunction(std::vector<Value> results) {
    code_.functions[code_.regions[openRegions_.back()].function].results = std::move(results);
    openRegions_.pop_back();
    work_.repeated = suspendedWork_.back();
    suspendedWork_.pop_back();
}

Builder::Checkpoint Builder::checkpoint() const {
    return {code_.nodes.size(), code_.regions.size(), code_.functions.size(), openRegions_.size(), work_};
}

void Builder::rollBack(const Checkpoint& checkpoint) {
    code_.nodes.resize(checkpoint.nodes);
    code_.regions.resize(checkpoint.regions);
    code_.functions.resize(checkpoint.functions);
    openRegions_.resize(checkpoint.openRegions);
    work_ = checkpoint.work;
}

}  // namespace kiln::cpu
