// Declarations and control flow.
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <algorithm>

#include "metal/lower/lowerer.h"
#include "metal/lower/written_names.h"

namespace kiln::metal {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using Node = clang::Stmt;
using Kind = Statement::Kind;

bool leavesUninitialised(const clang::Expr* initialiser) {
    const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(initialiser);
    return !initialiser || (construction && construction->getNumArgs() == 0 &&
                            construction->getConstructor()->isTrivial() && !construction->requiresZeroInitialization());
}

bool fitsInLoopHeader(const Statement& statement) {
    return statement.kind == Kind::Assign || statement.kind == Kind::Evaluate;
}

Expr truth(bool value) {
    return integerLiteral(value ? 1 : 0, Element::Bool);
}

}  // namespace

Block Lowerer::lowerBlock(const clang::Stmt* node) {
    return builder_.capture([&] { lowerStatement(node); });
}

void Lowerer::lowerStatement(const clang::Stmt* node) {
    if (!node) return;
    if (const auto* expression = dyn_cast<clang::Expr>(node)) return lowerForEffects(expression);
    const Visit visit(*this, node->getBeginLoc());
    switch (node->getStmtClass()) {
        case Node::NullStmtClass:
        case Node::CompoundStmtClass:
        case Node::AttributedStmtClass:
            // Printers keep names apart, so a block needs no scope of its own.
            for (const clang::Stmt* child : node->children()) lowerStatement(child);
            return;
        case Node::DeclStmtClass:
            for (const clang::Decl* declaration : cast<clang::DeclStmt>(node)->decls()) {
                if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) lowerVariable(*variable);
            }
            return;
        case Node::IfStmtClass: return lowerIf(*cast<clang::IfStmt>(node));
        case Node::SwitchStmtClass: return lowerSwitch(*cast<clang::SwitchStmt>(node));
        case Node::DoStmtClass: return lowerDoWhile(*cast<clang::DoStmt>(node));
        case Node::WhileStmtClass: {
            const auto* loop = cast<clang::WhileStmt>(node);
            return lowerLoop({{}, loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr, {loop->getBody()}});
        }
        case Node::ForStmtClass: {
            const auto* loop = cast<clang::ForStmt>(node);
            return lowerLoop({{loop->getInit()},
                              loop->getConditionVariableDeclStmt(),
                              loop->getCond(),
                              loop->getInc(),
                              {loop->getBody()}});
        }
        case Node::CXXForRangeStmtClass: {
            const auto* loop = cast<clang::CXXForRangeStmt>(node);
            return lowerLoop({{loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()},
                              nullptr,
                              loop->getCond(),
                              loop->getInc(),
                              {loop->getLoopVarStmt(), loop->getBody()}});
        }
        case Node::BreakStmtClass: return builder_.emit({.kind = Kind::Break});
        case Node::ContinueStmtClass: return builder_.emit({.kind = Kind::Continue});
        case Node::ReturnStmtClass: return lowerReturn(cast<clang::ReturnStmt>(node)->getRetValue());
        case Node::CaseStmtClass:
        case Node::DefaultStmtClass: builder_.refuse("Kiln cannot run a case label inside a block of its switch");
        case Node::GotoStmtClass:
        case Node::LabelStmtClass: builder_.refuse("Metal has no goto");
        default: builder_.refuse("Kiln cannot run this kind of statement ({})", node->getStmtClassName());
    }
}

void Lowerer::lowerVariable(const clang::VarDecl& variable) {
    const Visit visit(*this, variable.getLocation());
    const std::string name = variable.getNameAsString();
    const clang::QualType declared = variable.getType();
    if (variable.isInvalidDecl()) frame().unit->throwHeldBackError();
    if (variable.isStaticLocal() && !declared.isConstant(variable.getASTContext())) {
        builder_.refuse("Metal has no static variables, unless they are constant");
    }
    const std::optional<Type> type = dataType(declared);
    Value object;
    const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(variable.getInit());
    // The word may also stand in a cast, in an initialiser, which threadgroup memory never has.
    const bool hasValue = variable.hasInit() && (!construction || construction->getNumArgs() > 0);
    if (type && !hasValue && frame().unit->attributesOf(variable).contains("threadgroup")) {
        object = threadgroupVariable(variable);
    } else if (type) {
        const Expr value = leavesUninitialised(variable.getInit()) ? nullptr : lowerData(variable.getInit());
        object = placeValue(builder_.declare(name, *type, value));
    } else if (declared->isReferenceType()) {
        object = builder_.bind(lower(variable.getInit()), name);
    } else {
        object = builder_.store(variable.hasInit() ? lower(variable.getInit()) : blank(declared), name);
    }
    if (!variable.isImplicit() && frame().unit->positionOf(variable.getLocation()).file)
        giveWrittenName(object, name, declared);
    frame().variables[&variable] = std::move(object);
}

Value Lowerer::threadgroupVariable(const clang::VarDecl& variable) {
    std::optional<Value>& known = globals_[&variable];
    if (known) return *known;
    const LayoutPointer layout = types_.layoutOf(variable.getType(), frame().unit->context(), builder_.position);
    Variable& memory = builder_.defineThreadgroupMemory(variable.getNameAsString(), layout->size);
    return *(known = placeValue(inMemory(memory, layout, integerLiteral(0))));
}

