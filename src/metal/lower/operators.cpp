// Operators, with C++'s order of evaluation.
#include <clang/AST/ExprCXX.h>

#include "metal/lower/lowerer.h"

namespace kiln::metal {

using llvm::dyn_cast;

bool isBuiltInOperator(const clang::CXXOperatorCallExpr& node) {
    const clang::FunctionDecl* callee = node.getDirectCallee();
    return callee && (callee->isTrivial() || (isInPrelude(*callee) && !callee->hasBody()));
}

// Knowing that the result is not used saves keeping a copy of it.
void Lowerer::lowerForEffects(const clang::Expr* node) {
    if (const auto* full = dyn_cast<clang::FullExpr>(node)) node = full->getSubExpr();
    node = node->IgnoreParens();
    if (node->containsErrors()) frame().unit->throwHeldBackError();
    const Visit visit(*this, node->getExprLoc());
    if (const auto* unaryNode = dyn_cast<clang::UnaryOperator>(node)) {
        lowerUnary(*unaryNode, false);
    } else if (const auto* binaryNode = dyn_cast<clang::BinaryOperator>(node)) {
        lowerBinary(*binaryNode, false);
    } else if (const auto* callNode = dyn_cast<clang::CXXOperatorCallExpr>(node);
               callNode && isBuiltInOperator(*callNode)) {
        lowerBuiltInOperator(*callNode, false);
    } else {
        lower(node);
    }
}

Value Lowerer::lowerUnary(const clang::UnaryOperator& node, bool isUsed) {
    if (node.isIncrementDecrementOp()) {
        return lowerStep(node.getSubExpr(), node.isIncrementOp() ? 1 : -1, isUsed && node.isPostfix());
    }
    Value operand = lower(node.getSubExpr());
    switch (node.getOpcode()) {
        case clang::UO_Deref: return builder_.dereference(operand);
        case clang::UO_AddrOf: {
            if (operand.kind == Value::Kind::Function) return operand;
            if (!operand.isPlace || operand.kind != Value::Kind::Data)
                return pointerTo(builder_.bind(operand, "object"));
            // The address of an element can move along its array.
            const Expr place = operand.data;
            if (place->kind != Expression::Kind::Index) return pointerTo(operand);
            return builder_.advance(pointerInto(narrowed(operand, place->operands[0])), place->operands[1]);
        }
        case clang::UO_Plus: return operand;
        case clang::UO_Minus:
        case clang::UO_Not:
        case clang::UO_LNot: return dataValue(unary(node.getOpcodeStr(node.getOpcode()).str(), operand.data));
        default: builder_.refuse("Kiln cannot run the operator '{}'", node.getOpcodeStr(node.getOpcode()).str());
    }
}

Value Lowerer::lowerStep(const clang::Expr* operand, int step, bool givesOldValue) {
    const Value object = builder_.keep(lower(operand));
    const Value before = givesOldValue ? builder_.keep(read(object)) : object;
    const Element element = object.data ? object.data->type.element : Element::Int;
    const Value one = dataValue(convert(integerLiteral(1), numeric(element)));
    builder_.assign(object, combine(step > 0 ? "+" : "-", read(object), one));
    return before;
}

Value Lowerer::combine(const std::string& operation, const Value& left, const Value& right) {
    const bool leftPoints = left.kind == Value::Kind::Pointer;
    const bool rightPoints = right.kind == Value::Kind::Pointer;
    if (left.kind == Value::Kind::Data && right.kind == Value::Kind::Data) {
        return dataValue(binary(operation, left.data, right.data));
    }
    if (leftPoints != rightPoints) {
        const Expr count = (leftPoints ? right : left).data;
        return builder_.advance(leftPoints ? left : right,
                                operation == "-" ? unary("-", convert(count, numeric(Element::Int))) : count);
    }
    if (!leftPoints || !agree(left, right)) {
        builder_.refuse("Kiln cannot resolve a comparison of pointers into different objects");
    }
    const auto offset = [](const Value& pointer) { return pointer.data ? pointer.data : integerLiteral(0); };
    const Expr result = binary(operation, offset(left), offset(right));
    const LayoutPointer pointee = operation == "-" ? pointeeInMemory(left) : nullptr;
    return dataValue(pointee ? binary("/", result, integerLiteral(pointee->size)) : result);
}

// `operation` is empty for a plain assignment. The right side comes first, as in C++17.
Value Lowerer::lowerAssignment(const clang::Expr* left, const clang::Expr* right, const std::string& operation,
                               const std::optional<Type>& workingType, bool isUsed) {
    Value value = read(lower(right));
    Value object;
    Block effects = builder_.capture([&] {
        object = lower(left);
        if (isUsed || !object.isPlace) object = builder_.bind(object, "object");
    });
    if (!effects.empty()) value = builder_.keep(value);
    builder_.append(std::move(effects));

    if (workingType) {
        const bool shifts = operation == "<<" || operation == ">>";
        const Expr operand = shifts ? value.data : convert(value.data, *workingType);
        value = dataValue(convert(binary(operation, convert(object.data, *workingType), operand), object.data->type));
    } else if (!operation.empty()) {
        value = combine(operation, read(object), value);
    }
    if (object.data && value.data && object.data->type != value.data->type) {
        builder_.refuse("a '{}' cannot be assigned to a '{}'", nameOf(value.data->type), nameOf(object.data->type));
    }
    builder_.assign(object, value);
    return object;
}

Value Lowerer::lowerBinary(const clang::BinaryOperator& node, bool isUsed) {
    std::string operation = node.getOpcodeStr().str();
    if (node.isLogicalOp()) return lowerLogical(node);
    if (node.isCommaOp()) {
        lowerForEffects(node.getLHS());
        if (isUsed) return lower(node.getRHS());
        lowerForEffects(node.getRHS());
        return {};
    }
    if (node.isAssignmentOp()) {
        operation.pop_back();
        const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&node);
        const auto workingType = compound ? dataType(compound->getComputationResultType()) : std::nullopt;
        return lowerAssignment(node.getLHS(), node.getRHS(), operation, workingType, isUsed);
    }
    const std::vector<Value> operands = lowerInOrder({node.getLHS(), node.getRHS()});
    Value result = combine(operation, operands[0], operands[1]);
    // The difference of two pointers is a long.
    if (result.kind == Value::Kind::Data) result.data = convert(result.data, *dataType(node.getType()));
    return result;
}

