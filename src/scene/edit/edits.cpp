#include "scene/edit/edits.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/named.h"
#include "core/text.h"
#include "scene/animation/formula.h"
#include "scene/edit/transforms.h"
#include "scene/flat_scene.h"
#include "scene/keys.h"
#include "scene/scene_file.h"
#include "scene/shapes/warps.h"

namespace kiln::scene {
namespace {

void limit(double& number, const Limits& limits) {
    number = std::clamp(std::isnan(number) ? 0 : number, limits.min, limits.max);
    if (limits.excludesZero && std::abs(number) < minLength) number = std::copysign(minLength, number);
}

void limit(int& count, const Limits& limits) {
    count = static_cast<int>(std::clamp<double>(count, limits.min, limits.max));
}

template <typename Value>
void limit(Value& value, const Limits& limits) {
    if constexpr (std::is_same_v<Value, Vec3> || std::is_same_v<Value, std::array<int, 3>>) {
        for (int axis = 0; axis < 3; ++axis) limit(value[axis], limits);
    } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
        if (value) limit(*value, limits);
    } else if constexpr (std::is_same_v<Value, Box>) {
        value.low = glm::clamp(value.low, -maxLength, maxLength - 1);
        value.high = glm::clamp(value.high, value.low + 2 * minLength, Vec3(maxLength));
    }
}

NodePtr withChildren(const NodePtr& group, Nodes children) {
    if (children == group->children) return group;
    Node node = *group;
    node.children = std::move(children);
    return std::make_shared<const Node>(std::move(node));
}

Nodes changedList(Nodes nodes, const Selection& selection, const std::function<void(Node&)>& change) {
    for (NodePtr& node : nodes) {
        if (!node->children.empty()) node = withChildren(node, changedList(node->children, selection, change));
        if (!isSelected(selection, node->id)) continue;
        Node edited = *node;
        change(edited);
        node = sealed(std::move(edited));
    }
    return nodes;
}

// Nodes that stay are moved and not copied, since each copy would touch the node's memory.
Nodes replacedList(Nodes nodes, const Placed& within, const Selection& selection,
                   const std::function<Nodes(const Placed&)>& replace) {
    Nodes result;
    result.reserve(nodes.size());
    for (NodePtr& node : nodes) {
        if (isSelected(selection, node->id)) {
            for (NodePtr& replacement : replace({node, within.group, within.outer, within.depth}))
                result.push_back(std::move(replacement));
        } else if (node->children.empty()) {
            result.push_back(std::move(node));
        } else {
            const Placed inner = {nullptr, node->id, within.outer.inside(*node), within.depth + 1};
            result.push_back(withChildren(node, replacedList(node->children, inner, selection, replace)));
        }
    }
    return result;
}

int nestingOf(const Nodes& nodes) {
    int deepest = 0;
    for (const NodePtr& node : nodes) {
        if (node->shape == Shape::Group) deepest = std::max(deepest, 1 + nestingOf(node->children));
    }
    return deepest;
}

Document withinNestingLimit(Document document) {
    if (nestingOf(document.nodes) > maxGroupDepth) fail("groups cannot nest more than {} deep", maxGroupDepth);
    return document;
}

Nodes joined(Nodes first, const Nodes& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Document inserted(Document document, const Nodes& nodes, Slot slot) {
    if (slot.target == 0) document.nodes = joined(std::move(document.nodes), nodes);
    return withinNestingLimit(replaced(std::move(document), {slot.target}, [&](const Placed& target) -> Nodes {
        if (slot.target == 0) return {target.node};
        if (slot.side == Slot::Side::Inside && target.node->shape == Shape::Group)
            return {withChildren(target.node, joined(target.node->children, nodes))};
        return slot.side == Slot::Side::Before ? joined(nodes, {target.node}) : joined({target.node}, nodes);
    }));
}

Nodes withNewIds(Nodes nodes) {
    for (NodePtr& node : nodes) {
        Node copy = *node;
        copy.id = newNodeId();
        copy.children = withNewIds(std::move(copy.children));
        node = sealed(std::move(copy));
    }
    return nodes;
}

bool hasCopies(const Node& node) {
    return node.repeat != Node().repeat || node.radial > 1 || node.mirror != Node().mirror;
}

bool hasCopiesInSamePlaces(const Node& node, const Frame& from, const Node& moved, const Frame& to) {
    return std::ranges::all_of(copiesOf(node), [&](const Affine& copy) {
        const Affine before = from.worldFromLocal * copy * parentFromLocal(node);
        const Affine after = to.worldFromLocal * copy * parentFromLocal(moved);
        return std::ranges::all_of(std::array{Vec3(0), Vec3(1, 2, 3)}, [&](const Vec3& point) {
            return glm::distance(before(point), after(point)) < 1e-4 * (1 + glm::length(before(point)));
        });
    });
}

// Copies are made about the origin and the axes of a node's group. If the new group's would move them, the node gets a
// group of its own that lies as the old one did.
Node carried(const Node& node, const Frame& from, const Frame& to) {
    Node plain = reframed(node, from, to);
    if (!hasCopies(node) || hasCopiesInSamePlaces(node, from, plain, to)) return plain;
    Node inner = node;
    Node holder = {.id = newNodeId(),
                   .name = node.name,
                   .shape = Shape::Group,
                   .op = std::exchange(inner.op, Op::Add),
                   .join = node.join,
                   .blend = node.blend,
                   .color = node.color};
    holder.children = {sealed(std::move(inner))};
    return reframed(std::move(holder), from, to);
}

Nodes carriedInto(const std::vector<Placed>& nodes, const Frame& frame) {
    Nodes all;
    all.reserve(nodes.size());
    for (const Placed& placed : nodes) all.push_back(sealed(carried(*placed.node, placed.outer, frame)));
    return all;
}

// A name that is taken gets the next free number: "arm", "arm 2", "arm 3".
Document withDistinctNames(Document document, const Selection& fresh) {
    std::set<std::string> taken;
    forEachNode(document, [&](const Placed& placed) {
        if (!isSelected(fresh, placed.node->id)) taken.insert(placed.node->name);
        return true;
    });
    return changed(std::move(document), fresh, [&](Node& node) {
        std::string_view stem = node.name;
        const std::string_view last = takeLastWord(stem);
        const bool isNumbered = !trim(stem).empty() && last.find_first_not_of("0123456789") == std::string::npos;
        const std::string base(isNumbered ? trim(stem) : node.name);
        for (int number = 2; !node.name.empty() && !taken.insert(node.name).second; ++number)
            node.name = fmt::format("{} {}", base, number);
    });
}

void checkCanCarry(const Node& node, const Frame& from, const Frame& to) {
    const Affine& a = from.worldFromLocal;
    const Affine& b = to.worldFromLocal;
    if (hasAnimatedPlace(node) && (a.linear != b.linear || a.offset != b.offset))
        fail(
            "\"{}\" would jump, since its placement follows an expression and the two groups have different transforms",
            labelOf(node));
}

void checkCanUngroup(const Placed& placed) {
    const Node& group = *placed.node;
    if (!group.formulas.empty())
        fail("ungrouping \"{}\" would lose the expression of its \"{}\"", labelOf(group), group.formulas[0].key);
    if (isWarped(group)) fail("ungrouping \"{}\" would lose its taper, twist or bend", labelOf(group));
    for (const NodePtr& child : group.children) checkCanCarry(*child, placed.inner(), placed.outer);
}

void inherit(Node& child, const Node& group, bool isFirst) {
    if (!child.color) child.color = group.color;
    for (const auto number : materialNumbers) {
        if (!(child.*number)) child.*number = group.*number;
    }
    child.hidden = child.hidden || group.hidden;
    if (child.chamfer == 0 && hasChamfer(child.shape)) child.chamfer = group.chamfer;
    if (child.op == Op::Add) {
        const bool actsOneByOne = group.op == Op::Subtract || group.op == Op::Paint;
        if (isFirst || (actsOneByOne && child.blend == 0))
            std::tie(child.blend, child.join) = std::tie(group.blend, group.join);
        if (actsOneByOne || group.children.size() == 1) child.op = group.op;
        if (child.shell == 0) child.shell = group.shell;
    }
    if (hasCopies(child)) return;
    child.repeat = group.repeat;
    child.spacing = group.spacing;
    child.radial = group.radial;
    child.radialAxis = group.radialAxis;
    child.mirror = group.mirror;
}

}  // namespace

NodePtr sealed(Node node) {
    auto key = [](std::string_view, auto& value, const auto&, const Limits& limits = {}) { limit(value, limits); };
    forEachKey(node, node, key);
    for (Vec2& point : node.points)
        point = glm::clamp(point, {node.shape == Shape::Revolve ? 0 : -maxLength, -maxLength}, Vec2(maxLength));
    for (Vec4& point : node.controlPoints) point = glm::clamp(point, Vec4(Vec3(-maxLength), 0), Vec4(maxLength));
    std::erase_if(node.smooth, [&](int number) { return number >= std::ssize(node.points); });
    if (node.shape == Shape::Thread) {
        node.diameter = std::max(node.diameter, 4 * minLength);
        node.pitch = std::min(node.pitch, node.diameter / 4);
    }
    return std::make_shared<const Node>(std::move(node));
}

Document changed(Document document, const Selection& selection, const std::function<void(Node&)>& change) {
    document.nodes = changedList(std::move(document.nodes), selection, change);
    return document;
}

Document replaced(Document document, const Selection& selection, const std::function<Nodes(const Placed&)>& replace) {
    document.nodes = replacedList(std::move(document.nodes), {}, selection, replace);
    return document;
}

Draft added(Document document, const Nodes& nodes, Slot slot) {
    const Nodes fresh = withNewIds(nodes);
    return {inserted(std::move(document), fresh, slot), selectionOf(fresh)};
}

Document removed(Document document, const Selection& selection) {
    return replaced(std::move(document), selection, [](const Placed&) { return Nodes(); });
}

Draft duplicated(Document document, const Selection& selection) {
    Nodes copies;
    document = replaced(std::move(document), selection, [&](const Placed& placed) {
        return Nodes{placed.node, copies.emplace_back(withNewIds({placed.node}).front())};
    });
    return {withDistinctNames(std::move(document), selectionOf(copies)), selectionOf(copies)};
}

Document moved(Document document, const Selection& selection, Slot slot) {
    Document rest = removed(document, selection);
    const std::optional<Placed> target = findNode(rest, slot.target);
    // A node cannot go beside or inside itself.
    if (slot.target != 0 && !target) return document;
    const bool entersGroup = target && slot.side == Slot::Side::Inside && target->node->shape == Shape::Group;
    const Frame frame = entersGroup ? target->inner() : target.value_or(Placed()).outer;
    const std::vector<Placed> members = outermost(document, selection);
    for (const Placed& member : members) checkCanCarry(*member.node, member.outer, frame);
    return inserted(std::move(rest), carriedInto(members, frame), slot);
}

Draft grouped(Document document, const Selection& selection) {
    const std::vector<Placed> members = outermost(document, selection);
    if (members.empty()) return {std::move(document), selection};
    const Placed& first = members.front();
    Node group = defaultNode(Shape::Group);
    group.id = newNodeId();
    // Copies and formulas go by a group's origin, so that must not move from under them.
    const auto needsOrigin = [](const Placed& member) {
        return hasCopies(*member.node) || hasAnimatedPlace(*member.node);
    };
    if (std::ranges::none_of(members, needsOrigin))
        group.position = tidied(first.outer.worldFromLocal.inverse()(pivotOf(members)));
    for (const Placed& member : members) checkCanCarry(*member.node, member.outer, first.outer);
    group.children = carriedInto(members, first.outer.inside(group));
    if (std::ranges::all_of(members, [](const Placed& member) { return member.node->op == Op::Subtract; })) {
        group.op = Op::Subtract;
        group.children =
            changedList(group.children, selectionOf(group.children), [](Node& node) { node.op = Op::Add; });
    }
    group.blend = first.node->blend;
    group.join = first.node->join;
    const Nodes made = {sealed(std::move(group))};
    const auto replace = [&](const Placed& member) { return member.node == first.node ? made : Nodes(); };
    return {withinNestingLimit(replaced(std::move(document), selection, replace)), selectionOf(made)};
}

Draft ungrouped(Document document, const Selection& selection) {
    Nodes freed;
    document = replaced(std::move(document), selection, [&](const Placed& placed) {
        const Node& group = *placed.node;
        if (group.shape == Shape::Group) checkCanUngroup(placed);
        Nodes children;
        if (group.shape != Shape::Group) children.push_back(placed.node);
        for (const NodePtr& node : group.children) {
            Node child = carried(*node, placed.inner(), placed.outer);
            inherit(child, group, children.empty());
            children.push_back(sealed(std::move(child)));
        }
        freed = joined(std::move(freed), children);
        return children;
    });
    return {std::move(document), selectionOf(freed)};
}

std::string copiedText(const Document& document, const Selection& selection) {
    Document copied{.nodes = carriedInto(outermost(document, selection), {})};
    bool readsVariables = false;
    forEachFormula(copied, [&](const Formula& formula) {
        for (const Variable& variable : document.variables)
            readsVariables = readsVariables || reads(*formula.expression, variable.name);
    });
    if (readsVariables) copied.variables = document.variables;
    return formatScene(copied);
}

Draft pasted(Document document, const std::string& text) {
    if (text.find("\"kiln\"") == std::string::npos) fail("the clipboard holds no shapes");
    const Document copied = parseScene({{}, "the clipboard", text}, [](const Diagnostic&) {});
    for (const Variable& variable : copied.variables) {
        const Variable* own = findNamed(document.variables, variable.name);
        if (own && own->value.size() != variable.value.size())
            fail("the clipboard's variable \"{}\" has another number of components than this scene's", variable.name);
        if (!own) document.variables.push_back(variable);
    }
    if (document.variables.size() > maxVariables) fail("a scene may have at most {} variables", maxVariables);
    Draft draft = added(std::move(document), copied.nodes);
    draft.document = withDistinctNames(std::move(draft.document), draft.selection);
    return draft;
}

}  // namespace kiln::scene
