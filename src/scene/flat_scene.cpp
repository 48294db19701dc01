#include "scene/flat_scene.h"

#include <algorithm>
#include <cmath>

#include "core/diagnostic.h"
#include "scene/flattener.h"
#include "scene/keys.h"

namespace kiln::scene {
namespace {

struct Coverage {
    Box surface;
    Box shapes;

    void join(Op op, const Coverage& other) {
        if (op == Op::Intersect) *this = {overlapOf(surface, other.surface), overlapOf(shapes, other.shapes)};
        if (op != Op::Add) return;
        surface.include(other.surface);
        shapes.include(other.shapes);
    }
};

// Folds the shapes' boxes as the device folds their distances.
void measure(FlatScene& flat, std::optional<double> softness) {
    std::vector<Coverage> outer;
    Coverage list;
    double sumOfLogSizes = 0;
    size_t shapes = 0;
    float tightness = 1;
    for (const uint32_t code : flat.steps) {
        const auto op = static_cast<Op>(code & step::opMask);
        const bool isFirst = (code & step::first) != 0;
        if ((code & step::closes) != 0) {
            if (isFirst) continue;
            const Coverage closed = std::exchange(list, outer.back());
            outer.pop_back();
            list.join(op, closed);
            continue;
        }
        if (isFirst) outer.push_back(std::exchange(list, {}));
        const Footprint& shape = flat.footprints[code >> step::recordShift];
        const Box point = {shape.centre, shape.centre};
        list.join(op, {point.grown(shape.bulgedHalf), point.grown(shape.half)});
        sumOfLogSizes += shape.logSize;
        tightness = std::min(tightness, shape.tightness);
        ++shapes;
    }
    flat.tightness = tightness;
    flat.bounds = list.surface;
    flat.shapeBounds = list.shapes.isEmpty() ? list.surface : list.shapes;
    if (flat.bounds.isEmpty()) return;

    const double longest = std::max(largest(flat.bounds.size()), minLength);
    flat.typicalSize = std::min(std::exp(sumOfLogSizes / static_cast<double>(shapes)), longest);
    // Shadow rays advance by the reach, which must not be lost in the size of the scene.
    flat.reach = std::clamp(softness.value_or(flat.typicalSize / 5), longest / 2000, longest);
}

// Goes through two versions of a tree side by side, and replaces the records of the nodes that differ. Each function
// returns false if the change is more than that.
class Patcher {
public:
    explicit Patcher(FlatScene& flat) : flat_(flat), spans_(*flat.spans) {}

    bool patchList(const Nodes& before, const Nodes& after, Context context, uint32_t& span) {
        if (before.size() != after.size()) return false;
        if (after.empty()) return true;
        const size_t listStart = spans_[span].firstRecord;
        context.bulge += spans_[span].bulge * context.least;
        for (size_t index = 0; index < after.size(); ++index, span = spans_[span].next) {
            if (before[index] != after[index] && !patchNode(*before[index], *after[index], context, listStart, span))
                return false;
        }
        return true;
    }

private:
    bool patchNode(const Node& before, const Node& node, const Context& outer, size_t listStart, uint32_t span) {
        if (before.id != node.id || before.shape != node.shape || before.op != node.op || before.blend != node.blend ||
            before.join != node.join || before.hidden != node.hidden || isWarped(before) || isWarped(node) ||
            copyCountOf(before) != copyCountOf(node)) {
            return false;
        }
        if (spans_[span].next == span + 1 || !hasSameKeys(before, node)) return replace(node, outer, listStart, span);
        Context context = outer.inside(node, flat_.selected);
        uint32_t child = span + 1;
        return std::ranges::all_of(copiesOf(node), [&](const Affine& copy) {
            context.worldFromLocal = outer.worldFromLocal * copy * parentFromLocal(node);
            return patchList(before.children, node.children, context, child);
        });
    }

    bool replace(const Node& node, const Context& outer, size_t listStart, uint32_t span) {
        const NodeSpan& old = spans_[span];
        if (countShapes({std::make_shared<const Node>(node)}) > maxShapes) return false;
        FlatScene part{.code = flat_.code, .selected = flat_.selected};
        Flattener flattener(part, old.firstRecord, span);
        flattener.addNode(node, outer, listStart, old.bulge);
        const auto oldSteps = std::span(flat_.steps).subspan(old.firstRecord, old.endRecord - old.firstRecord);
        // An intersection that has no records either empties its list or is left out.
        if ((node.op == Op::Intersect && oldSteps.empty()) || !part.modifiers.empty() ||
            !std::ranges::equal(flattener.spans, std::span(spans_).subspan(span, old.next - span)) ||
            !std::ranges::equal(part.steps, oldSteps)) {
            return false;
        }
        for (size_t index = 0; index < part.records.size(); ++index) {
            const size_t number = old.firstRecord + index;
            Record record = part.records[index];
            if (record.form != flat_.records[number].form || !takeOutline(record, part, flat_.records[number]))
                return false;
            flat_.records.set(number, record);
            flat_.finishes.set(number, part.finishes[index]);
            flat_.footprints.set(number, part.footprints[index]);
            flat_.spheres.set(number, part.spheres[index]);
        }
        flat_.widestBlend = std::max(flat_.widestBlend, part.widestBlend);
        flat_.mostWalls = std::max(flat_.mostWalls, part.mostWalls);
        return true;
    }

