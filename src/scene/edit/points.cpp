#include "scene/edit/points.h"

namespace kiln::scene {
namespace {

// Adds `change` to the numbers of the points from `first` on.
void renumberPoints(Node& node, int first, int change) {
    const int width = node.shape == Shape::Curve ? 4 : 2;
    for (int& number : node.smooth) number += number >= first ? change : 0;
    for (Formula& formula : node.formulas) {
        if (formula.key == "points" && formula.first >= first * width) formula.first += change * width;
    }
}

}  // namespace

void insertPoint(Node& node, size_t index, const Vec4& point) {
    if (node.points.size() + node.controlPoints.size() >= maxPolygonPoints) return;
    const auto at = static_cast<int>(index);
    if (node.shape == Shape::Curve) {
        node.controlPoints.insert(node.controlPoints.begin() + at, point);
    } else {
        node.points.insert(node.points.begin() + at, point);
    }
    renumberPoints(node, at, 1);
}

void removePoint(Node& node, size_t index) {
    if (node.points.size() <= 3 && node.controlPoints.size() <= 2) return;
    const auto at = static_cast<int>(index);
    const bool isCurve = node.shape == Shape::Curve;
    if (isCurve) {
        node.controlPoints.erase(node.controlPoints.begin() + at);
    } else {
        node.points.erase(node.points.begin() + at);
    }
    std::erase(node.smooth, at);
    std::erase_if(node.formulas, [&](const Formula& formula) {
        return formula.key == "points" && formula.first / (isCurve ? 4 : 2) == at;
    });
    renumberPoints(node, at + 1, -1);
}

}  // namespace kiln::scene
