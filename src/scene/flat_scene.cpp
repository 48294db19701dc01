#include "scene/flat_scene.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>

#include "core/diagnostic.h"

namespace kiln::scene {
namespace {

// Squares of lengths must stay within a float.
constexpr double maxWorldLength = 1e12;
constexpr float unboundedRadius = 1e30F;

// A shape as the sum of a box, a level disc and a ball, which gives tight bounds however it is turned.
struct Hull {
    Vec3 half{0};
    double disc = 0;
    double ball = 0;
};

struct Geometry {
    Form form = Form::Box;
    glm::vec4 sizes{0};
    Hull hull;
    // From the node's space to the form's.
    Vec3 centre{0};
    Vec3 stretch{1};
};

// Rounding keeps a pointed shape within its size: it shrinks towards the centre of its inscribed ball, then swells.
Geometry pointed(Form form, const Vec3& half, double rounding) {
    const double base = std::min(half.x, half.z);
    const double inscribed = 2 * half.y * base / (base + std::hypot(base, 2 * half.y));
    const double radius = std::min(rounding, inscribed * 0.999);
    const double shrink = 1 - radius / inscribed;
    return {form, glm::vec4(half * shrink, radius), {half}, {0, (inscribed - half.y) * (1 - shrink), 0}};
}

Geometry geometryOf(const Node& node) {
    const Box box = localBounds(node);
    const Vec3 half = box.size() / 2.0;
    const double rounding = std::min(node.rounding, smallest(half));
    const Vec3 core = half - rounding;
    switch (node.shape) {
        case Shape::Box: return {Form::Box, glm::vec4(core, rounding), {core, 0, rounding}};
        case Shape::Sphere:
        case Shape::Capsule:
            return {Form::Box, glm::vec4(half - node.radius, node.radius), {half - node.radius, 0, node.radius}};
        case Shape::Ellipsoid: return {Form::Box, {0, 0, 0, 1}, {Vec3(0), 0, 1}, Vec3(0), half};
        case Shape::Torus:
            return {Form::Ring, glm::vec4(0, 0, node.radius, node.tube), {Vec3(0), node.radius, node.tube}};
        case Shape::Cylinder:
            return {Form::Ring, glm::vec4(core.x, core.y, 0, rounding), {{0, core.y, 0}, core.x, rounding}};
        case Shape::Cone: return pointed(Form::Cone, half, node.rounding);
        case Shape::Pyramid: return pointed(Form::Pyramid, half, node.rounding);
        case Shape::Extrude: return {Form::Extrude, glm::vec4(0, 0, core.y, rounding), {half}};
        case Shape::Revolve: return {Form::Revolve, glm::vec4(0, 0, 0, node.rounding), {{0, half.y, 0}, half.x}};
        default: return {Form::Code, glm::vec4(node.bounds.size() / 2.0, node.rounding), {half}, box.centre()};
    }
}

// Half the size in the world of the hull, swollen by `margin` in its own space.
Vec3 halfSizeOf(const Hull& hull, const Mat3& rows, double margin) {
    Vec3 extent;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3& row = rows[axis];
        extent[axis] = glm::dot(glm::abs(row), hull.half) + hull.disc * glm::length(Vec2(row.x, row.z)) +
                       (hull.ball + margin) * glm::length(row);
    }
    return extent;
}

size_t copyCountOf(const Node& node) {
    const auto mirrors = std::ranges::count(node.mirror, true);
    return (static_cast<size_t>(node.repeat[0]) * node.repeat[1] * node.repeat[2] * node.radial) << mirrors;
}

// What a node takes from the groups around it.
struct Context {
    Affine worldFromLocal;
    // The products of the least and of the greatest scale factors.
    double least = 1;
    double greatest = 1;
    // Blends and nothing else can put the surface where a shape's own distance is as much as this.
    double bulge = 0;
    Finish finish = {glm::vec4(defaultColor.linear(), defaultRoughness)};
    bool cuts = false;
    bool intersects = false;
};

struct Coverage {
    Box surface;
    Box shapes;

    void include(const Coverage& other) {
        surface.include(other.surface);
        shapes.include(other.shapes);
    }
};

class Flattener {
public:
    Flattener(FlatScene& flat, const std::vector<NodeId>& selected) : flat_(flat), selected_(selected) {}

    Coverage addList(const Nodes& nodes, Context context) {
        context.bulge += bulgeOf(nodes) * context.least;
        const size_t start = flat_.steps.size();
        Coverage extent;
        for (const NodePtr& node : nodes) {
            if (node->hidden || (node->op != Op::Add && flat_.steps.size() == start)) continue;
            const size_t before = flat_.steps.size();
            const Coverage added = addNode(*node, context, start);
            if (node->op == Op::Add) extent.include(added);
            if (node->op != Op::Intersect) continue;
            extent = {overlapOf(extent.surface, added.surface), overlapOf(extent.shapes, added.shapes)};
            if (flat_.steps.size() == before) flat_.steps.resize(start);
        }
        return extent;
    }

    double typicalSize() const { return std::exp(sumOfLogSizes_ / static_cast<double>(flat_.shapeCount)); }

private:
    // A smooth minimum dips by at most k/4, and any chain of them by less than its largest k.
    static double bulgeOf(const Nodes& nodes) {
        double greatest = 0;
        double sum = 0;
        for (const NodePtr& node : nodes) {
            greatest = std::max(greatest, node->op == Op::Subtract ? 0 : node->blend);
            sum += node->blend / 4 * static_cast<double>(copyCountOf(*node));
        }
        return std::min(greatest, sum);
    }

