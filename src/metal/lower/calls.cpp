// Calls. A function that returns data becomes a function of the IR, once for each shape of its arguments. One that
// returns a reference, a pointer, a texture or a closure is inlined, since its caller must know what that is.
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include <algorithm>
#include <cmath>

#include "metal/lower/intrinsics.h"
#include "metal/lower/lowerer.h"
#include "metal/lower/passing.h"
#include "metal/lower/written_names.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

using llvm::dyn_cast;

bool hasSelf(const clang::FunctionDecl& function) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    return method && method->isInstance() && !llvm::isa<clang::CXXConstructorDecl>(method);
}

int countReturns(const clang::Stmt* node) {
    if (!node || llvm::isa<clang::Expr>(node)) return 0;
    int count = llvm::isa<clang::ReturnStmt>(node) ? 1 : 0;
    for (const clang::Stmt* child : node->children()) count += countReturns(child);
    return count;
}

// The `return` that ends a function, if it has no other.
const clang::ReturnStmt* onlyReturn(const clang::FunctionDecl& function) {
    if (countReturns(function.getBody()) != 1) return nullptr;
    return dyn_cast<clang::ReturnStmt>(llvm::cast<clang::CompoundStmt>(function.getBody())->body_back());
}

std::string printedName(const clang::FunctionDecl& function) {
    std::string name = function.getIdentifier() ? function.getNameAsString() : "operator";
    if (llvm::isa<clang::CXXConstructorDecl>(function)) name = "new";
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    if (!method) return name;
    return method->getParent()->isLambda() ? "lambda" : method->getParent()->getNameAsString() + "_" + name;
}

std::vector<std::string> argumentNames(const clang::FunctionDecl& function) {
    std::vector<std::string> names;
    if (hasSelf(function)) names.emplace_back("self");
    for (const clang::ParmVarDecl* parameter : function.parameters()) names.push_back(parameter->getNameAsString());
    return names;
}

void nameArguments(const clang::FunctionDecl& function, const std::vector<Value>& arguments) {
    auto argument = arguments.begin();
    if (hasSelf(function))
        giveWrittenName(*argument++, "*this",
                        llvm::cast<clang::CXXMethodDecl>(function).getFunctionObjectParameterType());
    for (const clang::ParmVarDecl* parameter : function.parameters())
        giveWrittenName(*argument++, parameter->getNameAsString(), parameter->getType());
}

}  // namespace

Value Lowerer::callEntry(const clang::FunctionDecl& function, std::vector<Value> arguments) {
    frames_.push_back({.unit = &project_.unitOf(function)});
    const Visit visit(*this, function.getLocation());
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (!function.getParamDecl(i)->getType()->isReferenceType()) arguments[i] = read(arguments[i]);
    }
    Value result = call(function, std::move(arguments));
    frames_.pop_back();
    return result;
}

Value Lowerer::lowerCall(const clang::CallExpr& node) {
    const auto* operation = dyn_cast<clang::CXXOperatorCallExpr>(&node);
    if (operation && isBuiltInOperator(*operation)) return lowerBuiltInOperator(*operation, true);
    const clang::FunctionDecl* callee = node.getDirectCallee();
    if (const auto* literal = dyn_cast<clang::UserDefinedLiteral>(&node); literal && isInPrelude(*callee)) {
        return dataValue(convert(lowerData(literal->getCookedLiteral()), numeric(Element::Half)));
    }
    if (callee && callee->getBuiltinID() != 0) {
        if (callee->getName() == "__builtin_inff") return dataValue(realLiteral(INFINITY));
        if (callee->getName() == "__builtin_nanf") return dataValue(realLiteral(NAN));
        builder_.refuse("Kiln cannot run '{}'", callee->getNameAsString());
    }
    // Only Clang can run a constexpr function that recurses.
    if (callee && callee->isConstexpr()) {
        if (Expr value = evaluateInteger(node)) return dataValue(std::move(value));
    }
    if (!callee) callee = static_cast<const clang::FunctionDecl*>(lower(node.getCallee()).function);
    if (!callee) builder_.refuse("Kiln cannot resolve which function this calls");

    std::vector<const clang::Expr*> operands(node.arg_begin(), node.arg_end());
    if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(&node)) {
        operands.insert(operands.begin(), method->getImplicitObjectArgument());
    }
    std::vector<Value> arguments = lowerInOrder(operands);
    if (hasSelf(*callee)) arguments[0] = builder_.dereference(arguments[0]);
    if (isInPrelude(*callee) && !callee->hasBody()) return callPrelude(*callee, arguments);
    return call(*callee, std::move(arguments));
}

