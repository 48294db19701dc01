// Each buffer gets a function to load, and one to store, each type that is moved whole. Where the type's alignment
// allows, two or four words move at once.

#include <algorithm>
#include <span>
#include <utility>

#include "core/geometry.h"
#include "metal/bits.h"
#include "metal/builder.h"
#include "metal/transform/transforms.h"

namespace kiln::metal {
namespace {

constexpr uint32_t wordBytes = 4;

Expr bytesOn(const Expr& offset, uint32_t bytes) {
    return offsetBy(offset, integerLiteral(bytes), 1);
}

// How far up its word the byte at this offset lies.
Expr shiftInWord(const Expr& offset) {
    return binary("*", binary("&", offset, integerLiteral(wordBytes - 1)), integerLiteral(8));
}

// Builds a value of this layout from its scalars, given each one's offset and type.
Expr assemble(const Layout& layout, uint32_t start, const std::function<Expr(uint32_t, const Type&)>& scalarAt) {
    if (layout.parts.empty()) return scalarAt(start, layout.type);
    const bool isStruct = layout.type.structure != nullptr;
    std::vector<Expr> parts(isStruct ? layout.parts.size() : layout.type.extent());
    for (size_t i = 0; i < parts.size(); ++i) {
        const Layout& part = *layout.parts[isStruct ? i : 0];
        parts[i] = assemble(part, start + (isStruct ? layout.offsets[i] : i * part.size), scalarAt);
    }
    return construct(layout.type, std::move(parts));
}

void appendScalars(const Expr& value, std::vector<Expr>& scalars) {
    if (value->type.isScalar()) return scalars.push_back(value);
    const bool isStruct = value->type.structure != nullptr;
    const auto count = static_cast<int>(isStruct ? value->type.structure->fields.size() : value->type.extent());
    for (int i = 0; i < count; ++i)
        appendScalars(isStruct ? member(value, i) : index(value, integerLiteral(i)), scalars);
}

// Writes the body of a function that loads or stores one type.
class Accessor {
public:
    Accessor(Builder& builder, Variable& memory, const Layout& layout, Expr offset)
        : builder_(builder),
          memory_(use(memory)),
          layout_(layout),
          offset_(std::move(offset)),
          width_(memory.backing.sharedBytes > 0 ? 1 : std::clamp(layout.alignment / wordBytes, 1U, 4U)) {}

    Expr load() {
        return assemble(layout_, 0, [&](uint32_t at, const Type& type) {
            if (!isInWholeWords()) {
                const Expr offset = builder_.fix(bytesOn(offset_, at), "at");
                return narrowFrom(
                    binary(">>", intrinsic("load1", numeric(Element::Uint), {memory_, offset}), shiftInWord(offset)),
                    type);
            }
            const Expr word = loadedWord(at / wordBytes);
            if (bitsOf(type.element) < 32)
                return narrowFrom(binary(">>", word, integerLiteral(at % wordBytes * 8)), type);
            if (bitsOf(type.element) == 32) return fromBits(word, type);
            const Type wide = numeric(Element::Ulong);
            const Expr high = binary("<<", convert(loadedWord(at / wordBytes + 1), wide), integerLiteral(32));
            return fromBits(binary("|", convert(word, wide), high), type);
        });
    }

    void store(const Expr& value) {
        std::vector<Expr> scalars;
        appendScalars(value, scalars);
        std::vector<Expr> words(divideRoundingUp(layout_.size, wordBytes), uintLiteral(0));
        auto scalar = scalars.begin();
        forEachScalar(layout_, 0, [&](uint32_t at, Element element) {
            const Expr bits = toBits(*scalar++);
            const Expr low = convert(bits, numeric(Element::Uint));
            Expr& word = words[at / wordBytes];
            if (!isInWholeWords()) {
                builder_.emit({.value = intrinsic(
                                   "store_bits", Type(),
                                   {memory_, bytesOn(offset_, at), uintLiteral((1 << bitsOf(element)) - 1), low})});
            } else if (bitsOf(element) < 32) {
                word = binary("|", word, binary("<<", low, integerLiteral(at % wordBytes * 8)));
            } else {
                word = low;
                if (bitsOf(element) == 64)
                    words[at / wordBytes + 1] = convert(binary(">>", bits, integerLiteral(32)), low->type);
            }
            return true;
        });
        for (size_t first = 0; isInWholeWords() && first < words.size(); first += width_) {
            const auto run = std::span(words).subspan(first, width_);
            builder_.emit({.value = intrinsic(fmt::format("store{}", width_), Type(),
                                              {memory_, bytesOn(offset_, first * wordBytes),
                                               construct(runType(), {run.begin(), run.end()})})});
        }
    }

private:
    bool isInWholeWords() const { return layout_.alignment >= wordBytes; }
    Type runType() const { return numeric(Element::Uint, static_cast<int>(width_)); }