    // Copies add or subtract one after another. To intersect, they are first joined.
    Coverage addNode(const Node& node, const Context& outer, size_t listStart) {
        Context context = inside(node, outer);
        const double blend = node.blend * outer.least;
        const uint32_t how =
            static_cast<uint32_t>(node.op) | (node.op != Op::Add && !node.color ? step::keepsFinish : 0);
        const Affine placement = parentFromLocal(node);
        if (copyCountOf(node) == 1) {
            context.worldFromLocal = outer.worldFromLocal * placement;
            return addCopy(node, context, how, blend, listStart);
        }
        const bool isJoined = node.op == Op::Intersect;
        const size_t start = isJoined ? flat_.steps.size() : listStart;
        Coverage extent;
        for (const Affine& copy : copiesOf(node)) {
            context.worldFromLocal = outer.worldFromLocal * copy * placement;
            extent.include(addCopy(node, context, isJoined ? 0 : how, blend, start));
        }
        if (isJoined && flat_.steps.size() > start) close(how, blend, 0);
        return extent;
    }

    Context inside(const Node& node, Context context) const {
        context.least *= smallest(glm::abs(node.scale));
        context.greatest *= largest(glm::abs(node.scale));
        context.cuts = context.cuts || node.op == Op::Subtract;
        context.intersects = context.intersects || node.op == Op::Intersect;
        Finish& finish = context.finish;
        if (node.color) finish.color = glm::vec4(node.color->linear(), finish.color.w);
        finish.color.w = static_cast<float>(node.roughness.value_or(finish.color.w));
        finish.metalness = static_cast<float>(node.metalness.value_or(finish.metalness));
        finish.node = node.id;
        if (std::ranges::binary_search(selected_, node.id)) finish.isSelected = 1;
        return context;
    }

    Coverage addCopy(const Node& node, const Context& context, uint32_t how, double blend, size_t listStart) {
        const size_t start = flat_.steps.size();
        if (start == listStart) how |= step::first;
        if (node.shape != Shape::Group) return addShape(node, context, how, blend);
        const Coverage extent = addList(node.children, context);
        // A group at the head of a list simply goes on as that list.
        if (flat_.steps.size() > start && (start > listStart || node.shell > 0))
            close(how, blend, node.shell * context.least);
        return extent;
    }

    void close(uint32_t how, double blend, double shell) {
        add(how | step::closes, {.blend = static_cast<float>(blend), .shell = static_cast<float>(shell)}, {},
            {0, 0, 0, unboundedRadius});
    }

    void add(uint32_t how, const Record& record, const Finish& finish, const glm::vec4& sphere) {
        flat_.steps.push_back(static_cast<uint32_t>(flat_.records.size()) << step::recordShift | how);
        flat_.records.push_back(record);
        flat_.finishes.push_back(finish);
        flat_.spheres.push_back(sphere);
    }

    Coverage addShape(const Node& node, const Context& context, uint32_t how, double blend) {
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
        const double span = radius + glm::length(centre);
        if (span > maxWorldLength || least < 1 / maxWorldLength)
            fail("the \"scale\" of \"{}\" and its groups makes it too large or too small to draw", labelOf(node));

        const bool isExact = least > greatest * (1 - 1e-9);
        const bool hasSphere = isExact && (how & step::opMask) != static_cast<uint32_t>(Op::Intersect);
        if (context.cuts || (context.intersects && context.finish.isSelected != 0))
            flat_.voids.push_back(flat_.records.size());
        add(how, record, context.finish, glm::vec4(centre, hasSphere ? radius + blend : unboundedRadius));
        ++flat_.shapeCount;
        flat_.tightness = std::min(flat_.tightness, least / greatest);
        const Vec3 extent = halfSizeOf(hull, rows, 0);
        sumOfLogSizes_ += std::log(std::max(glm::dot(extent, Vec3(2.0 / 3)), minLength));
        const Box point = {centre, centre};
        return {point.grown(halfSizeOf(hull, rows, context.bulge / least)), point.grown(extent)};
    }

    size_t pointsOf(const Node& node) {
        const auto [known, isNew] = firstPoints_.try_emplace(&node, flat_.points.size());
        if (isNew) flat_.points.insert(flat_.points.end(), node.points.begin(), node.points.end());
        return known->second;
    }

    uint32_t codeNumberOf(const Node& node) {
        const CodeReference reference = {node.file, node.entry, node.lipschitz, node.bounds.centre()};
        auto known = std::ranges::find(flat_.code, reference);
        if (known == flat_.code.end()) known = flat_.code.insert(known, reference);
        return known - flat_.code.begin();
    }

    FlatScene& flat_;
    const std::vector<NodeId>& selected_;
    std::map<const Node*, size_t> firstPoints_;
    double sumOfLogSizes_ = 0;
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
    const size_t count = countShapes(document.nodes);
    if (count > maxShapes) {
        fail(
            R"(with the copies that "repeat", "radial" and "mirror" make, the scene has more than the limit of {} shapes)",
            maxShapes);
    }
    FlatScene flat;
    flat.records.reserve(count);
    flat.finishes.reserve(count);
    flat.spheres.reserve(count);
    Flattener flattener(flat, selected);
    const Coverage extent = flattener.addList(document.nodes, {});
    flat.bounds = extent.surface;
    flat.shapeBounds = extent.shapes.isEmpty() ? extent.surface : extent.shapes;
    if (flat.bounds.isEmpty()) return flat;

    const double longest = std::max(largest(flat.bounds.size()), minLength);
    flat.typicalSize = std::min(flattener.typicalSize(), longest);
    // Shadow rays advance by the reach, which must not be lost in the size of the scene.
    flat.reach = std::clamp(document.softness.value_or(flat.typicalSize / 5), longest / 2000, longest);
    return flat;
}

}  // namespace kiln::scene
