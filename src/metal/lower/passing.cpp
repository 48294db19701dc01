#include "metal/lower/passing.h"

#include <algorithm>

namespace kiln::metal {
namespace {

using Storage = Variable::Storage;

bool isGlobal(const Variable* variable) {
    return variable->storage == Storage::Global || variable->storage == Storage::Uniform ||
           variable->storage == Storage::Memory;
}

class Passer {
public:
    explicit Passer(Builder& builder) : builder_(builder) {}

    Passing run(const std::vector<Value>& arguments, const std::vector<std::string>& names) {
        for (const Value& argument : arguments) countRoots(argument);
        for (size_t i = 0; i < arguments.size(); ++i) passing_.inside.push_back(passValue(arguments[i], names[i]));
        return std::move(passing_);
    }

private:
    void countRoots(const Value& value) {
        if (value.isPlace) {
            for (const Variable* root : rootsOf(value.data)) ++placesIn_[root];
        }
        for (const Value& part : value.parts) countRoots(part);
    }

    template <typename... Numbers>
    void describe(char tag, Numbers... numbers) {
        passing_.shape += tag;
        ((passing_.shape += std::to_string(numbers) + ","), ...);
    }

    static uintptr_t identity(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

    Expr addParameter(const Expr& argument, const std::string& name, Storage storage) {
        describe(storage == Storage::Reference ? '&' : '=');
        passing_.shape += nameOf(argument->type);
        passing_.arguments.push_back(argument);
        return use(*passing_.parameters.emplace_back(&builder_.newVariable(name, argument->type, storage)));
    }

    Value passValue(Value value, const std::string& name) {
        const Sampler& sampler = value.sampler.sampler;
        describe('(', static_cast<int>(value.kind), value.isReadOnly, identity(value.texture), identity(value.function),
                 static_cast<int>(sampler.filter), static_cast<int>(sampler.wrapS), static_cast<int>(sampler.wrapT),
                 value.sampler.usesPixels, static_cast<int>(value.sampler.mips));
        if (value.data) {
            const std::string dataName = value.kind == Value::Kind::Pointer ? name + "_index" : name;
            value.data = value.isPlace ? passPlace(value.data, dataName)
                                       : addParameter(value.data, dataName, Storage::Parameter);
            value.isPlace = true;
        }
        for (Value& part : value.parts) part = passValue(std::move(part), name);
        describe(')');
        return value;
    }

    Expr passPlace(const Expr& place, const std::string& name) {
        const std::vector<Variable*> roots = rootsOf(place);
        const Variable* root = roots[0];
        // Globals are constant, so only a table is worth reaching where it is.
        const bool standsAlone = isGlobal(root) ? !place->type.isArray() : placesIn_[root] == 1;
        if (roots.size() == 1 && standsAlone && root->storage != Storage::Memory)
            return addParameter(place, name, Storage::Reference);
        return passPath(place, name);
    }

    Expr passPath(const Expr& place, const std::string& name) {
        if (place->kind == Expression::Kind::Variable) return passRoot(place);
        describe('/', static_cast<int>(place->kind), identity(place->variable), identity(place->layout.get()));
        for (const int lane : place->indices) describe('.', lane);
        std::vector<Expr> operands = place->operands;
        for (size_t i = 0; i < operands.size(); ++i) {
            if (isAccess(place) ? i == 0 : i > 0) {
                operands[i] = passPath(operands[i], name);
            } else {
                operands[i] = addParameter(operands[i], name + "_at", Storage::Parameter);
                operands[i]->variable->isFixed = true;
            }
        }
        return withOperands(place, std::move(operands));
    }

    Expr passRoot(const Expr& root) {
        if (isGlobal(root->variable)) {
            describe('g', identity(root->variable));
            return root;
        }
        const auto [known, isNew] = parameterOf_.emplace(root->variable, passing_.parameters.size());
        describe('r', known->second);
        return isNew ? addParameter(root, root->variable->name, Storage::Reference)
                     : use(*passing_.parameters[known->second]);
    }

    Builder& builder_;
    Passing passing_;
    std::map<const Variable*, int> placesIn_;
    std::map<const Variable*, size_t> parameterOf_;
};

}  // namespace

Passing pass(Builder& builder, const std::vector<Value>& arguments, const std::vector<std::string>& names) {
    return Passer(builder).run(arguments, names);
}

}  // namespace kiln::metal