Value Lowerer::callPrelude(const clang::FunctionDecl& callee, const std::vector<Value>& arguments) {
    const std::string name = callee.getNameAsString();
    if (!callee.getIdentifier()) builder_.refuse("Kiln cannot run '{}' when it is called by name", name);
    if (name == "__simd_memory") return threadFunctions_.simdMemory();
    const Type result = *dataType(callee.getReturnType());
    if (std::optional<Value> value = threadFunctions_.call(name, result, arguments)) return std::move(*value);
    if (hasSelf(callee)) {
        return callTextureMethod(builder_, *arguments[0].texture, name, result,
                                 {arguments.begin() + 1, arguments.end()});
    }
    if (!fragmentOnlyUse_ && (name == "discard_fragment" || name == "dfdx" || name == "dfdy" || name == "fwidth")) {
        fragmentOnlyUse_ = {Severity::Error, fmt::format("'{}' works only where a picture is shaded", name),
                            builder_.position.locate()};
    }
    std::vector<Expr> operands;
    for (const clang::ParmVarDecl* parameter : callee.parameters()) {
        const Expr& given = arguments[operands.size()].data;
        const clang::QualType common = callee.getTemplateSpecializationArgs()->asArray().back().getAsType();
        if (!given) builder_.refuse("'{}' takes numbers only", name);
        operands.push_back(parameter->getName().empty() ? convert(given, *dataType(common)) : given);
    }
    return callIntrinsic(builder_, name, result, std::move(operands));
}

Value Lowerer::call(const clang::FunctionDecl& callee, std::vector<Value> arguments) {
    if (auto errors = project_.unitOf(callee).errorsAround(callee.getLocation()); !errors.empty()) throw Error(errors);
    const clang::FunctionDecl& function = project_.definitionOf(callee, builder_.position);
    const std::string name = function.getNameAsString();
    Unit& unit = project_.unitOf(function);
    if (auto errors = unit.errorsAround(function.getLocation()); !errors.empty()) throw Error(std::move(errors));
    if (function.isInvalidDecl() || !function.getBody()) unit.throwHeldBackError();
    if (function.isVariadic()) builder_.refuse("Kiln cannot run a function with '...' ('{}')", name);
    if (std::ranges::count(frames_, &function, &Frame::function) > 0) {
        builder_.refuse("'{}' calls itself, and Kiln cannot run recursion; write it as a loop", name);
    }

    const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function);
    const clang::QualType returned =
        constructor ? constructor->getFunctionObjectParameterType() : function.getReturnType();
    if (const std::optional<Type> result = dataType(returned)) return callOutOfLine(function, *result, arguments);
    if (constructor ? countReturns(function.getBody()) == 0 : onlyReturn(function) != nullptr) {
        return callInline(function, std::move(arguments));
    }
    // Which object it returns is unknown, but its value will do for a caller that only reads.
    const std::optional<Type> referent = dataType(returned.getNonReferenceType());
    if (!referent) builder_.refuse("Kiln cannot resolve what '{}' returns, unless it has one return, at its end", name);
    Value copy = callOutOfLine(function, *referent, arguments);
    copy.isReadOnly = true;
    return copy;
}

// Starts a frame in which the parameters, `this` and a lambda's captures stand for these objects.
void Lowerer::enter(const clang::FunctionDecl& function, std::vector<Value> arguments) {
    Frame& inside = frames_.emplace_back(Frame{.unit = &project_.unitOf(function), .function = &function});
    auto argument = arguments.begin();
    if (hasSelf(function)) inside.self = *argument++;
    for (const clang::ParmVarDecl* parameter : function.parameters()) inside.variables[parameter] = *argument++;

    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) initialiseSelf(*constructor);
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    if (!method || !method->getParent()->isLambda()) return;
    const Value closure = inside.self;
    int number = 0;
    for (const clang::LambdaCapture& capture : method->getParent()->captures()) {
        const Value captured = fieldOf(closure, number++);
        if (capture.capturesVariable()) inside.variables[capture.getCapturedVar()] = captured;
        if (capture.capturesThis()) inside.self = builder_.dereference(captured);
    }
}

Value Lowerer::callInline(const clang::FunctionDecl& function, std::vector<Value> arguments) {
    const std::vector<std::string> names = argumentNames(function);
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = builder_.bind(arguments[i], names[i]);
    enter(function, std::move(arguments));
    const clang::ReturnStmt* ending = onlyReturn(function);
    for (const clang::Stmt* statement : function.getBody()->children()) {
        if (statement != ending) lowerStatement(statement);
    }
    Value result = ending ? lower(ending->getRetValue()) : read(frame().self);
    frames_.pop_back();
    return result;
}

Value Lowerer::callOutOfLine(const clang::FunctionDecl& function, const Type& result,
                             const std::vector<Value>& arguments) {
    Passing passing = pass(builder_, arguments, argumentNames(function));
    const Function*& lowered = functions_[{&function, passing.shape}];
    if (!lowered) {
        const Position caller = builder_.position;
        Function signature{printedName(function), result, passing.parameters};
        if (Position own = project_.unitOf(function).positionOf(function.getLocation()); own.file) {
            builder_.position = std::move(own);
            signature.writtenName = writtenNameOf(function);
            nameArguments(function, passing.inside);
        }
        lowered = &builder_.define(std::move(signature), [&] {
            const bool isConstructor = llvm::isa<clang::CXXConstructorDecl>(function);
            if (!result.isVoid() && !isConstructor && countReturns(function.getBody()) == 0) {
                builder_.refuse("'{}' must return a '{}'", function.getNameAsString(), nameOf(result));
            }
            enter(function, std::move(passing.inside));
            lowerStatement(function.getBody());
            if (isConstructor) lowerReturn(nullptr);
            frames_.pop_back();
        });
        builder_.position = caller;
    }
    return builder_.invoke(*lowered, std::move(passing.arguments));
}

}  // namespace kiln::metal
