#pragma once

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_double4.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

namespace kiln::scene {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Mat3 = glm::dmat3;

inline constexpr double radiansPerDegree = std::numbers::pi / 180;

inline double largest(const Vec3& v) {
    return glm::max(v.x, glm::max(v.y, v.z));
}

inline double smallest(const Vec3& v) {
    return glm::min(v.x, glm::min(v.y, v.z));
}

// Aligned with the axes. It starts empty.
struct Box {
    Vec3 low{std::numeric_limits<double>::infinity()};
    Vec3 high{-std::numeric_limits<double>::infinity()};

    bool isEmpty() const { return smallest(high - low) < 0; }
    Vec3 size() const { return high - low; }
    Vec3 centre() const { return (low + high) / 2.0; }
    // Bits 0, 1 and 2 of the number choose the high end of X, Y and Z.
    Vec3 corner(int number) const {
        return {number & 1 ? high.x : low.x, number & 2 ? high.y : low.y, number & 4 ? high.z : low.z};
    }
    Box grown(const Vec3& margin) const { return {low - margin, high + margin}; }
    void include(const Vec3& point) { include({point, point}); }
    void include(const Box& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }
    bool operator==(const Box&) const = default;
};

Box overlapOf(const Box& a, const Box& b);

struct Affine {
    Mat3 linear{1};
    Vec3 offset{0};

    Vec3 operator()(const Vec3& point) const { return linear * point + offset; }
    Affine operator*(const Affine& first) const { return {linear * first.linear, (*this)(first.offset)}; }
    Affine inverse() const;
};

// The box round the corners of `box`, once they are moved.
Box boundsOf(const Box& box, const Affine& move);

struct Ray {
    Vec3 origin{0};
    // Of length 1.
    Vec3 direction{0, 0, -1};

    Vec3 at(double distance) const { return origin + direction * distance; }
};

// About X, then Y, then Z.
Mat3 rotationFromDegrees(const Vec3& degrees);
Vec3 degreesFromRotation(const Mat3& rotation);
// Anticlockwise, seen from the end of the axis.
Mat3 rotationAbout(const Vec3& axis, double radians);

}  // namespace kiln::scene
