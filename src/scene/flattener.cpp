#include "scene/flattener.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "core/diagnostic.h"
#include "scene/geometry.h"

namespace kiln::scene {
namespace {

// Squares of lengths must stay within a float.
constexpr double maxWorldLength = 1e12;
constexpr float unboundedRadius = 1e30F;

// A smooth minimum dips by at most k/4, and any chain of them by less than its largest k.
double bulgeOf(const Nodes& nodes) {
    double greatest = 0;
    double sum = 0;
    for (const NodePtr& node : nodes) {
        greatest = std::max(greatest, node->op == Op::Subtract ? 0 : node->blend);
        sum += node->blend / 4 * static_cast<double>(copyCountOf(*node));
    }
    return std::min(greatest, sum);
}

// An animation may shrink a shape to nothing.
bool hasVanished(const Node& node) {
    if (node.formulas.empty() || node.op == Op::Intersect) return false;
    const Vec3 measures = {node.radius, node.tube, node.height};
    return smallest(glm::min(glm::min(measures, node.size), glm::abs(node.scale))) <= minLength;
}

}  // namespace

size_t copyCountOf(const Node& node) {
    const auto mirrors = std::ranges::count(node.mirror, true);
    return (static_cast<size_t>(node.repeat[0]) * node.repeat[1] * node.repeat[2] * node.radial) << mirrors;
}

Context Context::outermost(Unit unit) {
    return {.finish = {.color = glm::vec4(defaultColor.linear(), defaultRoughness),
                       .absorption = static_cast<float>(defaultAbsorption(unit))}};
}

Context Context::inside(const Node& node, const std::vector<NodeId>& selected) const {
    Context inner = *this;
    inner.least *= smallest(glm::abs(node.scale));
    inner.greatest *= largest(glm::abs(node.scale));
    inner.walls += node.shell * inner.least;
    inner.cuts = cuts || node.op == Op::Subtract;
    inner.intersects = intersects || node.op == Op::Intersect;
    Finish& own = inner.finish;
    if (node.color) own.color = glm::vec4(node.color->linear(), own.color.w);
    const std::array numbers = {&own.color.w,      &own.metalness, &own.specular,   &own.coat,
                                &own.transmission, &own.ior,       &own.absorption, &own.emission};
    for (size_t index = 0; index < numbers.size(); ++index)
        *numbers[index] = static_cast<float>((node.*materialNumbers[index]).value_or(*numbers[index]));
    own.node = node.id;
    if (std::ranges::binary_search(selected, node.id)) own.isSelected = 1;
    return inner;
}

void Flattener::addList(const Nodes& nodes, Context context) {
    const double bulge = bulgeOf(nodes);
    context.bulge += bulge * context.least;
    const size_t start = stepCount();
    for (const NodePtr& node : nodes) addNode(*node, context, start, bulge);
}

void Flattener::addNode(const Node& node, const Context& outer, size_t listStart, double bulge) {
    const size_t span = spans.size();
    const size_t before = stepCount();
    spans.push_back({.firstRecord = recordCount(), .bulge = bulge});
    if (!node.hidden && !hasVanished(node) && (node.op == Op::Add || before > listStart)) {
        addCopies(node, outer, listStart);
        if (node.op == Op::Intersect && stepCount() == before)
            flat_.steps.resize(std::max(listStart, recordsBefore_) - recordsBefore_);
    }
    spans[span].endRecord = recordCount();
    spans[span].next = spansBefore_ + spans.size();
}

// Copies add or subtract one after another. To intersect, they are first joined.
void Flattener::addCopies(const Node& node, const Context& outer, size_t listStart) {
    Context context = outer.inside(node, flat_.selected);
    const double blend = node.blend * outer.least;
    flat_.widestBlend = std::max(flat_.widestBlend, blend);
    flat_.mostWalls = std::max(flat_.mostWalls, context.walls);
    const uint32_t how = static_cast<uint32_t>(node.op) | (node.op != Op::Add && !node.color ? step::keepsFinish : 0);
    const Affine placement = parentFromLocal(node);
    lineage_.emplace_back(&node, 0);
    if (copyCountOf(node) == 1) {
        context.worldFromLocal = outer.worldFromLocal * placement;
        addCopy(node, context, how, blend, listStart);
    } else {
        const bool isJoined = node.op == Op::Intersect;
        const size_t start = isJoined ? stepCount() : listStart;
        for (const Affine& copy : copiesOf(node)) {
            context.worldFromLocal = outer.worldFromLocal * copy * placement;
            addCopy(node, context, isJoined ? 0 : how, blend, start);
            ++lineage_.back().second;
        }
        if (isJoined && stepCount() > start) close(how, blend, 0);
    }
    lineage_.pop_back();
}

void Flattener::addCopy(const Node& node, const Context& context, uint32_t how, double blend, size_t listStart) {
    const size_t start = stepCount();
    if (start == listStart) how |= step::first;
    if (node.shape != Shape::Group) return addShape(node, context, how, blend);
    addList(node.children, context);
    // A group at the head of a list simply goes on as that list.
    if (stepCount() > start && (start > listStart || node.shell > 0)) close(how, blend, node.shell * context.least);
}

void Flattener::close(uint32_t how, double blend, double shell) {
    add(how | step::closes, {.blend = static_cast<float>(blend), .shell = static_cast<float>(shell)}, {}, {},
        unboundedRadius);
}

void Flattener::add(uint32_t how, const Record& record, const Finish& finish, const Footprint& footprint,
                    float radius) {
    flat_.steps.push_back(recordCount() << step::recordShift | how);
    flat_.records.add(record);
    flat_.finishes.add(finish);
    flat_.footprints.add(footprint);
    flat_.spheres.add(glm::vec4(footprint.centre, radius));
    if (lineages) lineages->push_back(lineage_);
}

void Flattener::addShape(const Node& node, const Context& context, uint32_t how, double blend) {
    const Geometry geometry = geometryOf(node);
    Affine worldFromForm = {context.worldFromLocal.linear, context.worldFromLocal(geometry.centre)};
    for (int axis = 0; axis < 3; ++axis) worldFromForm.linear[axis] *= geometry.stretch[axis];
    const double least = context.least * smallest(geometry.stretch);
    const double greatest = context.greatest * largest(geometry.stretch);

    Record record{.sizes = geometry.sizes,
                  .form = static_cast<uint32_t>(geometry.form),
                  .distanceScale = static_cast<float>(least),
                  .blend = static_cast<float>(blend),
                  .shell = static_cast<float>(node.shell * context.least)};
    const Affine formFromWorld = worldFromForm.inverse();
    const Mat3 inverseRows = glm::transpose(formFromWorld.linear);
    for (int row = 0; row < 3; ++row)
        record.localFromWorld[row] = glm::vec4(inverseRows[row], formFromWorld.offset[row]);
    if (hasPoints(node.shape))
        record.sizes = glm::vec4(pointsOf(node), node.points.size(), record.sizes.z, record.sizes.w);
    if (node.shape == Shape::Code) record.form += codeNumberOf(node);

    const Hull& hull = geometry.hull;
    const Mat3 rows = glm::transpose(worldFromForm.linear);
    const Vec3 centre = context.worldFromLocal(localBounds(node).centre());
    const double radius = (glm::length(hull.half + Vec3(hull.disc, 0, 0)) + hull.ball) * greatest;
    if (radius + glm::length(centre) > maxWorldLength || least < 1 / maxWorldLength)
        fail("the \"scale\" of \"{}\" and its groups makes it too large or too small to draw", labelOf(node));

    const bool isExact = least > greatest * (1 - 1e-9);
    const bool hasSphere = isExact && (how & step::opMask) != static_cast<uint32_t>(Op::Intersect);
    if (context.cuts || (context.intersects && context.finish.isSelected != 0)) flat_.voids.push_back(recordCount());
    const Vec3 half = halfSizeOf(hull, rows, 0);
    const Footprint footprint = {centre,
                                 half,
                                 halfSizeOf(hull, rows, context.bulge / least),
                                 std::log(std::max(glm::dot(half, Vec3(2.0 / 3)), minLength)),
                                 static_cast<float>(radius),
                                 static_cast<float>(least / greatest)};
    add(how, record, context.finish, footprint, hasSphere ? static_cast<float>(radius + blend) : unboundedRadius);
    ++flat_.shapeCount;
}

size_t Flattener::pointsOf(const Node& node) {
    const auto [known, isNew] = firstPoints_.try_emplace(&node, flat_.points.size());
    if (isNew) flat_.points.insert(flat_.points.end(), node.points.begin(), node.points.end());
    return known->second;
}

uint32_t Flattener::codeNumberOf(const Node& node) {
    const CodeReference reference = {node.file, node.entry, node.lipschitz, node.bounds.centre()};
    auto known = std::ranges::find(flat_.code, reference);
    if (known == flat_.code.end()) known = flat_.code.insert(known, reference);
    return known - flat_.code.begin();
}

}  // namespace kiln::scene
