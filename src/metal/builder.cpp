#include "metal/builder.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kiln::metal {
namespace {

using Storage = Variable::Storage;

constexpr long maxInlinedSize = 2'000'000;
constexpr uint64_t maxThreadgroupBytes = 32768;

// Sets a variable until the end of the scope.
template <typename T>
class Scoped {
public:
    Scoped(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
    ~Scoped() { variable_ = saved_; }
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;

private:
    T& variable_;
    T saved_;
};

bool isSettled(const Expr& value) {
    return value->isConstant || (value->variable && value->variable->isFixed);
}

// The pointee of a pointer that may be into either of two buffers.
Expr viewedAt(const Expr& view, const Expr& offset) {
    if (isInMemory(view)) return inMemory(*view->variable, view->layout, offset);
    return choice(view->operands[0], viewedAt(view->operands[1], offset), viewedAt(view->operands[2], offset));
}

}  // namespace

Expr conditionOf(const Expr& place) {
    if (isAccess(place)) return conditionOf(place->operands[0]);
    return place->kind == Expression::Kind::Choice ? place->operands[0] : nullptr;
}

Expr branchOf(const Expr& place, bool condition) {
    if (!isAccess(place)) return place->operands.at(condition ? 1 : 2);
    const Expr base = branchOf(place->operands[0], condition);
    if (place->kind == Expression::Kind::Member) return member(base, place->indices[0]);
    return place->kind == Expression::Kind::Swizzle ? swizzle(base, place->indices) : index(base, place->operands[1]);
}

Variable& Builder::newVariable(std::string name, const Type& type, Storage storage) {
    return module_.variables.emplace_back(Variable{std::move(name), type, storage});
}

Variable& Builder::define(std::string name, const Type& type, Storage storage, const Expr& value) {
    Variable& variable = newVariable(std::move(name), type, storage);
    variable.isFixed = storage == Storage::Uniform || value;
    if (value) variable.sources = {value};
    module_.definitions.emplace_back(&variable);
    return variable;
}

Variable& Builder::defineMemory(std::string name, const Backing& backing) {
    Variable& memory = define(std::move(name), {.kind = Type::Kind::Memory}, Storage::Memory);
    memory.backing = backing;
    return memory;
}

Variable& Builder::defineThreadgroupMemory(std::string name, uint64_t bytes) {
    requireThreads("threadgroup memory");
    threadgroupBytes_ += bytes;
    if (threadgroupBytes_ > maxThreadgroupBytes) {
        refuse("with '{}' this takes {} bytes of threadgroup memory, and the limit is {}", name, threadgroupBytes_,
               maxThreadgroupBytes);
    }
    return defineMemory(std::move(name), {.sharedBytes = static_cast<uint32_t>(bytes)});
}

void Builder::requireThreads(std::string_view what) const {
    if (!module_.thread) refuse("only a kernel can use {}", what);
}

Function& Builder::draft(Function signature, const std::function<void()>& fill) {
    Function& function = module_.functions.emplace_back(std::move(signature));
    function.position = position;
    const Scoped inside(function_, &function);
    function.body = capture(fill);
    return function;
}

Function& Builder::define(Function signature, const std::function<void()>& fill) {
    Function& function = draft(std::move(signature), fill);
    publish(function);
    return function;
}

void Builder::publish(Function& function) {
    module_.definitions.emplace_back(&function);
}

void Builder::emit(Statement statement) {
    statement.position = position;
    block_->push_back(std::move(statement));
}

void Builder::append(Block statements) {
    std::ranges::move(statements, std::back_inserter(*block_));
}

Block Builder::capture(const std::function<void()>& fill) {
    Block statements;
    const Scoped inside(block_, &statements);
    fill();
    return statements;
}

void Builder::discardFragment() {
    function_->hasOuterEffects = true;
    emit({.kind = Statement::Kind::Discard});
}

void Builder::barrier(bool ordersBuffers) {
    requireThreads("barriers");
    function_->hasOuterEffects = function_->synchronizes = true;
    emit({.value = intrinsic("barrier", Type(), {integerLiteral(ordersBuffers ? 1 : 0, Element::Bool)})});
    for (Variable& variable : module_.variables) variable.backing.isCoherent |= ordersBuffers;
}

Expr Builder::affectMemory(const Expr& operation) {
    noteWrite(operation->operands[0]);
    if (!operation->type.isVoid()) return fix(operation, "before");
    emit({.value = operation});
    return nullptr;
}

void Builder::countExpressions(long count) {
    function_->inlinedSize += count;
    if (function_->inlinedSize > maxInlinedSize) {
        refuse("with every call inlined, as on a GPU, this grows past the limit of {} expressions", maxInlinedSize);
    }
}

Expr Builder::declare(std::string name, const Type& type, const Expr& value) {
    Variable& variable = newVariable(std::move(name), type, Storage::Local);
    if (value) variable.sources = {value};
    Expr place = use(variable);
    emit({.kind = Statement::Kind::Declare, .value = value, .target = place});
    return place;
}

Expr Builder::fix(const Expr& value, std::string name) {
    if (isSettled(value)) return value;
    Expr copy = declare(std::move(name), value->type, value);
    copy->variable->isFixed = true;
    return copy;
}

Expr Builder::fixIndices(const Expr& place) {
    std::vector<Expr> operands = place->operands;
    for (size_t i = 0; i < operands.size(); ++i) {
        const bool isBase = isAccess(place) ? i == 0 : i > 0;
        operands[i] = isBase ? fixIndices(operands[i])
                             : fix(operands[i], isAccess(place) || isInMemory(place) ? "index" : "which");
    }
    return withOperands(place, std::move(operands));
}

Value Builder::keep(Value value) {
    if (value.data) value.data = value.isPlace ? fixIndices(value.data) : fix(value.data);
    for (Value& part : value.parts) part = keep(std::move(part));
    return value;
}

Value Builder::store(Value value, const std::string& name) {
    return bind(read(std::move(value)), name);
}

Value Builder::bind(Value value, const std::string& name) {
    if (value.data) {
        value.data = value.isPlace ? fixIndices(value.data) : declare(name, value.data->type, value.data);
        value.isPlace = true;
    }
    for (Value& part : value.parts) part = bind(std::move(part), name);
    return value;
}

void Builder::noteWrite(const Expr& place) {
    for (Variable* root : rootsOf(place)) {
        if (root->isFixed) refuse("'{}' is constant, and cannot be written", root->name);
        root->isWritten = true;
        if (root->storage == Storage::Memory && !module_.thread) refuse("only a kernel can write to '{}'", root->name);
        if (root->storage == Storage::Global || root->storage == Storage::Memory) function_->hasOuterEffects = true;
    }
    if (place->kind == Expression::Kind::Swizzle &&
        std::set(place->indices.begin(), place->indices.end()).size() < place->indices.size()) {
        refuse("a swizzle that repeats a component cannot be written");
    }
}

void Builder::assign(const Expr& place, const Expr& value) {
    if (const Expr condition = conditionOf(place)) {
        emit({.kind = Statement::Kind::If,
              .value = condition,
              .body = capture([&] { assign(branchOf(place, true), value); }),
              .otherwise = capture([&] { assign(branchOf(place, false), value); })});
        return;
    }
    noteWrite(place);
    emit({.kind = Statement::Kind::Assign, .value = value, .target = place});
}

void Builder::assign(const Value& object, const Value& value) {
    if (!agree(object, value)) {
        refuse(
            "Kiln cannot resolve this assignment: a pointer, texture or sampler must stay with the object that "
            "it was first given");
    }
    if (object.data && (object.isReadOnly || !object.isPlace)) {
        refuse("Kiln cannot write here: this is a constant, a buffer, or a reference that it cannot resolve");
    }
    const Value kept = object.kind == Value::Kind::Record ? keep(value) : value;
    if (object.data) assign(object.data, kept.data);
    for (size_t i = 0; i < object.parts.size(); ++i) {
        if (!object.parts[i].isShared) assign(object.parts[i], kept.parts[i]);
    }
}

Value Builder::elementOf(const Value& sequence, const Expr& at) {
    const bool isData = sequence.kind == Value::Kind::Data;
    const int64_t extent = isData ? sequence.data->type.extent() : std::ssize(sequence.parts);
    if (isLiteral(at) && (at->integer < 0 || at->integer >= extent)) {
        refuse("index {} is out of range: there are {} elements", at->integer, extent);
    }
    if (isData) return narrowed(sequence, index(sequence.data, at));
    if (!isLiteral(at)) refuse("Kiln cannot resolve an array of textures, samplers or pointers by a varying index");
    return fieldOf(sequence, static_cast<int>(at->integer));
}

Value Builder::advance(const Value& pointer, const Expr& count) {
    Value moved = read(pointer);
    if (isLiteral(count) && count->integer == 0) return moved;
    if (!pointer.data) refuse("Kiln cannot resolve arithmetic on a pointer that does not point into an array");
    const LayoutPointer pointee = pointeeInMemory(pointer);
    moved.data = pointee ? offsetBy(pointer.data, count, pointee->size)
                         : binary("+", pointer.data, convert(count, pointer.data->type));
    return moved;
}

Value Builder::dereference(const Value& pointer) {
    if (pointer.kind != Value::Kind::Pointer) return pointer;
    if (pointeeInMemory(pointer)) return placeValue(viewedAt(pointer.parts[0].data, pointer.data));
    return pointer.data ? elementOf(pointer.parts[0], pointer.data) : fieldOf(pointer, 0);
}

Value Builder::choose(const Expr& condition, const Value& whenTrue, const Value& whenFalse) {
    if (whenTrue.kind != whenFalse.kind || !whenTrue.data != !whenFalse.data ||
        (whenTrue.data && whenTrue.data->type != whenFalse.data->type)) {
        refuse("Kiln cannot resolve a choice between pointers into objects of different types or lengths");
    }
    if (whenTrue.parts.empty() && !agree(whenTrue, whenFalse)) {
        refuse("Kiln cannot resolve a choice between textures, samplers or functions; choose between the results");
    }
    if (!pointeeInMemory(whenTrue) != !pointeeInMemory(whenFalse))
        refuse("Kiln cannot resolve a choice between a pointer into a buffer and one to anything else");
    Value result = whenTrue;
    result.isPlace = whenTrue.isPlace && whenFalse.isPlace;
    result.isReadOnly = whenTrue.isReadOnly || whenFalse.isReadOnly;
    if (result.data && !same(whenTrue.data, whenFalse.data)) {
        result.data = choice(condition, whenTrue.data, whenFalse.data);
    }
    for (size_t i = 0; i < result.parts.size(); ++i) {
        result.parts[i] = choose(condition, whenTrue.parts[i], whenFalse.parts.at(i));
    }
    return result;
}

Value Builder::invoke(const Function& function, std::vector<Expr> arguments) {
    countExpressions(function.inlinedSize);
    bool hasEffects = function.hasOuterEffects;
    function_->hasOuterEffects |= hasEffects;
    function_->synchronizes |= function.synchronizes;
    for (size_t i = 0; i < arguments.size(); ++i) {
        Variable& parameter = *function.parameters[i];
        parameter.sources.push_back(arguments[i]);
        if (parameter.storage != Storage::Reference || !parameter.isWritten) continue;
        noteWrite(arguments[i]);
        hasEffects = true;
    }
    const Expr result = call(function, std::move(arguments));
    if (!function.result.isVoid()) return dataValue(hasEffects ? fix(result, "result") : result);
    emit({.kind = Statement::Kind::Evaluate, .value = result});
    return {};
}

}  // namespace kiln::metal
