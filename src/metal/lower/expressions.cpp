// Literals, names, members and casts, and the way in for every other expression.
#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "metal/lower/describe.h"
#include "metal/lower/lowerer.h"

namespace kiln::metal {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using Node = clang::Stmt;

// Of statements, expressions and calls together. This bounds the stack here, in printers and in glslang.
constexpr int maxNesting = 1200;

// The expression that a node merely wraps.
const clang::Expr* unwrapped(const clang::Expr& node) {
    switch (node.getStmtClass()) {
        case Node::ParenExprClass: return cast<clang::ParenExpr>(node).getSubExpr();
        case Node::ConstantExprClass:
        case Node::ExprWithCleanupsClass: return cast<clang::FullExpr>(node).getSubExpr();
        case Node::MaterializeTemporaryExprClass: return cast<clang::MaterializeTemporaryExpr>(node).getSubExpr();
        case Node::CXXBindTemporaryExprClass: return cast<clang::CXXBindTemporaryExpr>(node).getSubExpr();
        case Node::CXXDefaultArgExprClass: return cast<clang::CXXDefaultArgExpr>(node).getExpr();
        case Node::CXXDefaultInitExprClass: return cast<clang::CXXDefaultInitExpr>(node).getExpr();
        case Node::CompoundLiteralExprClass: return cast<clang::CompoundLiteralExpr>(node).getInitializer();
        case Node::SubstNonTypeTemplateParmExprClass:
            return cast<clang::SubstNonTypeTemplateParmExpr>(node).getReplacement();
        default: return nullptr;
    }
}

std::vector<int> lanesNamed(std::string_view spelling) {
    std::vector<int> lanes;
    for (const char letter : spelling) lanes.push_back(static_cast<int>(std::string_view("xyzwrgba").find(letter) % 4));
    return lanes;
}

}  // namespace

Lowerer::Visit::Visit(Lowerer& lowerer, clang::SourceLocation location)
    : lowerer_(lowerer), outer_(lowerer.builder_.position) {
    if (Position here = lowerer.frame().unit->positionOf(location); here.file)
        lowerer.builder_.position = std::move(here);
    if (++lowerer.depth_ > maxNesting) {
        lowerer.builder_.refuse("expressions, statements and calls nest deeper than the limit of {}", maxNesting);
    }
}

Lowerer::Visit::~Visit() {
    lowerer_.builder_.position = std::move(outer_);
    --lowerer_.depth_;
}

Value Lowerer::lower(const clang::Expr* node) {
    while (const clang::Expr* inner = unwrapped(*node)) node = inner;
    if (node->containsErrors()) frame().unit->throwHeldBackError();
    const Visit visit(*this, node->getExprLoc());
    builder_.countExpressions(1);
    return lowerNode(*node);
}

Expr Lowerer::lowerData(const clang::Expr* node) {
    return lower(node).data;
}

// What an earlier operand gave is kept aside if a later one has side effects.
std::vector<Value> Lowerer::lowerInOrder(llvm::ArrayRef<const clang::Expr*> nodes) {
    std::vector<Value> values;
    size_t kept = 0;
    for (const clang::Expr* node : nodes) {
        Value value;
        Block effects = builder_.capture([&] { value = lower(node); });
        for (; !effects.empty() && kept < values.size(); ++kept) values[kept] = builder_.keep(values[kept]);
        builder_.append(std::move(effects));
        values.push_back(std::move(value));
    }
    return values;
}

