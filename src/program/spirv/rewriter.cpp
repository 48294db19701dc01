#include "program/spirv/rewriter.h"

namespace kiln::spirv {

void Rewriter::run(Module& module, const std::function<bool(Rewriter&, const Instruction&)>& replace,
                   size_t firstFunction) {
    for (Function& function : std::span(module.functions).subspan(firstFunction)) {
        Rewriter rewriter(module);
        for (const Instruction& instruction : function) {
            if (!replace(rewriter, instruction)) rewriter.emit(instruction);
        }
        function = std::move(rewriter.output_);
    }
}

Id Rewriter::typeOf(Id value) const {
    const auto local = types_.find(value);
    return local != types_.end() ? local->second : module_.global(value).type;
}

void Rewriter::emit(Instruction instruction) {
    if (instruction.type != 0) types_[instruction.result] = instruction.type;
    output_.push_back(std::move(instruction));
}

Id Rewriter::value(spv::Op op, Id type, Words operands) {
    const Id id = module_.newId();
    emit({op, type, id, std::move(operands)});
    return id;
}

Id Rewriter::standard(GLSLstd450 function, Id type, const Words& arguments) {
    Words operands = {module_.standardLibrary(), function};
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    return value(spv::OpExtInst, type, operands);
}

Id Rewriter::call(Id function, Id type, const Words& arguments) {
    Words operands = {function};
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    return value(spv::OpFunctionCall, type, operands);
}

void Rewriter::returnZero() {
    const Id type = output_.front().type;
    if (type == module_.voidType()) return emit({spv::OpReturn});
    emit({spv::OpReturnValue, 0, 0, {module_.nullConstant(type)}});
}

Id Rewriter::element(Id composite, uint32_t index) {
    const Id type = typeOf(composite);
    if (module_.componentsOf(type) == 1) return composite;
    return value(spv::OpCompositeExtract, module_.global(type).operands[0], {composite, index});
}

Id Rewriter::construct(Id type, const Words& elements) {
    return elements.size() == 1 ? elements[0] : value(spv::OpCompositeConstruct, type, elements);
}

Id Rewriter::callPerComponent(Id function, Id type, const Words& arguments) {
    Words results;
    for (uint32_t component = 0; component < module_.componentsOf(type); ++component) {
        Words scalars;
        for (const Id argument : arguments) scalars.push_back(element(argument, component));
        results.push_back(call(function, module_.scalarOf(type), scalars));
    }
    return construct(type, results);
}

bool Rewriter::standFor(const Instruction& original, Id replacement) {
    emit({spv::OpCopyObject, original.type, original.result, {replacement}});
    return true;
}

GLSLstd450 standardFunction(const Instruction& instruction) {
    return instruction.op == spv::OpExtInst ? static_cast<GLSLstd450>(instruction.operands[1]) : GLSLstd450Bad;
}

}  // namespace kiln::spirv
