// Every index into a resource is checked here against the size in the frame.

#include <llvm/Analysis/VectorUtils.h>

#include <bit>

#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {
namespace {

constexpr llvm::Align wordAlignment = llvm::Align::Constant<4>();

// Transposes each 4x4 block of four vectors, which takes two rounds of interleaving within 128 bits.
Parts transposeQuads(LaneBuilder& ir, const Parts& rows) {
    const auto shuffle = [&](llvm::Value* a, llvm::Value* b, const std::array<int, 4>& pattern) {
        llvm::SmallVector<int, 16> order;
        for (int lane = 0; lane < ir.shape.registerLanes; ++lane) {
            const int source = pattern[lane % 4];
            order.push_back(source / 4 * ir.shape.registerLanes + lane / 4 * 4 + source % 4);
        }
        return ir.CreateShuffleVector(a, b, order);
    };
    Parts columns;
    for (const std::array<int, 4>& half : {std::array{0, 4, 1, 5}, std::array{2, 6, 3, 7}}) {
        llvm::Value* upper = shuffle(rows[0], rows[1], half);
        llvm::Value* lower = shuffle(rows[2], rows[3], half);
        columns.push_back(shuffle(upper, lower, {0, 1, 4, 5}));
        columns.push_back(shuffle(upper, lower, {2, 3, 6, 7}));
    }
    return columns;
}

llvm::Value* offsetBy(LaneBuilder& ir, llvm::Value* index, uint64_t words) {
    return words == 0 ? index : ir.CreateAdd(index, llvm::ConstantInt::get(index->getType(), words));
}

llvm::AtomicRMWInst::BinOp binaryOp(AtomicOp op) {
    switch (op) {
        case AtomicOp::Add: return llvm::AtomicRMWInst::Add;
        case AtomicOp::And: return llvm::AtomicRMWInst::And;
        case AtomicOp::Or: return llvm::AtomicRMWInst::Or;
        case AtomicOp::Xor: return llvm::AtomicRMWInst::Xor;
        case AtomicOp::Min: return llvm::AtomicRMWInst::Min;
        case AtomicOp::Max: return llvm::AtomicRMWInst::Max;
        case AtomicOp::UnsignedMin: return llvm::AtomicRMWInst::UMin;
        case AtomicOp::UnsignedMax: return llvm::AtomicRMWInst::UMax;
        default: return llvm::AtomicRMWInst::Xchg;
    }
}

}  // namespace

// The first active lane's index, and whether any other active lane has a different one.
std::pair<llvm::Value*, llvm::Value*> Emitter::commonIndex(const Parts& index) {
    llvm::Value* room = ir_.spill(index);
    llvm::Value* first = ir_.loadWord(room, ir_.firstLane(mask_));
    const Parts common = ir_.spread(Parts{first});
    const Parts differs =
        ir_.eachRegister([&](int part) { return ir_.toMask(ir_.CreateICmpNE(index[part], common[part])); });
    return {first, ir_.any(ir_.both(mask_, differs))};
}

Parts Emitter::loadScalars(const Node& load, llvm::Value* index) {
    llvm::Value* size = loadFromFrame(ir_.getInt32Ty(), frame::words(load.resource));
    llvm::Value* first = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, offsetBy(ir_, index, load.immediate), size);
    llvm::Value* address = ir_.wordAddress(loadFromFrame(ir_.getPtrTy(), frame::address(load.resource)), first);
    Parts words;
    for (uint32_t word = 0; word < load.count; ++word) words.push_back(ir_.loadWord(address, ir_.getInt32(word)));
    return words;
}

