#include "studio/editor/formula_form.h"

#include "core/named.h"
#include "core/text.h"
#include "scene/animation/formula.h"
#include "scene/animation/keyframes.h"
#include "scene/key_numbers.h"
#include "scene/scene_file.h"
#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

// One for each key that has numbers and no formula yet, which says just those numbers.
Formulas formulasToOffer(const Node& node) {
    Formulas offered;
    auto offer = [&]<typename Value>(std::string_view key, const Value& value, const Value&, Limits = {}) {
        if constexpr (Numeric<Value> && !OneOf<Value, Box, std::vector<Vec2>, std::vector<Vec4>>) {
            const Numbers numbers = numbersOf(value);
            if (numbers.empty() || hasFormula(node.formulas, key)) return;
            const std::string text = formatValue({.type = {.rows = 3}, .value = numbers, .isColor = Colored<Value>});
            offered.push_back({std::string(key), 0, static_cast<int>(numbers.size()),
                               text.find(',') == std::string::npos ? text : "[" + replaceAll(text, ",", ", ") + "]"});
        }
    };
    forEachKey(node, node, offer);
    return offered;
}

FormulaEdit typedFormula(const Owner& owner, Formula formula) {
    formula.expression = nullptr;
    return [owner, formula](Session& session) {
        const ParseRules rules = rulesWith(session.document().variables);
        const Formula parsed = trim(formula.text).empty() ? formula : parseFormula(formula, rules);
        session.proposeExactly({withFormula(session.document(), owner, parsed), session.selection()});
    };
}

Document withTypedVariable(const Session& session, std::string_view line) {
    const size_t equals = line.find('=');
    if (equals == std::string::npos) fail("type a name and a value, as in wall = 2");
    Document document = session.document();
    document.variables = withVariable(document.variables, std::string(trim(line.substr(0, equals))),
                                      std::string(trim(line.substr(equals + 1))));
    return document;
}

Document withoutVariable(const Session& session, const std::string& name) {
    Document document = session.document();
    forEachFormula(document, [&](const Formula& formula) {
        if (reads(*formula.expression, name)) fail(R"(the expression of a "{}" still uses {})", formula.key, name);
    });
    std::erase_if(document.variables, [&](const Variable& variable) { return variable.name == name; });
    return document;
}

bool drawValueOf(Variable& variable, size_t index) {
    fields::bindNext({Owner::Kind::Variable, index}, variable.formulas, "value");
    const Limits limits = {variable.min.value_or(-maxLength), variable.max.value_or(maxLength)};
    const fields::Dial dial = {variable.min ? (limits.max - limits.min) / 250 : 0.01, limits};
    if (!variable.isColor) return fields::vector(variable.name.c_str(), variable.value, dial, variable.description);
    Numbers shares = variable.value;
    for (double& part : shares) part = std::clamp(part, 0.0, 1.0);
    scene::Color color;
    setNumbers(color, shares);
    if (!fields::color(variable.name.c_str(), color)) return false;
    variable.value = numbersOf(color);
    return true;
}

}  // namespace

void applyTyped(Session& session, const fields::Typed& typed) {
    if (!typed.errors.empty()) throw Error(typed.errors);
    Formula formula = typed.formula;
    const auto put = [&] {
        Document document = session.document();
        if (typed.owner.kind != Owner::Kind::Node) document = withFormula(document, typed.owner, formula);
        for (const NodeId id : typed.owner.kind == Owner::Kind::Node ? session.selection() : Selection()) {
            // The sizes of one shape mean nothing to another.
            const bool isShared = isMaterialKey(formula.key) || formula.key == "position" ||
                                  formula.key == "rotation" || formula.key == "scale" || formula.key == "blend";
            if (isShared || findNode(document, id)->node->shape == session.active()->node->shape)
                document = withFormula(document, {Owner::Kind::Node, id}, formula);
        }
        return document;
    };
    if (typed.owner.kind == Owner::Kind::Variable && !isConstant(*formula.expression)) {
        const Variable& variable = session.document().variables.at(typed.owner.number);
        if (formula.count != std::ssize(variable.value))
            fail("to give {0} an expression, type {0} = ... into Set", variable.name);
        return session.proposeExactly(
            {withTypedVariable(session, variable.name + "=" + formula.text), session.selection()});
    }
    session.proposeExactly({put(), session.selection()});
    // A plain number has now been posed, and stays when its formula goes.
    if (!isConstant(*std::exchange(formula.expression, nullptr))) return;
    session.proposeExactly({put(), session.selection()});
}

FormulaEdit drawNodeFormulas(const Session& session) {
    if (!session.active() || !fields::section("Expressions")) return nullptr;
    const Node& node = *session.active()->node;
    const Owner owner = {Owner::Kind::Node, node.id};
    FormulaEdit edit;
    for (Formula formula : node.formulas) {
        const bool isLane =
            formula.first > 0 || (formula.count == 1 && std::ranges::count(vectorKeys, formula.key) > 0);
        const std::string name = isLane ? fmt::format("{} {}", formula.key, formula.first + 1) : formula.key;
        if (fields::text(name.c_str(), formula.text)) edit = typedFormula(owner, formula);
        ui::tooltip("Clear it to keep the present value");
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo("##add", "Add an expression for…")) {
        for (const Formula& formula : formulasToOffer(node)) {
            if (ImGui::Selectable(formula.key.c_str())) edit = typedFormula(owner, formula);
        }
        ImGui::EndCombo();
    }
    return edit;
}

FormulaEdit drawVariables(const Session& session) {
    FormulaEdit edit;
    const std::vector<Variable>& variables = session.document().variables;
    for (size_t index = 0; index < variables.size(); ++index) {
        Variable variable = variables[index];
        ImGui::PushID(variable.name.c_str());
        if (drawValueOf(variable, index)) {
            edit = [index, variable](Session& edited) {
                Document document = edited.document();
                document.variables[index] = variable;
                edited.propose(std::move(document));
            };
        }
        ImGui::PopID();
    }
    if (std::string line; fields::text("Set", line, "wall = 2")) {
        edit = [line](Session& edited) {
            const std::string name(trim(line.substr(0, line.find('='))));
            const bool removes = trim(line).ends_with('=') && findNamed(edited.document().variables, name);
            edited.proposeExactly(
                {removes ? withoutVariable(edited, name) : withTypedVariable(edited, line), edited.selection()});
        };
    }
    ui::tooltip(
        "Adds or changes a variable: a number, a colour or an expression.\nWith nothing after the =, it removes one.");
    ui::note("Type a variable's name, or an expression such as 2 * wall, into any number field to make it follow.");
    return edit;
}

}  // namespace kiln::editor
