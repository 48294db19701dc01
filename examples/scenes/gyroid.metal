#include <metal_stdlib>
using namespace metal;

// A thin wall along the gyroid. Its formula changes up to sqrt(3) times as fast as its argument.
float gyroid(float3 p) {
    const float frequency = 11.0;
    float3 q = p * frequency;
    return abs(dot(sin(q), cos(q.yzx))) / (sqrt(3.0) * frequency) - 0.022;
}