// The registers of each word in turn. One word is gathered; several are loaded together for each lane.
Parts Emitter::loadLanes(Value load, const Parts& index) {
    const Node& node = code_.nodes[load];
    const unsigned used = usedWords_.at(load);
    llvm::Type* vector = ir_.typeOf(Type::Int, true);
    llvm::Value* base = loadFromFrame(ir_.getPtrTy(), frame::address(node.resource));
    llvm::Value* size = ir_.spread(Parts{loadFromFrame(ir_.getInt32Ty(), frame::words(node.resource))})[0];
    const Parts first = ir_.eachRegister([&](int part) {
        return ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, offsetBy(ir_, index[part], node.immediate), size);
    });

    if (std::has_single_bit(used)) {
        base = ir_.wordAddress(base, ir_.getInt32(std::countr_zero(used)));
        return ir_.eachRegister([&](int part) {
            return ir_.CreateMaskedGather(vector, ir_.wordAddress(base, first[part]), wordAlignment);
        });
    }

    llvm::Value* indices = ir_.spill(first);
    llvm::SmallVector<Parts, 4> columns;
    for (int start = 0; start < ir_.shape.lanes(); start += ir_.shape.registerLanes) {
        Parts rows;
        for (int row = 0; row < 4; ++row) {
            Parts quads;
            for (int lane = row; lane < ir_.shape.registerLanes; lane += 4) {
                // Volatile, or LLVM would extract it from the vector, which takes twice the micro-ops.
                llvm::Value* at =
                    ir_.CreateLoad(ir_.getInt32Ty(), ir_.wordAddress(indices, ir_.getInt32(start + lane)), true);
                quads.push_back(ir_.CreateAlignedLoad(llvm::FixedVectorType::get(ir_.getInt32Ty(), 4),
                                                      ir_.wordAddress(base, at), wordAlignment));
            }
            rows.push_back(quads.size() == 1 ? quads[0] : llvm::concatenateVectors(ir_, quads));
        }
        columns.push_back(transposeQuads(ir_, rows));
    }
    Parts words;
    for (uint32_t word = 0; word < node.count; ++word) {
        if ((used >> word & 1) != 0) words.append(ir_.eachRegister([&](int part) { return columns[part][word]; }));
    }
    return words;
}

// Emits the first node, a Load, and with it the later ones that use its index. Lanes often agree on an index into a
// buffer, as when they read one list, and then the whole group is broadcast after a single test.
void Emitter::emitLoads(std::span<const Value> rest) {
    const Node& leader = code_.nodes[rest[0]];
    if (bundles_.contains(rest[0])) return;
    const Parts index = get(leader.operands[0]);
    if (!isVector(index)) {
        for (llvm::Value* word : loadScalars(leader, index[0])) bundles_[rest[0]].push_back({word});
        return;
    }

    constexpr size_t lookAhead = 64;
    std::vector<Value> group;
    for (const Value value : rest.first(std::min(rest.size(), lookAhead))) {
        const Node& node = code_.nodes[value];
        if (node.op == Op::Load && node.operands == leader.operands) group.push_back(value);
        if (node.op > Op::Load && node.op != Op::Extract) break;
    }
    const auto gather = [&] {
        Parts words;
        for (const Value load : group) words.append(loadLanes(load, index));
        return words;
    };
    const auto broadcast = [&](llvm::Value* common) {
        Parts words;
        for (const Value load : group) {
            const Parts scalars = loadScalars(code_.nodes[load], common);
            for (size_t word = 0; word < scalars.size(); ++word) {
                if ((usedWords_.at(load) >> word & 1) != 0) words.append(ir_.spread(Parts{scalars[word]}));
            }
        }
        return words;
    };

    Parts words;
    if (code_.resources[leader.resource].kind == ResourceKind::Texture) {
        words = gather();
    } else {
        const auto common = commonIndex(index);
        words = ir_.either(common.second, gather, [&] { return broadcast(common.first); });
    }
    auto* next = words.begin();
    for (const Value load : group) {
        std::vector<Parts>& bundle = bundles_[load];
        bundle.resize(code_.nodes[load].count);
        for (size_t word = 0; word < bundle.size(); ++word) {
            if ((usedWords_.at(load) >> word & 1) != 0) bundle[word] = ir_.eachRegister([&](int) { return *next++; });
        }
    }
}

