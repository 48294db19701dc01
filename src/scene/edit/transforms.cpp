#include "scene/edit/transforms.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <map>

#include "core/diagnostic.h"
#include "scene/key_numbers.h"

namespace kiln::scene {
namespace {

// A face stops this share of the shape's size short of the opposite one.
constexpr double thinnestShare = 0.01;

double tidiedNumber(double number) {
    constexpr double parts = 1 / minLength;
    return std::round(number * parts) / parts;
}

Vec3 tidiedAngles(const Mat3& rotation) {
    return glm::round(degreesFromRotation(rotation) * 1e4) / 1e4;
}

Document transformed(Document document, const Selection& selection, const Affine& change,
                     const std::function<void(Node&, const Placed&)>& reshape) {
    return replaced(std::move(document), selection, [&](const Placed& placed) {
        Node node = *placed.node;
        if (const Vec3 origin = change(placed.origin()); glm::distance(origin, placed.origin()) > 1e-12)
            node.position = tidied(placed.outer.worldFromLocal.inverse()(origin) - node.pivot);
        reshape(node, placed);
        return Nodes{sealed(std::move(node))};
    });
}

// Each by a distance of its own along an axis of the world.
Document shifted(Document document, const Selection& selection, int axis,
                 const std::function<double(const Placed&)>& distance) {
    return transformed(std::move(document), selection, {}, [&](Node& node, const Placed& placed) {
        node.position = tidied(node.position + placed.outer.worldFromLocal.inverse().linear[axis] * distance(placed));
    });
}

Affine about(const Vec3& pivot, const Mat3& linear) {
    return {linear, pivot - linear * pivot};
}

}  // namespace

Vec3 tidied(const Vec3& numbers) {
    return {tidiedNumber(numbers.x), tidiedNumber(numbers.y), tidiedNumber(numbers.z)};
}

Vec3 pivotOf(const std::vector<Placed>& nodes) {
    Vec3 sum(0);
    for (const Placed& placed : nodes) sum += placed.origin();
    return nodes.empty() ? sum : sum / static_cast<double>(nodes.size());
}

Document translated(Document document, const Selection& selection, const Vec3& offset) {
    return transformed(std::move(document), selection, {.offset = offset}, [](Node&, const Placed&) {});
}

Document rotated(Document document, const Selection& selection, const Vec3& pivot, const Mat3& rotation) {
    if (rotation == Mat3(1)) return document;
    return transformed(std::move(document), selection, about(pivot, rotation), [&](Node& node, const Placed& placed) {
        const Mat3& axes = placed.outer.axes;
        node.rotation = tidiedAngles(glm::transpose(axes) * rotation * axes * rotationFromDegrees(node.rotation));
    });
}

Document scaled(Document document, const Selection& selection, const Vec3& pivot, const Mat3& axes,
                const Vec3& factors) {
    if (factors == Vec3(1)) return document;
    const Mat3 stretch = Mat3(axes[0] * factors.x, axes[1] * factors.y, axes[2] * factors.z) * glm::transpose(axes);
    return transformed(std::move(document), selection, about(pivot, stretch), [&](Node& node, const Placed& placed) {
        const Mat3 own = placed.inner().axes;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 stretched = stretch * own[axis];
            node.scale[axis] *= std::copysign(glm::length(stretched), glm::dot(stretched, own[axis]));
        }
        node.scale = tidied(node.scale);
    });
}

std::vector<Face> facesOf(Shape shape) {
    std::vector<Face> faces;
    for (int axis = 0; axis < 3; ++axis) {
        if (hasSize(shape) || hasRadius(shape) || hasOutlineSize(shape) || shape == Shape::Thread ||
            (axis == 1 && hasHeight(shape)))
            faces.insert(faces.end(), {{axis, 1}, {axis, -1}});
    }
    return faces;
}