Value Lowerer::lowerNode(const clang::Expr& node) {
    if (const auto* conversion = dyn_cast<clang::CastExpr>(&node)) return lowerCast(*conversion);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&node)) return lowerBinary(*operation, true);
    if (const auto* invocation = dyn_cast<clang::CallExpr>(&node)) return lowerCall(*invocation);
    if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&node)) return lowerConstruction(*construction);
    switch (node.getStmtClass()) {
        case Node::FloatingLiteralClass: return dataValue(lowerLiteral(cast<clang::FloatingLiteral>(node)));
        case Node::DeclRefExprClass: return lowerName(node, *cast<clang::DeclRefExpr>(node).getDecl());
        case Node::MemberExprClass: return lowerMember(cast<clang::MemberExpr>(node));
        case Node::CXXThisExprClass: return pointerTo(frame().self);
        case Node::UnaryOperatorClass: return lowerUnary(cast<clang::UnaryOperator>(node), true);
        case Node::ConditionalOperatorClass: return lowerConditional(cast<clang::ConditionalOperator>(node));
        case Node::InitListExprClass: return lowerInitialiserList(cast<clang::InitListExpr>(node));
        case Node::LambdaExprClass: return lowerClosure(cast<clang::LambdaExpr>(node));
        case Node::ImplicitValueInitExprClass:
        case Node::CXXScalarValueInitExprClass: return blank(node.getType());
        case Node::ArrayInitLoopExprClass:
            return read(lower(cast<clang::ArrayInitLoopExpr>(node).getCommonExpr()->getSourceExpr()));
        case Node::ArraySubscriptExprClass: {
            const auto& subscript = cast<clang::ArraySubscriptExpr>(node);
            const std::vector<Value> operands = lowerInOrder({subscript.getBase(), subscript.getIdx()});
            return builder_.dereference(builder_.advance(operands[0], operands[1].data));
        }
        case Node::StringLiteralClass: builder_.refuse("Kiln cannot run a string");
        case Node::CXXNewExprClass:
        case Node::CXXDeleteExprClass: builder_.refuse("Metal has no new or delete");
        default: break;
    }
    if (Expr value = evaluateInteger(node)) return dataValue(std::move(value));
    builder_.refuse("Kiln cannot run this kind of expression ({})", node.getStmtClassName());
}

Expr Lowerer::evaluateInteger(const clang::Expr& node) {
    clang::Expr::EvalResult result;
    if (!node.getType()->isIntegralOrEnumerationType() || !node.EvaluateAsInt(result, frame().unit->context())) {
        return nullptr;
    }
    const auto bits = static_cast<int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
    return integerLiteral(bits, dataType(node.getType())->element);
}

// Clang has rounded it to a float, but sound needs all the digits that were written.
Expr Lowerer::lowerLiteral(const clang::FloatingLiteral& node) {
    const clang::ASTContext& context = frame().unit->context();
    const clang::SourceManager& sources = context.getSourceManager();
    llvm::SmallString<32> buffer;
    std::string digits =
        clang::Lexer::getSpelling(sources.getSpellingLoc(node.getLocation()), buffer, sources, context.getLangOpts())
            .rtrim("fFlLh")
            .str();
    std::erase(digits, '\'');
    double value = 0;
    if (llvm::StringRef(digits).getAsDouble(value)) value = node.getValueAsApproximateDouble();
    return realLiteral(value);
}

Value Lowerer::lowerName(const clang::Expr& node, const clang::ValueDecl& declaration) {
    if (declaration.isInvalidDecl()) frame().unit->throwHeldBackError();
    if (const auto local = frame().variables.find(&declaration); local != frame().variables.end()) return local->second;
    if (const auto* binding = dyn_cast<clang::BindingDecl>(&declaration)) return lower(binding->getBinding());
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
        return {.kind = Value::Kind::Function, .function = function};
    }
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    if (!variable || !variable->isFileVarDecl() || variable->getTemplateInstantiationPattern() ||
        variable->isConstexpr()) {
        if (Expr value = evaluateInteger(node)) return dataValue(std::move(value));
    }
    if (!variable) builder_.refuse("Kiln cannot run this use of '{}'", declaration.getNameAsString());
    // Also a constant that a lambda uses without capturing it.
    return lowerGlobal(*variable);
}

Value Lowerer::lowerGlobal(const clang::VarDecl& variable) {
    const std::string name = variable.getNameAsString();
    const auto [known, isNew] = globals_.try_emplace(variable.getCanonicalDecl());
    if (known->second) return *known->second;
    if (!isNew) builder_.refuse("'{}' is defined in terms of itself", name);
    Unit& unit = *frame().unit;
    if (auto errors = unit.errorsAround(variable.getLocation()); !errors.empty()) throw Error(std::move(errors));

    const std::optional<Type> type = dataType(variable.getType().getNonReferenceType());
    const clang::Expr* initialiser = variable.getAnyInitializer();
    Value value;
    if (unit.attributesOf(variable).contains("function_constant")) {
        value = constants_(describe(variable, project_, types_));
    } else if (!initialiser) {
        builder_.refuse("'{}' is declared without a value", name);
    } else {
        frames_.push_back({.unit = &unit});
        Function& maker =
            builder_.draft({name + "_value", type.value_or(Type())}, [&] { value = read(lower(initialiser)); });
        frames_.pop_back();
        if (!maker.body.empty()) {
            if (!type) builder_.refuse("Kiln cannot resolve the initial value of '{}'", name);
            maker.body.push_back({.kind = Statement::Kind::Return, .value = value.data});
            builder_.publish(maker);
            value.data = metal::call(maker, {});
        }
    }
    if (type) value = placeValue(use(builder_.define(name, *type, Variable::Storage::Global, value.data)));
    return *(known->second = value);
}

