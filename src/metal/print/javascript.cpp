#include "metal/print/javascript.h"

#include "core/text.h"
#include "metal/embedded.h"
#include "metal/print/script_expressions.h"

namespace kiln::metal {
namespace {

class ScriptPrinter {
public:
    std::string run(const Module& module, const Function& entry, const std::vector<const Variable*>& uniforms) {
        std::string globals;
        for (const auto& definition : module.definitions) {
            if (const auto* const* function = std::get_if<Function*>(&definition)) {
                define(**function);
                continue;
            }
            const Variable& variable = *std::get<const Variable*>(definition);
            const std::string name = expressions_.declare(variable);
            text_ += fmt::format("let {};\n", name);
            if (variable.storage == Variable::Storage::Uniform) continue;
            globals +=
                fmt::format("{} = {};\n", name,
                            expressions_.print(variable.sources.empty() ? zero(variable.type) : variable.sources[0]));
        }
        std::string settings;
        for (size_t i = 0; i < uniforms.size(); ++i) {
            int scalar = 0;
            const auto next = [&] { return fmt::format("values[{}][{}]", i, scalar++); };
            settings += fmt::format("_{} = {};\n", names_.of(uniforms[i]), expressions_.build(uniforms[i]->type, next));
        }
        return fmt::format("(() => {{\n{}\n{}{}return {{call: _{}, set(values) {{\n{}{}}}}};\n}})()",
                           embedded::metal_library_js, expressions_.helpers(), text_, names_.of(&entry), settings,
                           globals);
    }

private:
    using Kind = Statement::Kind;

    void define(const Function& function) {
        const std::string name = names_.declare(&function, function.name);
        names_.openScope();
        std::vector<std::string> parameters;
        parameters.reserve(function.parameters.size());
        for (const Variable* parameter : function.parameters) parameters.push_back(expressions_.declare(*parameter));
        Block body = function.body;
        if (!function.result.isVoid() && (body.empty() || body.back().kind != Kind::Return)) {
            body.push_back({.kind = Kind::Return, .value = zero(function.result)});
        }
        text_ += fmt::format("function _{}({}) {}\n", name, join(parameters, ", "), block(body));
        names_.closeScope();
    }

    // No name hides another, so `var` will do; unlike `let`, it allows a switch to jump past a declaration.
    std::string simple(const Statement& statement) {
        if (statement.kind == Kind::Evaluate) return expressions_.print(statement.value);
        const Expr& target = statement.target;
        const std::string value = expressions_.print(statement.value ? statement.value : zero(target->type));
        if (statement.kind == Kind::Assign) return expressions_.assignment(target, value);
        return fmt::format("var {} = {}", expressions_.declare(*target->variable), value);
    }

    std::string block(const Block& statements) {
        names_.openScope();
        std::string text = "{\n";
        for (const Statement& each : statements) text += statement(each) + "\n";
        names_.closeScope();
        return text + "}";
    }

    std::string loop(const Statement& loop) {
        std::string start;
        for (const Statement& each : loop.start) start += statement(each) + "\n";
        std::vector<std::string> steps;
        steps.reserve(loop.step.size());
        for (const Statement& step : loop.step) steps.push_back(simple(step));
        const std::string condition = loop.value ? expressions_.print(loop.value) : "";
        return fmt::format("{}for (; {}; {}) {}", start, condition, join(steps, ", "), block(loop.body));
    }

    std::string statement(const Statement& statement) {
        const std::string value =
            statement.value && !statement.target && statement.kind != Kind::Loop && statement.kind != Kind::Evaluate
                ? expressions_.print(statement.value)
                : "";
        switch (statement.kind) {
            case Kind::If: {
                const std::string whenTrue = fmt::format("if ({}) {}", value, block(statement.body));
                return statement.otherwise.empty() ? whenTrue : whenTrue + " else " + block(statement.otherwise);
            }
            case Kind::Loop: return loop(statement);
            case Kind::DoWhile: return fmt::format("do {} while ({});", block(statement.body), value);
            case Kind::Switch: return fmt::format("switch ({}) {}", value, block(statement.body));
            case Kind::Case: return statement.value ? "case " + value + ":" : "default:";
            case Kind::Break: return "break;";
            case Kind::Continue: return "continue;";
            case Kind::Return: return "return " + value + ";";
            default: return simple(statement) + ";";
        }
    }

    Names names_;
    ScriptExpressions expressions_{names_};
    std::string text_;
};

}  // namespace

std::string printJavaScript(const Module& module, const Function& entry, const std::vector<const Variable*>& uniforms) {
    return ScriptPrinter().run(module, entry, uniforms);
}

}  // namespace kiln::metal
