#pragma once

#include <functional>

#include "metal/value.h"

namespace kiln::metal {

// Appends statements to a module, and turns what C++ does to objects into them.
class Builder {
public:
    explicit Builder(Module& module) : module_(module) {}

    // Where in the source the work is. Statements and errors take it.
    Position position;

    template <typename... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
        failAt(position.locate(), message, std::forward<Args>(args)...);
    }

    Variable& newVariable(std::string name, const Type& type, Variable::Storage storage);
    // A global or a uniform.
    Variable& define(std::string name, const Type& type, Variable::Storage storage, const Expr& value = nullptr);
    Variable& defineMemory(std::string name, const Backing& backing);
    // Fails outside a compute pass, or past Metal's limit.
    Variable& defineThreadgroupMemory(std::string name, uint64_t bytes);
    const Module& module() const { return module_; }
    // Fails outside a compute pass.
    void requireThreads(std::string_view what) const;
    // `fill` emits the body.
    Function& draft(Function signature, const std::function<void()>& fill);
    Function& define(Function signature, const std::function<void()>& fill);
    void publish(Function& function);

    void emit(Statement statement);
    void append(Block statements);
    // What `fill` emits, held back.
    Block capture(const std::function<void()>& fill);
    void discardFragment();
    void barrier(bool ordersBuffers);
    // An intrinsic that writes the memory that is its first operand. Returns its result, if it has one.
    Expr affectMemory(const Expr& operation);
    void countExpressions(long count);

    Expr declare(std::string name, const Type& type, const Expr& value = nullptr);
    // An expression that will keep the value that this one has now.
    Expr fix(const Expr& value, std::string name = "value");

    // Makes a value, or the choice of a place, safe from the statements that follow.
    Value keep(Value value);
    // A new object, as for a variable.
    Value store(Value value, const std::string& name);
    // The object that a reference to this value names.
    Value bind(Value value, const std::string& name);

    void assign(const Value& object, const Value& value);
    void assign(const Expr& place, const Expr& value);
    Value elementOf(const Value& sequence, const Expr& position);
    Value advance(const Value& pointer, const Expr& count);
    Value dereference(const Value& pointer);
    // Of two values that need no statements.
    Value choose(const Expr& condition, const Value& whenTrue, const Value& whenFalse);
    Value invoke(const Function& function, std::vector<Expr> arguments);

private:
    Expr fixIndices(const Expr& place);
    void noteWrite(const Expr& place);

    Module& module_;
    Function* function_ = nullptr;
    Block* block_ = nullptr;
    uint64_t threadgroupBytes_ = 0;
};

// A Choice at the root of a place, taken one way. Nothing if there is none.
Expr branchOf(const Expr& place, bool condition);
Expr conditionOf(const Expr& place);

}  // namespace kiln::metal