void Lowerer::lowerReturn(const clang::Expr* value) {
    Expr result = value ? lowerData(value) : nullptr;
    if (llvm::isa<clang::CXXConstructorDecl>(frame().function)) result = frame().self.data;
    builder_.emit({.kind = Kind::Return, .value = std::move(result)});
}

void Lowerer::lowerIf(const clang::IfStmt& node) {
    lowerStatement(node.getInit());
    lowerStatement(node.getConditionVariableDeclStmt());
    if (const auto taken = node.getNondiscardedCase(frame().unit->context())) return lowerStatement(*taken);
    builder_.emit({.kind = Kind::If,
                   .value = lowerData(node.getCond()),
                   .body = lowerBlock(node.getThen()),
                   .otherwise = lowerBlock(node.getElse())});
}

void Lowerer::lowerSwitch(const clang::SwitchStmt& node) {
    lowerStatement(node.getInit());
    lowerStatement(node.getConditionVariableDeclStmt());
    const Expr selector = lowerData(node.getCond());
    if (bitsOf(selector->type.element) == 64) builder_.refuse("Kiln cannot run a switch on a 64-bit integer");
    std::vector<const clang::Stmt*> children = {node.getBody()};
    if (const auto* block = dyn_cast<clang::CompoundStmt>(node.getBody())) {
        children.assign(block->body_begin(), block->body_end());
    }

    const Type labelType = numeric(Element::Int);
    Block body = builder_.capture([&] {
        for (const clang::Stmt* child : children) {
            while (const auto* label = dyn_cast<clang::SwitchCase>(child)) {
                const auto* valued = dyn_cast<clang::CaseStmt>(label);
                if (valued && valued->getRHS()) builder_.refuse("Kiln cannot run a range of cases");
                builder_.emit({.kind = Kind::Case,
                               .value = valued ? convert(evaluateInteger(*valued->getLHS()), labelType) : nullptr});
                child = label->getSubStmt();
            }
            lowerStatement(child);
        }
    });
    // Nothing before the first label runs, and what one case declares the next may use.
    const auto firstLabel = std::ranges::find(body, Kind::Case, &Statement::kind);
    for (const Statement& statement : std::ranges::subrange(body.begin(), firstLabel)) {
        if (statement.kind == Kind::Declare) builder_.emit({.kind = Kind::Declare, .target = statement.target});
    }
    body.erase(body.begin(), firstLabel);
    if (body.empty()) return;
    if (body.back().kind == Kind::Case) body.push_back({.kind = Kind::Break});
    builder_.emit({.kind = Kind::Switch, .value = convert(selector, labelType), .body = std::move(body)});
}

void Lowerer::breakUnless(const Expr& condition) {
    builder_.emit({.kind = Kind::If, .value = unary("!", condition), .body = {{.kind = Kind::Break}}});
}

// A condition or a step that needs statements of its own moves to the top of the body, where `continue` reaches it.
void Lowerer::lowerLoop(const LoopParts& parts) {
    Statement loop{.kind = Kind::Loop};
    loop.start = builder_.capture([&] {
        for (const clang::Stmt* statement : parts.start) lowerStatement(statement);
    });
    Block test = builder_.capture([&] {
        lowerStatement(parts.conditionVariable);
        if (parts.condition) loop.value = lowerData(parts.condition);
    });
    loop.step = lowerBlock(parts.step);

    Block lateStep;
    Expr hasLooped;
    if (!std::ranges::all_of(loop.step, fitsInLoopHeader)) {
        if (parts.conditionVariable) builder_.refuse("Kiln cannot run this step in a loop that declares its condition");
        hasLooped = builder_.declare("has_looped", numeric(Element::Bool), truth(false));
        lateStep = std::exchange(loop.step, builder_.capture([&] { builder_.assign(hasLooped, truth(true)); }));
    }
    loop.body = builder_.capture([&] {
        if (hasLooped) builder_.emit({.kind = Kind::If, .value = hasLooped, .body = std::move(lateStep)});
        if (loop.value && (hasLooped || !test.empty())) {
            builder_.append(std::move(test));
            breakUnless(std::exchange(loop.value, nullptr));
        }
        for (const clang::Stmt* statement : parts.body) lowerStatement(statement);
    });
    builder_.emit(std::move(loop));
}

void Lowerer::lowerDoWhile(const clang::DoStmt& node) {
    Block body = lowerBlock(node.getBody());
    Expr condition;
    Block test = builder_.capture([&] { condition = lowerData(node.getCond()); });
    if (test.empty()) return builder_.emit({.kind = Kind::DoWhile, .value = condition, .body = std::move(body)});

    const Expr hasLooped = builder_.declare("has_looped", numeric(Element::Bool), truth(false));
    Block lateTest = builder_.capture([&] {
        builder_.append(std::move(test));
        breakUnless(condition);
    });
    body.insert(body.begin(), {.kind = Kind::If, .value = hasLooped, .body = std::move(lateTest)});
    builder_.emit({.kind = Kind::Loop, .body = std::move(body), .step = builder_.capture([&] {
                       builder_.assign(hasLooped, truth(true));
                   })});
}

}  // namespace kiln::metal
