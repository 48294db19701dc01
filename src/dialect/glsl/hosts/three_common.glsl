// The names that shaders expect from three.js's <common>.
#define PI 3.141592653589793
#define PI2 (2.0 * PI)
#define PI_HALF (0.5 * PI)
#define RECIPROCAL_PI (1.0 / PI)
#define RECIPROCAL_PI2 (1.0 / PI2)
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * pow2(x); }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
float rand(vec2 place) { return fract(sin(mod(dot(place, vec2(12.9898, 78.233)), PI)) * 43758.5453); }