// Each lane's first word, and the active lanes for which all `count` words are inside the resource.
std::pair<Parts, Parts> Emitter::writableIndex(const Node& node, uint32_t count) {
    llvm::Value* size = loadFromFrame(ir_.getInt32Ty(), frame::words(node.resource));
    llvm::Value* end = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, size, ir_.getInt32(count - 1));
    const Parts limit = ir_.spread(Parts{end});
    Parts index = getVector(node.operands[0]);
    for (llvm::Value*& part : index) part = offsetBy(ir_, part, node.immediate);
    const Parts isInside =
        ir_.eachRegister([&](int part) { return ir_.toMask(ir_.CreateICmpULT(index[part], limit[part])); });
    return {index, ir_.both(mask_, isInside)};
}

void Emitter::emitStore(const Node& store) {
    const auto [index, writing] = writableIndex(store, store.count);
    llvm::Value* indices = ir_.spill(index);

    // Each lane's words are brought together on the stack.
    const int stride = store.count == 1 ? 1 : 4;
    llvm::Value* contents = stride == 1 ? ir_.spill(getVector(store.operands[1])) : ir_.temporary(stride);
    for (int part = 0; stride > 1 && part < ir_.shape.registers; ++part) {
        Parts columns;
        for (uint32_t word = 1; word <= 4; ++word)
            columns.push_back(getVector(store.operands[std::min(word, store.count)])[part]);
        const Parts rows = transposeQuads(ir_, columns);
        for (int lane = 0; lane < ir_.shape.registerLanes; ++lane) {
            llvm::Value* quad = ir_.CreateShuffleVector(rows[lane % 4], llvm::createSequentialMask(lane / 4 * 4, 4, 0));
            ir_.CreateStore(quad,
                            ir_.wordAddress(contents, ir_.getInt32((part * ir_.shape.registerLanes + lane) * stride)));
        }
    }

    llvm::Value* base = loadFromFrame(ir_.getPtrTy(), frame::address(store.resource));
    llvm::Type* type = llvm::FixedVectorType::get(ir_.getInt32Ty(), store.count);
    ir_.forEachActiveLane(writing, [&](llvm::Value* lane) {
        llvm::Value* words = ir_.CreateAlignedLoad(
            type, ir_.wordAddress(contents, ir_.CreateMul(lane, ir_.getInt32(stride))), wordAlignment);
        ir_.CreateAlignedStore(words, ir_.wordAddress(base, ir_.loadWord(indices, lane)), wordAlignment);
    });
}

Parts Emitter::emitAtomic(const Node& atomic) {
    const auto [index, writing] = writableIndex(atomic, 1);
    llvm::Value* indices = ir_.spill(index);
    llvm::Value* values = ir_.spill(getVector(atomic.operands[1]));
    llvm::Value* expected = ir_.spill(getVector(atomic.operands.back()));
    llvm::Value* results = ir_.spill(ir_.spread(0));
    llvm::Value* base = loadFromFrame(ir_.getPtrTy(), frame::address(atomic.resource));
    const auto op = static_cast<AtomicOp>(atomic.count);
    constexpr auto order = llvm::AtomicOrdering::SequentiallyConsistent;
    ir_.forEachActiveLane(writing, [&](llvm::Value* lane) {
        llvm::Value* address = ir_.wordAddress(base, ir_.loadWord(indices, lane));
        llvm::Value* value = ir_.loadWord(values, lane);
        llvm::Value* before =
            op == AtomicOp::CompareExchange
                ? ir_.CreateExtractValue(ir_.CreateAtomicCmpXchg(address, ir_.loadWord(expected, lane), value,
                                                                 wordAlignment, order, order),
                                         0)
                : ir_.CreateAtomicRMW(binaryOp(op), address, value, wordAlignment, order);
        ir_.CreateStore(before, ir_.wordAddress(results, lane));
    });
    return ir_.eachRegister([&](int part) {
        return ir_.CreateLoad(ir_.typeOf(Type::Int, true),
                              ir_.wordAddress(results, ir_.getInt32(part * ir_.shape.registerLanes)));
    });
}

}  // namespace kiln::cpu
