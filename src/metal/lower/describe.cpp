#include "metal/lower/describe.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "core/text.h"
#include "metal/parse/core_image.h"

namespace kiln::metal {
namespace {

using llvm::dyn_cast;

// Pointers can lead back to the structure that holds them.
constexpr int maxSlotDepth = 12;

struct PointerUse {
    // It is used other than as `*p`, `p->m` or `p[0]`, here or in a function that it is handed to.
    bool isIndexed = false;
    // What a void pointer is cast to point at.
    clang::QualType castTo;
};

// The parameter that gets an argument, if the function has a body to look into. Otherwise null.
const clang::ParmVarDecl* receiverOf(const clang::CallExpr& call, unsigned argument) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    const bool isPlain = callee && !llvm::isa<clang::CXXOperatorCallExpr>(call) && callee->hasBody(callee);
    return isPlain && argument < callee->getNumParams() ? callee->getParamDecl(argument) : nullptr;
}

PointerUse findUse(const clang::FunctionDecl& function, const clang::Decl& given) {
    PointerUse use;
    std::set<const clang::Decl*> pointers = {&given};
    const auto names = [&](const clang::Expr* expression) {
        const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
        return reference && pointers.contains(reference->getDecl());
    };
    for (std::vector<const clang::Stmt*> pending = {function.getBody()}; !pending.empty();) {
        const clang::Stmt* node = pending.back();
        pending.pop_back();
        if (!node) continue;
        const auto* unary = dyn_cast<clang::UnaryOperator>(node);
        const auto* arrow = dyn_cast<clang::MemberExpr>(node);
        const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(node);
        const auto* first = subscript ? dyn_cast<clang::IntegerLiteral>(subscript->getIdx()) : nullptr;
        if ((unary && unary->getOpcode() == clang::UO_Deref && names(unary->getSubExpr())) ||
            (arrow && names(arrow->getBase())) ||
            (first && first->getValue().isZero() && names(subscript->getBase()))) {
            continue;
        }
        if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
            pending.push_back(call->getCallee());
            for (unsigned i = 0; i < call->getNumArgs(); ++i) {
                const clang::ParmVarDecl* receiver = names(call->getArg(i)) ? receiverOf(*call, i) : nullptr;
                if (!receiver) pending.push_back(call->getArg(i));
                if (receiver && pointers.insert(receiver).second) pending.push_back(call->getDirectCallee()->getBody());
            }
            continue;
        }
        const auto* cast = dyn_cast<clang::ExplicitCastExpr>(node);
        if (cast && names(cast->getSubExpr())) use.castTo = cast->getType()->getPointeeType();
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(node)) use.isIndexed |= names(reference);
        pending.insert(pending.end(), node->child_begin(), node->child_end());
    }
    return use;
}

std::optional<double> numberIn(const clang::Expr* expression, const clang::ASTContext& context) {
    clang::Expr::EvalResult result;
    if (!expression || expression->containsErrors() || !expression->EvaluateAsRValue(result, context)) return {};
    if (result.Val.isInt()) return static_cast<double>(result.Val.getInt().getExtValue());
    if (!result.Val.isFloat()) return {};
    // By way of its shortest digits, so that 0.2f is shown as 0.2.
    llvm::APFloat value = result.Val.getFloat();
    bool isInexact = false;
    value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    return parseNumber(fmt::format("{}", value.convertToFloat()));
}

class Describer {
public:
    Describer(const clang::Decl& owner, Project& project, TypeTable& types)
        : unit_(project.unitOf(owner)), types_(types) {}

    Slot declared(const clang::DeclaratorDecl& declaration, const clang::Expr* initial, const PointerUse& use,
                  int depth) {
        Slot slot{.name = declaration.getNameAsString(),
                  .position = unit_.positionOf(declaration.getLocation()),
                  .attributes = unit_.attributesOf(declaration),
                  .defaultValue = numberIn(initial, unit_.context())};
        if (const char* role = coreImageRoleOf(declaration.getType())) slot.attributes.insert(role);
        fill(slot, declaration.getType(), use, depth);
        return slot;
    }

    void fill(Slot& slot, clang::QualType type, const PointerUse& use, int depth) {
        try {
            if (depth > maxSlotDepth) failAt(slot.position.locate(), "'{}' nests too deeply to be bound", slot.name);
            classify(slot, type.getNonReferenceType(), use, depth);
            if (depth == 0 && (type->isPointerType() || type->isReferenceType())) describePointee(slot, type, use);
        } catch (const Error& error) {
            slot.kind = Slot::Kind::Unsupported;
            slot.errors = error.diagnostics();
        }
    }

private:
    Slot inner(const Slot& outer, clang::QualType type, int depth) {
        Slot slot{.name = outer.name, .position = outer.position};
        fill(slot, type, {.isIndexed = true}, depth + 1);
        return slot;
    }

