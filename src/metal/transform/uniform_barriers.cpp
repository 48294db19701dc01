// A GPU may hang at a barrier that only some threads of a workgroup reach. So wherever a branch, a loop or a function
// holds a barrier, all threads go through it together. One that would have gone elsewhere is parked: it holds the code
// of the place where it is to rejoin, and until then skips everything but barriers. A loop goes on while a vote finds
// any thread that is not parked.

#include <algorithm>
#include <utility>

#include "metal/builder.h"
#include "metal/transform/transforms.h"

namespace kiln::metal {
namespace {

using StatementKind = Statement::Kind;

bool synchronizes(const Block& block);

bool synchronizes(const Statement& statement) {
    const Expr& value = statement.value;
    if (value && (value->function ? value->function->synchronizes : value->name == "barrier")) return true;
    return synchronizes(statement.start) || synchronizes(statement.step) || synchronizes(statement.body) ||
           synchronizes(statement.otherwise);
}

bool synchronizes(const Block& block) {
    return std::ranges::any_of(block, [](const Statement& statement) { return synchronizes(statement); });
}

class Parker {
public:
    Parker(Module& module, Variable& parked) : builder_(module), parked_(use(parked)) {}

    void rewrite(Function& function) {
        Block body = std::move(function.body);
        function.body = builder_.capture([&] {
            exits_ = {.onReturn = newCode()};
            result_ =
                function.result.isVoid() ? nullptr : builder_.declare("result", function.result, zero(function.result));
            emitTogether(std::move(body));
            rejoin(exits_.onReturn);
            if (result_) builder_.emit({.kind = StatementKind::Return, .value = result_});
        });
    }

private:
    // The codes with which threads leave the constructs that they go through together.
    struct Exits {
        Expr onBreak;
        Expr onContinue;
        Expr onReturn;
    };

    // What a plain `break` or `continue` would leave, of the constructs that threads go through on their own.
    struct Nesting {
        bool isInLoop = false;
        bool isInBreakable = false;
    };

    Expr newCode() { return integerLiteral(++lastCode_, Element::Uint); }
    Expr isActive() const { return binary("==", parked_, activeCode_); }
    Statement parking(const Expr& code) const {
        return {.kind = StatementKind::Assign, .value = code, .target = parked_};
    }

    void parkIf(const Expr& condition, const Expr& code) {
        builder_.emit({.kind = StatementKind::If, .value = condition, .body = {parking(code)}});
    }
    void parkUnless(const Expr& condition, const Expr& code) {
        parkIf(binary("&&", isActive(), unary("!", condition)), code);
    }
    void rejoin(const Expr& code) { parkIf(binary("==", parked_, code), activeCode_); }

    void emitTogether(Block block) {
        Block apart;
        for (Statement& statement : block) {
            if (!synchronizes(statement)) {
                apart.push_back(std::move(statement));
                continue;
            }
            emitApart(std::exchange(apart, {}));
            builder_.position = statement.position;
            switch (statement.kind) {
                case StatementKind::If: emitBranch(statement); break;
                case StatementKind::Loop:
                case StatementKind::DoWhile: emitLoop(statement); break;
                case StatementKind::Switch: emitSwitch(statement); break;
                default: emitCall(std::move(statement));
            }
        }
        emitApart(std::move(apart));
    }

    // Statements with no barrier, for active threads only. What they declare must outlive them.
    void emitApart(Block block) {
        for (Statement& statement : block) {
            if (statement.kind != StatementKind::Declare) continue;
            builder_.emit({.kind = StatementKind::Declare, .target = statement.target});
            statement.kind = StatementKind::Assign;
        }
        std::erase_if(block, [](const Statement& each) { return each.kind == StatementKind::Assign && !each.value; });
        if (block.empty()) return;
        if (!replaceExits(block, {}))
            return builder_.emit({.kind = StatementKind::If, .value = isActive(), .body = std::move(block)});
        // A switch is a branch that `break` can leave.
        block.insert(block.begin(), {.kind = StatementKind::Case, .value = activeCode_});
        builder_.emit({.kind = StatementKind::Switch, .value = parked_, .body = std::move(block)});
    }

