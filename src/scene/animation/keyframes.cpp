#include "scene/animation/keyframes.h"

#include "expression/key_edits.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/edit/edits.h"
#include "scene/key_numbers.h"
#include "scene/keys.h"

namespace kiln::scene {
namespace {

Formula withExpression(Formula formula, Expression expression) {
    formula.text = format(expression);
    formula.expression = std::make_shared<const Expression>(std::move(expression));
    return formula;
}

Expression keyValue(Numbers numbers, bool isColor) {
    if (!isColor) {
        for (double& number : numbers) number = std::round(number * 1e6) / 1e6 + 0.0;
        return constantExpression(numbers);
    }
    Color color;
    setNumbers(color, numbers);
    return parseExpression(fmt::format("#{:02x}{:02x}{:02x}", color.channels[0], color.channels[1], color.channels[2]));
}

// A new key at either end eases, as animators expect.
Formula withKeyAt(const Formula& formula, double time, Expression value) {
    std::vector<Key> keys = formula.expression ? keysOf(*formula.expression) : std::vector<Key>();
    const size_t count = keys.size();
    keys = withKey(std::move(keys), time, std::move(value));
    if (const size_t index = *keyAt(keys, time); keys.size() > count && count > 0 && (index == 0 || index == count))
        keys[std::max<size_t>(index, 1)].easing = {Easing::Kind::Ease};
    return withExpression(formula, keysExpression(std::move(keys)));
}

bool isOnlyKeys(const Formula& formula) {
    return findEditableKeys(*formula.expression) == formula.expression.get();
}

void put(Formulas& formulas, const Formula& formula) {
    std::erase_if(formulas, [&](const Formula& old) {
        return old.key == formula.key && old.first < formula.first + formula.count &&
               formula.first < old.first + old.count;
    });
    if (formula.expression) formulas.push_back(formula);
}

class Keyer {
public:
    Keyer(double time, bool startsKeys) : time_(time), startsKeys_(startsKeys) {}

    // One key's numbers before the edit, after it, and as its formulas give them.
    void keyNumbers(Formulas& formulas, std::string_view key, const Numbers& before, const Numbers& edited,
                    const Numbers& posed, bool isColor, bool mayStart) {
        const int length = static_cast<int>(edited.size());
        std::erase_if(formulas,
                      [&](const Formula& each) { return each.key == key && each.first + each.count > length; });
        const bool isWhole = !hasFormula(formulas, key);
        for (int first = 0; first < length;) {
            const Formula* given = findFormula(formulas, key, first);
            Formula formula = given ? *given : Formula{std::string(key), first, isWhole ? length : 1};
            const auto part = [&](const Numbers& all) {
                return Numbers(all.begin() + formula.first, all.begin() + formula.first + formula.count);
            };
            first += formula.count;
            if (given ? part(edited) == part(posed) : !startsKeys_ || !mayStart) continue;
            if (!given && before.size() == edited.size()) {
                if (part(edited) == part(before)) continue;
                if (time_ > 0) formula = withKeyAt(formula, 0, keyValue(part(before), isColor));
            }
            if (given && !isOnlyKeys(formula)) {
                heldKey = key;
            } else {
                put(formulas, withKeyAt(formula, time_, keyValue(part(edited), isColor)));
            }
        }
    }

    template <typename Part>
    void keyPart(const Part& before, Part& edited, const Part& posed) {
        const auto numbersIn = [&](const Part& part) {
            std::vector<Numbers> all;
            auto collect = [&]<typename Value>(std::string_view, const Value& value, const Value&, Limits = {}) {
                if constexpr (Numeric<Value>) all.push_back(numbersOf(value));
            };
            forEachKey(part, edited, collect);
            return all;
        };
        const std::vector<Numbers> was = numbersIn(before);
        const std::vector<Numbers> given = numbersIn(posed);
        size_t index = 0;
        auto keyValues = [&]<typename Value>(std::string_view key, const Value& value, const Value&, Limits = {}) {
            if constexpr (Numeric<Value>) {
                const bool mayStart =
                    !OneOf<Value, bool, int, std::array<int, 3>, Box, std::vector<Vec2>, std::vector<Vec4>> &&
                    key != "length" && key != "pivot" && key != "lipschitz";
                keyNumbers(edited.formulas, key, was[index], numbersOf(value), given[index], Colored<Value>, mayStart);
                ++index;
            }
        };
        forEachKey(edited, edited, keyValues);
    }

    // A node that is new, or has moved in the tree, is left alone.
    void keyNodes(const Nodes& before, Nodes& edited, const Nodes& posed) {
        for (size_t index = 0; index < std::min(before.size(), edited.size()); ++index) {
            if (before[index] == edited[index] && edited[index] == posed[index]) continue;
            if (before[index]->id != edited[index]->id) continue;
            Node node = *edited[index];
            keyPart(*before[index], node, *posed[index]);
            keyNodes(before[index]->children, node.children, posed[index]->children);
            edited[index] = std::make_shared<const Node>(std::move(node));
        }
    }

