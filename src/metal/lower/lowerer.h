// Lowers Clang's syntax tree to the IR, on demand from an entry point.
//
// Lowering an expression emits its side effects as statements and gives a Value. An lvalue gives a place, which is
// read or written by whatever uses it. The work is split by kind of node over the .cpp files of this folder.
#pragma once

#include <clang/AST/ASTFwd.h>
#include <llvm/ADT/ArrayRef.h>

#include "metal/lower/thread_functions.h"
#include "metal/lower/type_table.h"

namespace kiln::metal {

class Lowerer {
public:
    Lowerer(Project& project, TypeTable& types, Builder& builder, Lowering::ConstantSource constants)
        : project_(project), types_(types), builder_(builder), constants_(std::move(constants)) {}

    Value callEntry(const clang::FunctionDecl& function, std::vector<Value> arguments);
    const std::optional<Diagnostic>& fragmentOnlyUse() const { return fragmentOnlyUse_; }

private:
    // The function, or the initialiser of a global, that is being lowered.
    struct Frame {
        Unit* unit = nullptr;
        const clang::FunctionDecl* function = nullptr;
        std::map<const clang::Decl*, Value> variables;
        // *this.
        Value self;
    };

    // Moves the builder's position to a node for the length of a scope, and bounds the depth of nesting.
    class Visit {
    public:
        Visit(Lowerer& lowerer, clang::SourceLocation location);
        ~Visit();
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;

    private:
        Lowerer& lowerer_;
        Position outer_;
    };

    Frame& frame() { return frames_.back(); }
    std::optional<Type> dataType(clang::QualType type) { return types_.dataType(type, builder_.position); }

    // expressions.cpp
    Value lower(const clang::Expr* node);
    Value lowerNode(const clang::Expr& node);
    Expr lowerData(const clang::Expr* node);
    std::vector<Value> lowerInOrder(llvm::ArrayRef<const clang::Expr*> nodes);
    Expr evaluateInteger(const clang::Expr& node);
    Expr lowerLiteral(const clang::FloatingLiteral& node);
    Value lowerName(const clang::Expr& node, const clang::ValueDecl& declaration);
    Value lowerGlobal(const clang::VarDecl& variable);
    Value lowerMember(const clang::MemberExpr& node);
    Value reinterpreted(const Value& pointer, clang::QualType pointee);
    Value lowerCast(const clang::CastExpr& node);

    // operators.cpp
    void lowerForEffects(const clang::Expr* node);
    Value lowerUnary(const clang::UnaryOperator& node, bool isUsed);
    Value lowerBinary(const clang::BinaryOperator& node, bool isUsed);
    Value lowerLogical(const clang::BinaryOperator& node);
    Value lowerConditional(const clang::ConditionalOperator& node);
    Value lowerBuiltInOperator(const clang::CXXOperatorCallExpr& node, bool isUsed);
    Value lowerStep(const clang::Expr* operand, int step, bool givesOldValue);
    Value lowerAssignment(const clang::Expr* left, const clang::Expr* right, const std::string& operation,
                          const std::optional<Type>& workingType, bool isUsed);
    Value combine(const std::string& operation, const Value& left, const Value& right);

    // objects.cpp
    Value blank(clang::QualType type);
    Value lowerConstruction(const clang::CXXConstructExpr& node);
    Value lowerSampler(const clang::CXXConstructExpr& node);
    Value lowerInitialiserList(const clang::InitListExpr& node);
    Value lowerClosure(const clang::LambdaExpr& node);
    Value newSelf(const clang::CXXRecordDecl& record);
    void initialiseField(const clang::FieldDecl& field, const Value& value);
    void initialiseSelf(const clang::CXXConstructorDecl& constructor);

    // calls.cpp
    Value lowerCall(const clang::CallExpr& node);
    Value callPrelude(const clang::FunctionDecl& callee, const std::vector<Value>& arguments);
    Value call(const clang::FunctionDecl& callee, std::vector<Value> arguments);
    Value callInline(const clang::FunctionDecl& function, std::vector<Value> arguments);
    Value callOutOfLine(const clang::FunctionDecl& function, const Type& result, const std::vector<Value>& arguments);
    void enter(const clang::FunctionDecl& function, std::vector<Value> arguments);

    // statements.cpp
    void lowerStatement(const clang::Stmt* node);
    Block lowerBlock(const clang::Stmt* node);
    void lowerVariable(const clang::VarDecl& variable);
    Value threadgroupVariable(const clang::VarDecl& variable);
    void lowerIf(const clang::IfStmt& node);
    void lowerSwitch(const clang::SwitchStmt& node);
    void lowerReturn(const clang::Expr* value);
    struct LoopParts {
        std::vector<const clang::Stmt*> start;
        const clang::Stmt* conditionVariable = nullptr;
        const clang::Expr* condition = nullptr;
        const clang::Expr* step = nullptr;
        std::vector<const clang::Stmt*> body;
    };
    void lowerLoop(const LoopParts& parts);
    void lowerDoWhile(const clang::DoStmt& node);
    void breakUnless(const Expr& condition);

    Project& project_;
    TypeTable& types_;
    Builder& builder_;
    Lowering::ConstantSource constants_;
    std::deque<Frame> frames_;
    int depth_ = 0;
    std::map<const clang::VarDecl*, std::optional<Value>> globals_;
    std::map<std::pair<const clang::FunctionDecl*, std::string>, const Function*> functions_;
    std::optional<Diagnostic> fragmentOnlyUse_;
    ThreadFunctions threadFunctions_{builder_};
};

// An operator of the prelude's types, or a plain copy.
bool isBuiltInOperator(const clang::CXXOperatorCallExpr& node);

}  // namespace kiln::metal
