// Cubic Hermite spans. The direction at a point bisects its two chords, and each span scales it by its own chord, so
// unevenly spaced points make no loops, and evenly spaced points on a circle give that circle closely.

#include "scene/shapes/splines.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {
namespace {

template <typename Point>
Point unitOrZero(const Point& vector) {
    return vector / std::max(glm::length(vector), 1e-30);
}

// At `from`, for the span to `to`. It is as long as that of a circular arc.
template <typename Point>
Point tangentAt(const Point& before, const Point& from, const Point& to) {
    const Point direction = unitOrZero(unitOrZero(from - before) + unitOrZero(to - from));
    return direction * (2 * glm::distance(from, to) / (1 + glm::dot(direction, unitOrZero(to - from))));
}

// At a corner or an end, where the span is free to be a parabola.
template <typename Point>
Point freeTangent(const Point& chord, const Point& otherTangent) {
    return 2.0 * chord - otherTangent;
}

template <typename Point>
Point hermite(const Point& from, const Point& start, const Point& to, const Point& end, double t) {
    return glm::mix(from, to, t * t * (3 - 2 * t)) + (start * (1 - t) - end * t) * (t * (1 - t));
}

// `around` holds the point before a span, its two ends, and the point after it.
template <typename Point>
std::pair<Point, Point> tangentsOf(const std::array<Point, 4>& around, bool startsSmooth, bool endsSmooth) {
    const Point chord = around[2] - around[1];
    const Point start = startsSmooth ? tangentAt(around[0], around[1], around[2]) : chord;
    const Point end = endsSmooth ? -tangentAt(around[3], around[2], around[1]) : chord;
    return {startsSmooth ? start : freeTangent(chord, end), endsSmooth ? end : freeTangent(chord, start)};
}

// Enough that the direction changes by about two degrees from one to the next.
template <typename Point>
int piecesFor(const Point& start, const Point& chord, const Point& end) {
    const Point along = unitOrZero(chord);
    const double turn = glm::distance(unitOrZero(start), along) + glm::distance(unitOrZero(end), along);
    return std::clamp(static_cast<int>(std::ceil(turn / (2 * radiansPerDegree))), 1, 64);
}

// It never overshoots, so a radius stays between those of its two points.
double radiusSlope(double before, double after) {
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

}  // namespace

std::vector<Vec2> curvedOutline(const Node& node) {
    if (node.smooth.empty()) return node.points;
    const int count = static_cast<int>(node.points.size());
    const auto at = [&](int index) { return node.points[(index + count) % count]; };
    const auto isSmooth = [&](int index) { return std::ranges::binary_search(node.smooth, index % count); };
    std::vector<Vec2> polygon;
    for (int index = 0; index < count; ++index) {
        std::array around = {at(index - 1), at(index), at(index + 1), at(index + 2)};
        const bool isRevolved = node.shape == Shape::Revolve;
        const bool isAxis = isRevolved && around[1].x == 0 && around[2].x == 0;
        // A surface that is smooth on the axis goes on into its own mirror image.
        if (isRevolved && around[1].x == 0) around[0] = around[2] * Vec2(-1, 1);
        if (isRevolved && around[2].x == 0) around[3] = around[1] * Vec2(-1, 1);
        const auto [start, end] = tangentsOf(around, !isAxis && isSmooth(index), !isAxis && isSmooth(index + 1));
        const int pieces = piecesFor(start, around[2] - around[1], end);
        for (int piece = 0; piece < pieces; ++piece) {
            Vec2& point = polygon.emplace_back(hermite(around[1], start, around[2], end, 1.0 * piece / pieces));
            if (isRevolved) point.x = std::max(point.x, 0.0);
        }
    }
    return polygon;
}

std::vector<Vec2> chamfered(const std::vector<Vec2>& polygon, double width, bool isRevolved) {
    if (width == 0) return polygon;
    const size_t count = polygon.size();
    const auto cross = [](const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; };
    double area = 0;
    for (size_t index = 0; index < count; ++index) area += cross(polygon[index], polygon[(index + 1) % count]);
    std::vector<Vec2> cut;
    for (size_t index = 0; index < count; ++index) {
        const Vec2& corner = polygon[index];
        const Vec2 back = polygon[(index + count - 1) % count] - corner;
        const Vec2 ahead = polygon[(index + 1) % count] - corner;
        const bool isSharp = glm::dot(unitOrZero(back), unitOrZero(ahead)) > -std::cos(20 * radiansPerDegree);
        if (!isSharp || cross(ahead, back) * area <= 0 || (isRevolved && corner.x == 0)) {
            cut.push_back(corner);
            continue;
        }
        const double length = std::min({width, glm::length(back) / 2, glm::length(ahead) / 2});
        cut.insert(cut.end(), {corner + unitOrZero(back) * length, corner + unitOrZero(ahead) * length});
    }
    return cut;
}

std::vector<Vec4> ballsAlong(const Node& node) {
    const int count = static_cast<int>(node.controlPoints.size());
    const int spans = node.closed ? count : count - 1;
    const auto at = [&](int index) { return node.controlPoints[(index + count) % count]; };
    const auto chordOf = [&](int span) { return Vec3(at(span + 1) - at(span)); };
    const auto slopeOf = [&](int span) {
        return (at(span + 1).w - at(span).w) / std::max(glm::length(chordOf(span)), 1e-30);
    };
    std::vector<Vec4> balls;
    for (int span = 0; span < spans; ++span) {
        const bool startsSmooth = node.closed || span > 0;
        const bool endsSmooth = node.closed || span + 1 < spans;
        const auto [start, end] =
            tangentsOf<Vec3>({at(span - 1), at(span), at(span + 1), at(span + 2)}, startsSmooth, endsSmooth);
        const double length = glm::length(chordOf(span));
        const Vec4 first(start,
                         length * (startsSmooth ? radiusSlope(slopeOf(span - 1), slopeOf(span)) : slopeOf(span)));
        const Vec4 last(end, length * (endsSmooth ? radiusSlope(slopeOf(span), slopeOf(span + 1)) : slopeOf(span)));
        const int pieces = piecesFor(first, at(span + 1) - at(span), last);
        for (int piece = 0; piece < pieces; ++piece)
            balls.push_back(hermite(at(span), first, at(span + 1), last, 1.0 * piece / pieces));
    }
    balls.push_back(at(spans));
    return balls;
}

}  // namespace kiln::scene