Value Lowerer::lowerMember(const clang::MemberExpr& node) {
    const clang::ValueDecl& declaration = *node.getMemberDecl();
    Value object = builder_.dereference(lower(node.getBase()));
    if (const auto* field = dyn_cast<clang::FieldDecl>(&declaration)) {
        // The one field of an array, a matrix or a layer is the thing itself.
        const std::string owner = preludeName(clang::QualType(field->getParent()->getTypeForDecl(), 0));
        const bool isWhole = owner == "array" || owner == "Layer" || (object.data && object.data->type.isNumeric());
        return isWhole ? object : fieldOf(object, static_cast<int>(field->getFieldIndex()));
    }
    if (!isInPrelude(declaration) || !object.data || !object.data->type.isVector()) return lowerName(node, declaration);

    // Clang sees a static member, and so misses that a swizzle of a constant is constant.
    const clang::QualType base = node.getBase()->IgnoreImpCasts()->getType();
    object.isReadOnly |= (base->isPointerType() ? base->getPointeeType() : base).isConstQualified();
    return narrowed(object, swizzle(object.data, lanesNamed(declaration.getName())));
}

Value Lowerer::reinterpreted(const Value& pointer, clang::QualType pointee) {
    const Expr& view = pointer.parts[0].data;
    const LayoutPointer layout = types_.layoutOf(pointee, frame().unit->context(), builder_.position);
    if (!isInMemory(view) || !layout) builder_.refuse("Kiln cannot resolve a pointer that is cast to another type");
    return pointerIntoMemory(*view->variable, layout, pointer.data);
}

Value Lowerer::lowerCast(const clang::CastExpr& node) {
    switch (node.getCastKind()) {
        case clang::CK_LValueToRValue: return read(lower(node.getSubExpr()));
        case clang::CK_NoOp:
        case clang::CK_DerivedToBase:
        case clang::CK_UncheckedDerivedToBase:
        case clang::CK_ConstructorConversion:
        case clang::CK_UserDefinedConversion:
        case clang::CK_AddressSpaceConversion:
        case clang::CK_FunctionToPointerDecay: return lower(node.getSubExpr());
        case clang::CK_IntegralCast:
        case clang::CK_IntegralToBoolean:
        case clang::CK_IntegralToFloating:
        case clang::CK_FloatingToIntegral:
        case clang::CK_FloatingToBoolean:
        case clang::CK_FloatingCast: return dataValue(convert(lowerData(node.getSubExpr()), *dataType(node.getType())));
        case clang::CK_ToVoid: lowerForEffects(node.getSubExpr()); return {};
        case clang::CK_PointerToBoolean:
            lowerForEffects(node.getSubExpr());
            return dataValue(integerLiteral(1, Element::Bool));
        case clang::CK_ArrayToPointerDecay: {
            Value array = lower(node.getSubExpr());
            return pointerInto(array.isPlace ? array : builder_.bind(array, "elements"));
        }
        case clang::CK_BitCast: {
            Value pointer = lower(node.getSubExpr());
            const clang::QualType wanted = node.getType()->getPointeeType();
            if (wanted->isVoidType()) return pointer;
            if (pointeeInMemory(pointer)) return reinterpreted(pointer, wanted);
            if (const Expr object = pointer.parts.empty() ? nullptr : pointer.parts[0].data) {
                if ((pointer.data ? object->type.indexed() : object->type) == dataType(wanted)) return pointer;
            }
            builder_.refuse("Kiln cannot resolve a pointer that is cast to another type");
        }
        case clang::CK_LValueBitCast: {
            const Value pointer = pointerTo(lower(node.getSubExpr()));
            if (pointeeInMemory(pointer)) return builder_.dereference(reinterpreted(pointer, node.getType()));
            builder_.refuse("Kiln cannot resolve a cast that reinterprets memory; use as_type");
        }
        case clang::CK_NullToPointer: builder_.refuse("Kiln cannot resolve a null pointer");
        default: builder_.refuse("Kiln cannot resolve a cast that reinterprets memory; use as_type");
    }
}

}  // namespace kiln::metal