    static Expr narrowFrom(const Expr& word, const Type& type) {
        return fromBits(convert(word, numeric(unsignedOf(bitsOf(type.element)))), type);
    }

    Expr loadedWord(uint32_t word) {
        Expr& run = runs_[word / width_];
        if (!run) {
            const Expr offset = bytesOn(offset_, word / width_ * width_ * wordBytes);
            run = builder_.fix(intrinsic(fmt::format("load{}", width_), runType(), {memory_, offset}), "words");
        }
        return swizzle(run, {static_cast<int>(word % width_)});
    }

    Builder& builder_;
    Expr memory_;
    const Layout& layout_;
    Expr offset_;
    // In words.
    uint32_t width_;
    std::map<uint32_t, Expr> runs_;
};

class MemoryExpander {
public:
    explicit MemoryExpander(Module& module) : builder_(module) {}

    void expand(Block& block) {
        Block expanded;
        for (Statement& statement : block) {
            for (Block* inner : {&statement.start, &statement.step, &statement.body, &statement.otherwise})
                expand(*inner);
            statement.value = expand(statement.value);
            if (statement.kind == Statement::Kind::Assign) expandTarget(statement);
            expanded.push_back(std::move(statement));
        }
        block = std::move(expanded);
    }

private:
    Expr expand(const Expr& expression) {
        if (!expression || expression->isConstant) return expression;
        std::vector<Expr> operands = expression->operands;
        for (Expr& operand : operands) operand = expand(operand);
        if (isInMemory(expression)) return call(loader(*expression), std::move(operands));
        return operands == expression->operands ? expression : withOperands(expression, std::move(operands));
    }

    // A place in memory is whole, or else several lanes of a vector.
    void expandTarget(Statement& assignment) {
        const Expr target = assignment.target;
        const Expr& place = target->kind == Expression::Kind::Swizzle ? target->operands[0] : target;
        if (!isInMemory(place)) {
            assignment.target = expand(target);
            return;
        }
        assignment.kind = Statement::Kind::Evaluate;
        assignment.target = nullptr;
        assignment.value = call(storer(*place, target->indices), {expand(place->operands[0]), assignment.value});
    }

    Variable& parameter(const char* name, const Type& type) {
        Variable& variable = builder_.newVariable(name, type, Variable::Storage::Parameter);
        variable.isFixed = true;
        return variable;
    }

    const Function& loader(const Expression& place) {
        const Function*& known = loaders_[{place.variable, place.layout.get()}];
        if (known) return *known;
        Variable& offset = parameter("offset", numeric(Element::Int));
        return *(known = &builder_.define({"load_" + place.variable->name, place.type, {&offset}}, [&] {
            const Expr value = Accessor(builder_, *place.variable, *place.layout, use(offset)).load();
            builder_.emit({.kind = Statement::Kind::Return, .value = value});
        }));
    }

    const Function& storer(const Expression& place, const std::vector<int>& lanes) {
        const Function*& known = storers_[{place.variable, place.layout.get(), lanes}];
        if (known) return *known;
        Variable& offset = parameter("offset", numeric(Element::Int));
        Variable& value = parameter(
            "value", lanes.empty() ? place.type : numeric(place.type.element, static_cast<int>(lanes.size())));
        Function signature{"store_" + place.variable->name, Type(), {&offset, &value}};
        signature.storesTo = place.variable;
        return *(known = &builder_.define(std::move(signature), [&] {
            if (lanes.empty()) Accessor(builder_, *place.variable, *place.layout, use(offset)).store(use(value));
            for (int i = 0; i < std::ssize(lanes); ++i) {
                const Layout& lane = *place.layout->parts[0];
                Accessor(builder_, *place.variable, lane, bytesOn(use(offset), lanes[i] * lane.size))
                    .store(swizzle(use(value), {i}));
            }
        }));
    }

    Builder builder_;
    std::map<std::pair<const Variable*, const Layout*>, const Function*> loaders_;
    std::map<std::tuple<const Variable*, const Layout*, std::vector<int>>, const Function*> storers_;
};

}  // namespace

void expandMemoryAccess(Module& module) {
    const auto isMemory = [](const Variable& variable) { return variable.storage == Variable::Storage::Memory; };
    if (std::ranges::none_of(module.variables, isMemory)) return;
    MemoryExpander expander(module);
    // The functions that it makes go before the first that needs them.
    for (const auto& definition : std::exchange(module.definitions, {})) {
        if (Function* const* function = std::get_if<Function*>(&definition)) expander.expand((*function)->body);
        module.definitions.push_back(definition);
    }
}

}  // namespace kiln::metal
