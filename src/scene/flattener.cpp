#include "scene/flattener.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "core/diagnostic.h"

namespace kiln::scene {
namespace {

// Squares of lengths must stay within a float.
constexpr double maxWorldLength = 1e12;
constexpr float unboundedRadius = 1e30F;
// The flanks of a thread measure by their planes, and not exactly.
constexpr double threadTightness = 0.95;
// A float counts exactly up to here.
constexpr size_t maxTableRows = 1 << 24;

// A smooth minimum dips by at most k/4 and a chamfer by k/2, and any chain of them by less than its largest k.
double bulgeOf(const Nodes& nodes) {
    double greatest = 0;
    double sum = 0;
    for (const NodePtr& node : nodes) {
        if (node->op == Op::Paint) continue;
        greatest = std::max(greatest, node->op == Op::Subtract ? 0 : node->blend);
        sum += node->blend / (node->join == Join::Chamfer ? 2 : 4) * static_cast<double>(copyCountOf(*node));
    }
    return std::min(greatest, sum);
}

// An animation may shrink a shape to nothing.
bool hasVanished(const Node& node) {
    if (node.formulas.empty() || node.op == Op::Intersect) return false;
    const Vec3 measures =
        glm::min(Vec3(node.radius, node.tube, node.height), std::min(node.outlineSize, node.diameter));
    return smallest(glm::min(glm::min(measures, node.size), glm::abs(node.scale))) <= minLength;
}

std::array<glm::vec4, 3> rowsOf(const Affine& affine) {
    const Mat3 rows = glm::transpose(affine.linear);
    return {glm::vec4(rows[0], affine.offset.x), glm::vec4(rows[1], affine.offset.y),
            glm::vec4(rows[2], affine.offset.z)};
}

// `hull` is round `centre`, and `stretch` is the most that `linear` lengthens anything.
Footprint footprintOf(const Hull& hull, const Vec3& centre, const Mat3& linear, double stretch) {
    const Vec3 half = halfSizeOf(hull, glm::transpose(linear), 0);
    return {.centre = centre,
            .half = half,
            .logSize = std::log(std::max(glm::dot(half, Vec3(2.0 / 3)), minLength)),
            .radius = static_cast<float>((glm::length(hull.half + Vec3(hull.disc, 0, 0)) + hull.ball) * stretch)};
}

// A shape within warps may be anywhere in the outermost.
Footprint footprintOf(const PlacedWarp& outermost, double margin) {
    const auto& [warp, worldFromWarp, least, greatest] = outermost;
    const Vec3 middle = warp.bounds.centre();
    const Hull whole = {glm::max(warp.cutOff.high - middle, middle - warp.cutOff.low)};
    Footprint footprint =
        footprintOf({warp.bounds.size() / 2.0}, worldFromWarp(middle), worldFromWarp.linear, greatest);
    footprint.radius = static_cast<float>(glm::length(whole.half) * greatest);
    footprint.bulgedHalf = halfSizeOf(whole, glm::transpose(worldFromWarp.linear), margin);
    return footprint;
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
    inner.isHole = isHole != (node.op == Op::Subtract);
    inner.isGhost = isGhost || node.op != Op::Add;
    if (node.chamfer > 0) inner.chamfer = node.chamfer;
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

Context Context::warpedBy(const Node& node) const {
    Context inner = *this;
    const std::vector<Warp> own = warpsOf(node);
    for (auto warp = own.rbegin(); warp != own.rend(); ++warp) {
        inner.warps.push_back({*warp, std::exchange(inner.worldFromLocal, {}), inner.least, inner.greatest});
        inner.least *= warp->least;
        inner.greatest *= warp->greatest;
    }
    if (inner.warps.size() > maxWarps)
        fail(R"("{}" and its groups have more than the limit of {} tapers, twists and bends)", labelOf(node), maxWarps);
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
    const double blend = node.blend * outer.least * (node.join == Join::Chamfer && node.op != Op::Paint ? -1 : 1);
    flat_.widestBlend = std::max(flat_.widestBlend, std::abs(blend));
    flat_.mostWalls = std::max(flat_.mostWalls, context.walls);
    const bool keepsFinish = (node.op == Op::Subtract || node.op == Op::Intersect) && !node.color;
    const uint32_t how = static_cast<uint32_t>(node.op) | (keepsFinish ? step::keepsFinish : 0);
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
    if (isWarped(node)) return addWarped(node, context.warpedBy(node), how, blend, listStart);
    addWarped(node, context, how, blend, listStart);
}

void Flattener::addWarped(const Node& node, const Context& context, uint32_t how, double blend, size_t listStart) {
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
    const Geometry geometry = placedGeometry(node, context);
    Affine worldFromForm = {context.worldFromLocal.linear, context.worldFromLocal(geometry.centre)};
    for (int axis = 0; axis < 3; ++axis) worldFromForm.linear[axis] *= geometry.stretch[axis];
    const double least = context.least * smallest(geometry.stretch);
    const double greatest = context.greatest * largest(geometry.stretch);

    Record record{.sizes = geometry.sizes,
                  .form = static_cast<uint32_t>(geometry.form),
                  .distanceScale = static_cast<float>(least),
                  .blend = static_cast<float>(blend),
                  .shell = static_cast<float>(node.shell * context.least)};
    record.localFromWorld = rowsOf(worldFromForm.inverse());
    if (node.shape == Shape::Code) record.form += codeNumberOf(node);
    if (geometry.form == Form::Thread) flat_.features |= ModifiersFeature;
    if (geometry.chamfer > 0 || !context.warps.empty()) {
        record.form |= (flat_.modifiers.size() + 1) << formBits;
        addModifiers(geometry.chamfer, context, worldFromForm.inverse(), least);
    }

    Footprint footprint;
    if (context.warps.empty()) {
        footprint = footprintOf(geometry.hull, context.worldFromLocal(geometry.middle), worldFromForm.linear, greatest);
        footprint.bulgedHalf = halfSizeOf(geometry.hull, glm::transpose(worldFromForm.linear), context.bulge / least);
    } else {
        const PlacedWarp& outermost = context.warps.front();
        record.localFromWorld = rowsOf(outermost.outerFromWarp.inverse());
        record.distanceScale = static_cast<float>(outermost.least);
        footprint = footprintOf(outermost, context.bulge / (outermost.least * outermost.warp.least));
    }
    footprint.tightness = static_cast<float>(least / greatest * (geometry.form == Form::Thread ? threadTightness : 1));
    if (footprint.radius + glm::length(footprint.centre) > maxWorldLength || least < 1 / maxWorldLength)
        fail("the \"scale\" of \"{}\" and its groups makes it too large or too small to draw", labelOf(node));

    const bool isExact = least > greatest * (1 - 1e-9) && context.warps.empty() && geometry.form != Form::Thread;
    const bool hasSphere = isExact && (how & step::opMask) != static_cast<uint32_t>(Op::Intersect);
    if (context.cuts || (context.isGhost && context.finish.isSelected != 0)) flat_.voids.push_back(recordCount());
    add(how, record, context.finish, footprint,
        hasSphere ? static_cast<float>(footprint.radius + std::abs(blend)) : unboundedRadius);
    ++flat_.shapeCount;
}

// Its sizes say where its polygon or its table is.
Geometry Flattener::placedGeometry(const Node& node, const Context& context) {
    if (const auto known = geometries_.find(&node); known != geometries_.end()) return known->second;
    Geometry geometry = geometryOf(node, context.chamfer, context.isHole);
    if (geometry.table) {
        geometry.sizes.x = static_cast<float>(rowOf(geometry.table));
    } else if (!geometry.polygon.empty()) {
        geometry.sizes = glm::vec4(flat_.points.size(), geometry.polygon.size(), geometry.sizes.z, geometry.sizes.w);
        flat_.points.insert(flat_.points.end(), geometry.polygon.begin(), geometry.polygon.end());
        geometry.polygon.clear();
    } else {
        return geometry;
    }
    return geometries_[&node] = geometry;
}

size_t Flattener::rowOf(const std::shared_ptr<const ShapeTable>& table) {
    const auto [known, isNew] = firstRows_.try_emplace(table.get(), tableRows_);
    if (!isNew) return known->second;
    flat_.features |= TablesFeature;
    flat_.tables.push_back(table);
    tableRows_ += table->rows.size();
    if (tableRows_ > maxTableRows) fail("the scene's meshes, outlines and curves take more than the limit of 256 MiB");
    return known->second;
}

void Flattener::addModifiers(double chamfer, const Context& context, const Affine& formFromInner, double least) {
    flat_.features |= ModifiersFeature;
    std::vector<glm::vec4>& rows = flat_.modifiers;
    rows.emplace_back(chamfer, context.warps.size(), 0, 0);
    for (auto placed = context.warps.begin(); placed != context.warps.end(); ++placed) {
        const bool isLast = placed + 1 == context.warps.end();
        std::array own = placed->warp.rows;
        own[2].w = static_cast<float>((isLast ? least : placed[1].least) / (placed->least * placed->warp.least));
        std::ranges::copy(own, std::back_inserter(rows));
        std::ranges::copy(rowsOf(isLast ? formFromInner : placed[1].outerFromWarp.inverse()), std::back_inserter(rows));
    }
    if (rows.size() >= maxTableRows)
        fail("the scene's chamfers, tapers, twists and bends take more than the limit of 256 MiB");
}

uint32_t Flattener::codeNumberOf(const Node& node) {
    const CodeReference reference = {node.file, node.entry, node.lipschitz, node.bounds.centre()};
    auto known = std::ranges::find(flat_.code, reference);
    if (known == flat_.code.end()) known = flat_.code.insert(known, reference);
    return known - flat_.code.begin();
}

}  // namespace kiln::scene