    void describePointee(Slot& slot, clang::QualType type, const PointerUse& use) {
        clang::QualType target = type->getPointeeType();
        const bool isConst = target.isConstant(unit_.context());
        if (target->isVoidType()) target = use.castTo.isNull() ? unit_.context().FloatTy : use.castTo;
        const Slot& held = slot.kind == Slot::Kind::Pointer ? slot.members[0] : slot;
        if (held.type.isVoid() || (held.kind == Slot::Kind::Struct && held.members.empty())) return;
        try {
            slot.pointee = types_.layoutOf(target, unit_.context(), slot.position);
        } catch (const Error&) {
            // It cannot be a buffer, but parameters can still stand for it.
            return;
        }
        slot.isWritable = !isConst;
    }

    void classifyTexture(Slot& slot, clang::QualType type, const TextureForm& form) {
        enum Access { Sample, Read, Write, ReadWrite };
        const auto* texture = llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
        const int64_t access = texture->getTemplateArgs()[1].getAsIntegral().getExtValue();
        const Element element = types_.dataType(texture->getTemplateArgs()[0].getAsType(), slot.position)->element;
        slot.kind = Slot::Kind::Texture;
        slot.form = form;
        if (!isReal(element)) slot.form.element = isSigned(element) ? Element::Int : Element::Uint;
        slot.isReadable = access != Write;
        slot.isWritable = access >= Write;
    }

    void classify(Slot& slot, clang::QualType type, const PointerUse& use, int depth) {
        slot.type = types_.dataType(type, slot.position).value_or(Type());
        const std::string builtIn = preludeName(type);
        if (slot.type.isNumeric() || type->isVoidType()) return;
        if (const std::optional<TextureForm> form = textureFormNamed(builtIn)) {
            classifyTexture(slot, type, *form);
        } else if (builtIn == "sampler" || builtIn == "Layer") {
            slot.kind = builtIn == "Layer" ? Slot::Kind::Layer : Slot::Kind::Sampler;
        } else if (type->isPointerType()) {
            clang::QualType target = type->getPointeeType();
            slot.isUntyped = target->isVoidType();
            if (slot.isUntyped) target = use.castTo.isNull() ? unit_.context().FloatTy : use.castTo;
            slot.kind = Slot::Kind::Pointer;
            slot.isIndexed = use.isIndexed;
            // A step through a pointer counts for more, since structures that point to themselves branch.
            slot.members = {inner(slot, target, depth + maxSlotDepth / 4)};
        } else if (const auto array = asArray(type)) {
            slot.kind = Slot::Kind::Array;
            slot.length = static_cast<int>(array->second);
            slot.members = {inner(slot, array->first, depth)};
        } else if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
            slot.kind = Slot::Kind::Struct;
            for (const clang::FieldDecl* field : record->fields()) {
                slot.members.push_back(
                    declared(*field, field->getInClassInitializer(), {.isIndexed = true}, depth + 1));
            }
        } else {
            failAt(slot.position.locate(), "Kiln cannot supply a function as '{}'", slot.name);
        }
    }

    Unit& unit_;
    TypeTable& types_;
};

}  // namespace

Signature describe(const clang::FunctionDecl& function, Project& project, TypeTable& types) {
    Unit& unit = project.unitOf(function);
    Describer describer(function, project, types);
    Signature signature{.name = function.getQualifiedNameAsString(),
                        .position = unit.positionOf(function.getLocation()),
                        .errors = unit.errorsAround(function.getLocation()),
                        .declaration = &function};
    for (const clang::FunctionDecl* declaration : function.redecls()) {
        signature.attributes.merge(unit.attributesOf(*declaration));
    }
    if (isCoreImageKernel(function, unit)) signature.attributes.insert("ci_kernel");
    signature.result.position = signature.position;
    describer.fill(signature.result, function.getReturnType(), {}, 0);
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const bool isPointer = parameter->getType()->isPointerType();
        const PointerUse use = isPointer ? findUse(function, *parameter) : PointerUse();
        signature.parameters.push_back(describer.declared(*parameter, parameter->getInit(), use, 0));
    }
    return signature;
}

Slot describe(const clang::VarDecl& variable, Project& project, TypeTable& types) {
    return Describer(variable, project, types).declared(variable, nullptr, {}, 0);
}

}  // namespace kiln::metal