Document withFaceMoved(Document document, NodeId id, Face face, double distance) {
    if (distance == 0) return document;
    return changed(std::move(document), {id}, [&](Node& node) {
        const auto grow = [&](double& length) {
            const double before = length;
            length = tidiedNumber(std::max(length + distance, length * thinnestShare));
            return length - before;
        };
        if (hasSize(node.shape) || (face.axis == 1 && hasHeight(node.shape))) {
            const double growth = grow(hasSize(node.shape) ? node.size[face.axis] : node.height);
            node.position = tidied(node.position + parentFromLocal(node).linear[face.axis] * (growth * face.side / 2));
        } else if (hasOutlineSize(node.shape) || node.shape == Shape::Thread) {
            double half = localBounds(node).size()[face.axis] / 2;
            const double factor = 1 + grow(half) / (localBounds(node).size()[face.axis] / 2);
            double& size = node.shape == Shape::Thread ? node.diameter : node.outlineSize;
            size = tidiedNumber(size * factor);
        } else {
            grow(node.shape == Shape::Torus && face.axis == 1 ? node.tube : node.radius);
        }
    });
}

Document aligned(Document document, const Selection& selection, const Placed& anchor, int axis, int side) {
    const auto mark = [&](const Placed& placed) {
        const Box box = worldBounds(placed);
        return box.isEmpty() ? placed.origin()[axis] : box.centre()[axis] + side * box.size()[axis] / 2;
    };
    return shifted(std::move(document), selection, axis,
                   [&](const Placed& placed) { return mark(anchor) - mark(placed); });
}

Document distributed(Document document, const Selection& selection, int axis) {
    std::vector<std::tuple<double, double, NodeId>> spans;
    double filled = 0;
    for (const Placed& placed : outermost(document, selection)) {
        Box box = worldBounds(placed);
        if (box.isEmpty()) box.include(placed.origin());
        spans.emplace_back(box.centre()[axis], box.size()[axis], placed.node->id);
        filled += box.size()[axis];
    }
    if (spans.size() < 3) fail("select three or more nodes to distribute");
    std::ranges::sort(spans);
    double next = std::get<0>(spans.front()) - std::get<1>(spans.front()) / 2;
    const double end = std::get<0>(spans.back()) + std::get<1>(spans.back()) / 2;
    const double gap = (end - next - filled) / static_cast<double>(spans.size() - 1);
    std::map<NodeId, double> shifts;
    for (const auto& [middle, length, id] : spans) {
        shifts[id] = next + length / 2 - middle;
        next += length + gap;
    }
    return shifted(std::move(document), selection, axis, [&](const Placed& placed) { return shifts[placed.node->id]; });
}

Node withPivot(Node node, const Vec3& pivot) {
    if (!hasFormula(node.formulas, "position")) node.position = tidied(parentFromLocal(node)(pivot) - pivot);
    node.pivot = pivot;
    return node;
}

bool hasAnimatedPlace(const Node& node) {
    return std::ranges::any_of(std::array{"position", "rotation", "scale", "pivot"},
                               [&](const char* key) { return hasFormula(node.formulas, key); });
}

Node reframed(Node node, const Frame& from, const Frame& to) {
    if (hasAnimatedPlace(node)) return node;
    const Affine change = to.worldFromLocal.inverse() * from.worldFromLocal;
    if (from.worldFromLocal.linear == to.worldFromLocal.linear) {
        if (from.worldFromLocal.offset != to.worldFromLocal.offset) node.position = tidied(change(node.position));
        return node;
    }
    const Affine placement = change * parentFromLocal(node);
    const Mat3& linear = placement.linear;
    Vec3 scale = {glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])};
    if (glm::determinant(linear) < 0) scale.x = -scale.x;
    const Vec3 x = linear[0] / scale.x;
    const Vec3 z = glm::normalize(glm::cross(x, linear[1]));
    node.position = tidied(placement(node.pivot) - node.pivot);
    node.rotation = tidiedAngles({x, glm::cross(z, x), z});
    node.scale = tidied(scale);
    node.blend = tidiedNumber(node.blend * from.distanceScale / to.distanceScale);
    return node;
}

}  // namespace kiln::scene