Value Lowerer::lowerLogical(const clang::BinaryOperator& node) {
    const Expr left = lowerData(node.getLHS());
    Expr right;
    Block effects = builder_.capture([&] { right = lowerData(node.getRHS()); });
    if (effects.empty()) return dataValue(binary(node.getOpcodeStr().str(), left, right));

    const Expr result = builder_.declare("holds", left->type, left);
    builder_.emit({.kind = Statement::Kind::If,
                   .value = node.getOpcode() == clang::BO_LAnd ? result : unary("!", result),
                   .body = builder_.capture([&] {
                       builder_.append(std::move(effects));
                       builder_.assign(result, right);
                   })});
    return dataValue(result);
}

Value Lowerer::lowerConditional(const clang::ConditionalOperator& node) {
    const Expr condition = lowerData(node.getCond());
    Value whenTrue;
    Value whenFalse;
    Statement branch{.kind = Statement::Kind::If, .value = condition};
    branch.body = builder_.capture([&] { whenTrue = lower(node.getTrueExpr()); });
    branch.otherwise = builder_.capture([&] { whenFalse = lower(node.getFalseExpr()); });
    if (node.getType()->isVoidType()) {
        builder_.emit(std::move(branch));
        return {};
    }
    if (branch.body.empty() && branch.otherwise.empty()) return builder_.choose(condition, whenTrue, whenFalse);
    if (whenTrue.kind != Value::Kind::Data) {
        builder_.refuse("Kiln cannot resolve a choice of pointers or textures that has side effects");
    }

    const Expr chosen = builder_.declare("chosen", whenTrue.data->type);
    for (const auto& [block, value] : {std::pair(&branch.body, whenTrue.data), {&branch.otherwise, whenFalse.data}}) {
        block->push_back(builder_.capture([&] { builder_.assign(chosen, value); }).front());
    }
    builder_.emit(std::move(branch));
    // This is a copy, so a write that was meant for the chosen object must not land here.
    return {.kind = Value::Kind::Data, .data = chosen, .isReadOnly = node.isLValue()};
}

Value Lowerer::lowerBuiltInOperator(const clang::CXXOperatorCallExpr& node, bool isUsed) {
    std::string operation = clang::getOperatorSpelling(node.getOperator());
    if (operation == "++" || operation == "--") {
        return lowerStep(node.getArg(0), operation == "++" ? 1 : -1, isUsed && node.getNumArgs() == 2);
    }
    if (node.isAssignmentOp()) {
        operation.pop_back();
        return lowerAssignment(node.getArg(0), node.getArg(1), operation, std::nullopt, isUsed);
    }
    const std::vector<Value> operands = lowerInOrder({node.getArgs(), node.getNumArgs()});
    if (operation == "[]") return builder_.elementOf(operands[0], operands[1].data);

    std::vector<Expr> data;
    const bool isLogical = operation == "!" || operation == "&&" || operation == "||";
    data.reserve(operands.size());
    for (const Value& operand : operands) {
        data.push_back(isLogical ? convert(operand.data, operand.data->type.with(Element::Bool)) : operand.data);
    }
    return dataValue(data.size() == 1 ? unary(operation, data[0]) : binary(operation, data[0], data[1]));
}

}  // namespace kiln::metal
