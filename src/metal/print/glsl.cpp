#include "metal/print/glsl.h"

#include <utility>

#include "core/text.h"
#include "metal/print/expression_printer.h"
#include "program/declared_name.h"

namespace kiln::metal {
namespace {

using Storage = Variable::Storage;

class ModulePrinter {
public:
    ModulePrinter(const Module& module, Precision precision)
        : module_(module), memory_(module, names_), expressions_(names_, memory_, precision) {}

    PrintedGlsl run(const Function& entry) {
        PrintedGlsl result;
        std::string uniforms;
        for (const auto& definition : module_.definitions) {
            const auto* const* variable = std::get_if<const Variable*>(&definition);
            if (!variable || (*variable)->storage != Storage::Uniform) continue;
            uniforms += "uniform " + declaration(**variable) + ";\n";
            result.uniformNames[*variable] = names_.of(*variable);
        }
        if (!module_.thread) line("out vec4 metal_color;");
        for (const auto& definition : module_.definitions) {
            std::visit([this](const auto* defined) { define(*defined); }, definition);
        }
        const std::string& name = names_.of(&entry);
        line(fmt::format("\nvoid main() {{\n    {};\n}}",
                         module_.thread ? name + "()" : fmt::format("metal_color = vec4({}(gl_FragCoord.xy))", name)));

        result.text.append("#version 450\n" + expressions_.preamble());
        if (const std::string declarations = uniforms + memory_.text(); !declarations.empty())
            result.text.append(declarations);
        result.text.append(text_);
        return result;
    }

private:
    void line(const std::string& code, const Position& position = {}) {
        text_.appendTranslated(std::string(4 * depth_, ' ') + code, position.file, position.line);
        for (DeclaredName& name : std::exchange(declared_, {})) text_.declare(std::move(name), text_.lineCount());
    }

    std::shared_ptr<const WrittenType> writtenType(const Type& type) {
        if (type.structure && structures_.contains(type.structure.get())) return structures_.at(type.structure.get());
        auto written = std::make_shared<WrittenType>(WrittenType{nameOf(type)});
        if (type.isArray()) written->parts.push_back({"", writtenType(*type.item)});
        if (!type.structure) return written;
        for (const Field& field : type.structure->fields)
            written->parts.push_back({field.name, writtenType(field.type)});
        return structures_[type.structure.get()] = written;
    }

    std::string declaration(const Variable& variable, const Expr& value = nullptr) {
        const std::string type = expressions_.typeName(variable.type);
        const std::string& name = names_.declare(&variable, variable.name);
        const bool isUnset = variable.storage == Storage::Local && !value;
        declared_.push_back({name, variable.writtenName, writtenType(variable.type), isUnset});
        return fmt::format("{} {}{}", type, name, value ? " = " + expressions_.print(value) : "");
    }

    void define(const Variable& global) {
        if (global.storage != Storage::Global) return;
        line("\n" + declaration(global, global.sources.empty() ? nullptr : global.sources[0]) + ";");
    }

    void define(const Function& function) {
        const std::string result = expressions_.typeName(function.result);
        const std::string& name = names_.declare(&function, function.name);
        line("");
        declared_.push_back({name, function.storesTo ? function.storesTo->name : function.writtenName,
                             writtenType(function.storesTo ? function.parameters[1]->type : function.result), false,
                             function.storesTo != nullptr});
        names_.openScope();
        std::vector<std::string> parameters;
        for (const Variable* parameter : function.parameters) {
            const bool copiesBack = parameter->storage == Storage::Reference && parameter->isWritten;
            parameters.push_back((copiesBack ? "inout " : "") + declaration(*parameter));
        }
        line(fmt::format("{} {}({}) {{", result, name, join(parameters, ", ")), function.position);
        block(function.body);
        if (!function.result.isVoid() &&
            (function.body.empty() || function.body.back().kind != Statement::Kind::Return)) {
            block({{.kind = Statement::Kind::Return, .value = zero(function.result)}});
        }
        line("}");
        names_.closeScope();
    }

    void block(const Block& statements) {
        ++depth_;
        names_.openScope();
        for (const Statement& each : statements) statement(each);
        names_.closeScope();
        --depth_;
    }

    // A statement that needs one line, without its semicolon.
    std::string simple(const Statement& statement) {
        switch (statement.kind) {
            case Statement::Kind::Declare: return declaration(*statement.target->variable, statement.value);
            case Statement::Kind::Assign: return expressions_.assignment(statement.target, statement.value);
            case Statement::Kind::Break: return "break";
            case Statement::Kind::Continue: return "continue";
            case Statement::Kind::Discard: return "discard";
            case Statement::Kind::Return:
                return statement.value ? "return " + expressions_.print(statement.value) : "return";
            default: return expressions_.print(statement.value);
        }
    }

    void statement(const Statement& statement) {
        const auto value = [&] { return expressions_.print(statement.value); };
        switch (statement.kind) {
            case Statement::Kind::If: return branch(statement);
            case Statement::Kind::Loop: return loop(statement);
            case Statement::Kind::Case:
                return line(statement.value ? "case " + value() + ":" : "default:", statement.position);
            case Statement::Kind::DoWhile:
                line("do {", statement.position);
                block(statement.body);
                return line("} while (" + value() + ");", statement.position);
            case Statement::Kind::Switch:
                line("switch (" + value() + ") {", statement.position);
                block(statement.body);
                return line("}");
            default: return line(simple(statement) + ";", statement.position);
        }
    }

    void branch(const Statement& first) {
        const Statement* link = &first;
        for (const char* opening = "if";; opening = "} else if", link = link->otherwise.data()) {
            line(fmt::format("{} ({}) {{", opening, expressions_.print(link->value)), link->position);
            block(link->body);
            if (link->otherwise.size() != 1 || link->otherwise[0].kind != Statement::Kind::If) break;
        }
        if (!link->otherwise.empty()) {
            line("} else {");
            block(link->otherwise);
        }
        line("}");
    }

    void loop(const Statement& loop) {
        std::string start;
        const bool startsInHeader = loop.start.size() == 1 && loop.start[0].target;
        if (!startsInHeader) {
            for (const Statement& each : loop.start) statement(each);
        }
        names_.openScope();
        if (startsInHeader) start = simple(loop.start[0]);
        std::vector<std::string> steps;
        steps.reserve(loop.step.size());
        for (const Statement& step : loop.step) steps.push_back(simple(step));
        const std::string condition = loop.value ? expressions_.print(loop.value) : "true";
        line(start.empty() && steps.empty() ? fmt::format("while ({}) {{", condition)
                                            : fmt::format("for ({}; {}; {}) {{", start, condition, join(steps, ", ")),
             loop.position);
        block(loop.body);
        line("}", loop.position);
        names_.closeScope();
    }

    const Module& module_;
    Names names_;
    MemoryPrinter memory_;
    ExpressionPrinter expressions_;
    GlslText text_;
    size_t depth_ = 0;
    // By the line that is being put together.
    std::vector<DeclaredName> declared_;
    std::map<const Struct*, std::shared_ptr<const WrittenType>> structures_;
};

}  // namespace

PrintedGlsl printGlsl(const Module& module, const Function& entry, Precision precision) {
    return ModulePrinter(module, precision).run(entry);
}

}  // namespace kiln::metal