    static const ShapeTable& tableOf(const FlatScene& flat, const Record& record) {
        auto table = flat.tables.begin();
        for (size_t row = 0; row < static_cast<size_t>(record.sizes.x); ++table) row += (*table)->rows.size();
        return **table;
    }

    // Points a record at the polygon or the table that the old one had, if they are the same.
    bool takeOutline(Record& record, const FlatScene& part, const Record& old) const {
        const auto form = static_cast<Form>(record.form);
        if (form >= Form::Outline && form <= Form::Mesh) {
            const ShapeTable& table = tableOf(part, record);
            record.sizes.x = old.sizes.x;
            return &table == &tableOf(flat_, old) || (form != Form::Mesh && table.rows == tableOf(flat_, old).rows);
        }
        if (form != Form::Extrude && form != Form::Revolve) return true;
        const auto outline = [](const FlatScene& flat, const Record& of) {
            return std::span(flat.points).subspan(static_cast<size_t>(of.sizes.x), static_cast<size_t>(of.sizes.y));
        };
        const bool isSame = std::ranges::equal(outline(part, record), outline(flat_, old));
        record.sizes.x = old.sizes.x;
        return isSame;
    }

    FlatScene& flat_;
    const std::vector<NodeSpan>& spans_;
};

}  // namespace

std::vector<Affine> copiesOf(const Node& node) {
    std::vector<Affine> copies = {{}};
    const auto multiply = [&](int count, const auto& change) {
        const size_t originals = copies.size();
        for (int number = 1; number < count; ++number) {
            const Affine changed = change(number);
            for (size_t index = 0; index < originals; ++index) copies.push_back(changed * copies[index]);
        }
    };
    const Mat3 axes(1);
    for (int axis = 0; axis < 3; ++axis)
        multiply(node.repeat[axis],
                 [&](int number) { return Affine{axes, axes[axis] * (node.spacing[axis] * number)}; });
    multiply(node.radial, [&](int number) {
        return Affine{
            rotationAbout(axes[static_cast<int>(node.radialAxis)], 2 * std::numbers::pi * number / node.radial)};
    });
    for (int axis = 0; axis < 3; ++axis) {
        Affine reflection;
        reflection.linear[axis][axis] = -1;
        multiply(node.mirror[axis] ? 2 : 1, [&](int) { return reflection; });
    }
    return copies;
}

size_t countShapes(const Nodes& nodes) {
    size_t count = 0;
    for (const NodePtr& node : nodes) {
        if (node->hidden) continue;
        // An empty group counts too, since its copies take time.
        const size_t each = std::max<size_t>(countShapes(node->children), 1);
        count = std::min(count + each * std::min(copyCountOf(*node), maxShapes + 1), maxShapes + 1);
    }
    return count;
}

FlatScene flatten(const Document& document, const std::vector<NodeId>& selected) {
    if (countShapes(document.nodes) > maxShapes) {
        fail(
            R"(with the copies that "repeat", "radial" and "mirror" make, the scene has more than the limit of {} shapes)",
            maxShapes);
    }
    FlatScene flat{.selected = selected};
    Flattener flattener(flat);
    flattener.addList(document.nodes, Context::outermost(document.unit));
    flat.spans = std::make_shared<const std::vector<NodeSpan>>(std::move(flattener.spans));
    measure(flat, document.softness);
    return flat;
}

FlatScene reflatten(const FlatScene& flat, const Document& before, const Document& document,
                    const std::vector<NodeId>& selected) {
    // An intersection with nothing leaves records that no step names.
    if (selected == flat.selected && before.unit == document.unit && flat.records.size() == flat.steps.size()) {
        FlatScene patched = flat;
        uint32_t span = 0;
        if (Patcher(patched).patchList(before.nodes, document.nodes, Context::outermost(document.unit), span)) {
            measure(patched, document.softness);
            return patched;
        }
    }
    return flatten(document, selected);
}

}  // namespace kiln::scene