    std::string heldKey;

private:
    double time_;
    bool startsKeys_;
};

}  // namespace

std::vector<OwnedFormula> formulasOf(const Document& document, const Selection& selection, size_t most) {
    using Kind = Owner::Kind;
    std::vector<OwnedFormula> found;
    const auto add = [&](const auto& part, const Owner& owner, const std::string& name) {
        for (const Formula& formula : part.formulas) {
            const bool isLane = formula.first > 0 || (formula.count == 1 && owner.kind != Kind::Environment &&
                                                      std::ranges::count(vectorKeys, formula.key) > 0);
            const std::string lane = formula.key == "points" || formula.first > 2
                                         ? std::to_string(formula.first)
                                         : std::string(1, "xyz"[formula.first]);
            const std::string label = fmt::format("{}{}{}", name, formula.key, isLane ? " " + lane : "");
            if (found.size() < most)
                found.push_back({owner, formula, label, formula.key == "color" || formula.key == "background"});
        }
    };
    const auto addNodes = [&](const auto& self, const Nodes& nodes, bool isWanted) -> void {
        for (const NodePtr& node : nodes) {
            const bool isChosen = isWanted || isSelected(selection, node->id);
            if (isChosen && !node->formulas.empty()) add(*node, {Kind::Node, node->id}, labelOf(*node) + " ");
            self(self, node->children, isChosen);
        }
    };
    addNodes(addNodes, document.nodes, selection.empty());
    for (size_t index = 0; index < document.variables.size(); ++index) {
        const Variable& variable = document.variables[index];
        if (!variable.formulas.empty())
            found.push_back({{Kind::Variable, index}, variable.formulas[0], variable.name, variable.isColor});
    }
    if (document.camera) add(*document.camera, {Kind::Camera}, "camera ");
    for (size_t index = 0; index < document.lights.size(); ++index)
        add(document.lights[index], {Kind::Light, index}, fmt::format("light {} ", index + 1));
    if (document.environment) add(*document.environment, {Kind::Environment}, "environment ");
    add(document.ground, {Kind::Ground}, "ground ");
    add(document, {Kind::Scene}, "");
    return found;
}

Document withFormula(Document document, const Owner& owner, const Formula& formula) {
    const auto change = [&](auto& part) { put(part.formulas, formula); };
    switch (owner.kind) {
        case Owner::Kind::Scene: change(document); break;
        case Owner::Kind::Camera: change(document.camera.value()); break;
        case Owner::Kind::Ground: change(document.ground); break;
        case Owner::Kind::Environment: change(document.environment.value()); break;
        case Owner::Kind::Light: change(document.lights.at(owner.number)); break;
        case Owner::Kind::Variable: change(document.variables.at(owner.number)); break;
        case Owner::Kind::Node: return changed(std::move(document), {static_cast<NodeId>(owner.number)}, change);
    }
    return document;
}

Document withKeys(Document document, const OwnedFormula& owned, std::vector<Key> keys) {
    Formula formula = owned.formula;
    const Expression& whole = *owned.formula.expression;
    const Expression& old = *findEditableKeys(whole);
    if (keys.empty() && &old == &whole) {
        formula.expression = nullptr;
    } else {
        const Expression part = keys.empty() ? old.operands[1] : keysExpression(std::move(keys));
        formula = withExpression(formula, withPartReplaced(whole, old, part));
    }
    return withFormula(std::move(document), owned.owner, formula);
}

Document withPlaceKeyed(Document document, const Selection& selection, double time) {
    return changed(std::move(document), selection, [&](Node& node) {
        for (const auto& [key, value] :
             {std::pair{"position", node.position}, {"rotation", node.rotation}, {"scale", node.scale}}) {
            const Formula* given = findFormula(node.formulas, key, 0);
            if (hasFormula(node.formulas, key) && (!given || given->count != 3 || !isOnlyKeys(*given))) continue;
            put(node.formulas, withKeyAt(given ? *given : Formula{key, 0, 3}, time, keyValue(numbersOf(value), false)));
        }
    });
}

KeyedEdit keyed(const Document& before, Document edited, double time, bool startsKeys) {
    Keyer keyer(time, startsKeys);
    const Document posed = posedAt(edited, time).document;
    bool hasNewValues = false;
    for (size_t index = 0; index < std::min(before.variables.size(), edited.variables.size()); ++index) {
        Variable& variable = edited.variables[index];
        const Numbers& was = before.variables[index].value;
        if (variable.name != before.variables[index].name) continue;
        hasNewValues = hasNewValues || variable.value != was || variable.value != posed.variables[index].value;
        keyer.keyNumbers(variable.formulas, "value", was, variable.value, posed.variables[index].value,
                         variable.isColor, true);
    }
    // Then the other numbers differ only because they follow the variables.
    if (hasNewValues) return {std::move(edited), keyer.heldKey};

    keyer.keyPart(before, edited, posed);
    keyer.keyPart(before.ground, edited.ground, posed.ground);
    if (before.camera && edited.camera) keyer.keyPart(*before.camera, *edited.camera, *posed.camera);
    if (before.environment && edited.environment)
        keyer.keyPart(*before.environment, *edited.environment, *posed.environment);
    for (size_t index = 0; before.lights.size() == edited.lights.size() && index < edited.lights.size(); ++index)
        keyer.keyPart(before.lights[index], edited.lights[index], posed.lights[index]);
    keyer.keyNodes(before.nodes, edited.nodes, posed.nodes);
    return {std::move(edited), keyer.heldKey};
}

}  // namespace kiln::scene