    // Returns whether any statement leaves the block. Each that does now parks the thread, and breaks.
    bool replaceExits(Block& block, Nesting nesting) {
        bool leaves = false;
        for (Statement& statement : std::exchange(block, {})) {
            const StatementKind kind = statement.kind;
            const Expr code = kind == StatementKind::Return                            ? exits_.onReturn
                              : kind == StatementKind::Break && !nesting.isInBreakable ? exits_.onBreak
                              : kind == StatementKind::Continue && !nesting.isInLoop   ? exits_.onContinue
                                                                                       : nullptr;
            if (code) {
                if (statement.value)
                    block.push_back({.kind = StatementKind::Assign, .value = statement.value, .target = result_});
                block.insert(block.end(), {parking(code), {.kind = StatementKind::Break}});
                leaves = true;
                continue;
            }
            const bool isLoop = kind == StatementKind::Loop || kind == StatementKind::DoWhile;
            const bool isBreakable = isLoop || kind == StatementKind::Switch;
            const Nesting inner = {nesting.isInLoop || isLoop, nesting.isInBreakable || isBreakable};
            const bool bodyLeaves = replaceExits(statement.body, inner);
            leaves = replaceExits(statement.otherwise, inner) || bodyLeaves || leaves;
            block.push_back(std::move(statement));
            if (!isBreakable || !bodyLeaves) continue;
            block.push_back(
                {.kind = StatementKind::If, .value = unary("!", isActive()), .body = {{.kind = StatementKind::Break}}});
        }
        return leaves;
    }

    // A parked thread has no values of its own, and a loop in an argument might not end on what it has.
    void emitCall(Statement statement) {
        if (const Function* callee = statement.value->function) {
            std::vector<Expr> arguments = statement.value->operands;
            for (size_t i = 0; i < arguments.size(); ++i) {
                const bool isPlace = callee->parameters[i]->storage == Variable::Storage::Reference;
                if (isPlace || arguments[i]->operands.empty() || arguments[i]->isConstant) continue;
                arguments[i] = choice(isActive(), arguments[i], zero(arguments[i]->type));
            }
            statement.value = withOperands(statement.value, std::move(arguments));
        }
        builder_.emit(std::move(statement));
    }

    void emitBranch(Statement& branch) {
        const Expr untaken = newCode();
        const Expr taken = newCode();
        parkUnless(branch.value, untaken);
        emitTogether(std::move(branch.body));
        parkIf(isActive(), taken);
        rejoin(untaken);
        emitTogether(std::move(branch.otherwise));
        rejoin(taken);
    }

    void emitLoop(Statement& loop) {
        emitTogether(std::move(loop.start));
        const Exits outer = std::exchange(exits_, {newCode(), newCode(), exits_.onReturn});
        Block body = builder_.capture([&] {
            if (loop.value && loop.kind == StatementKind::Loop) parkUnless(loop.value, exits_.onBreak);
            const Expr goesOn =
                builder_.declare("goes_on", numeric(Element::Bool),
                                 intrinsic("vote", numeric(Element::Bool), {use(ballotBox()), isActive()}));
            builder_.emit(
                {.kind = StatementKind::If, .value = unary("!", goesOn), .body = {{.kind = StatementKind::Break}}});
            emitTogether(std::move(loop.body));
            rejoin(exits_.onContinue);
            emitTogether(std::move(loop.step));
            if (loop.kind == StatementKind::DoWhile) parkUnless(loop.value, exits_.onBreak);
        });
        builder_.position = loop.position;
        builder_.emit({.kind = StatementKind::Loop, .body = std::move(body)});
        rejoin(std::exchange(exits_, outer).onBreak);
    }

    void emitSwitch(Statement& choosing) {
        const Expr selector = builder_.declare("selector", choosing.value->type,
                                               choice(isActive(), choosing.value, zero(choosing.value->type)));
        Expr hasNoCase = integerLiteral(1, Element::Bool);
        for (const Statement& label : choosing.body) {
            if (label.kind == StatementKind::Case && label.value)
                hasNoCase = binary("&&", hasNoCase, binary("!=", selector, label.value));
        }
        const Expr waiting = newCode();
        const Expr outerBreak = std::exchange(exits_.onBreak, newCode());
        parkIf(isActive(), waiting);
        Block section;
        for (Statement& statement : choosing.body) {
            if (statement.kind != StatementKind::Case) {
                section.push_back(std::move(statement));
                continue;
            }
            emitTogether(std::exchange(section, {}));
            const Expr isChosen = statement.value ? binary("==", selector, statement.value) : hasNoCase;
            parkIf(binary("&&", binary("==", parked_, waiting), isChosen), activeCode_);
        }
        emitTogether(std::move(section));
        rejoin(waiting);
        rejoin(std::exchange(exits_.onBreak, outerBreak));
    }

    Variable& ballotBox() {
        if (!ballotBox_) ballotBox_ = &builder_.defineMemory("votes", {.sharedBytes = 8});
        return *ballotBox_;
    }

    Builder builder_;
    Expr parked_;
    Expr activeCode_ = integerLiteral(0, Element::Uint);
    // The host parks with 1.
    int64_t lastCode_ = 1;
    Exits exits_;
    Expr result_;
    Variable* ballotBox_ = nullptr;
};

}  // namespace

void makeBarriersUniform(Module& module, Variable& parked) {
    Parker parker(module, parked);
    for (Function& function : module.functions) {
        if (function.synchronizes) parker.rewrite(function);
    }
}

}  // namespace kiln::metal
