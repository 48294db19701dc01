// What the four numbers of a shaded pixel mean. The first three match kiln::Alpha.
const uint alphaIgnored = 0u;
const uint alphaStraight = 1u;
const uint alphaPremultiplied = 2u;
// Linear light, premultiplied: the form in which samples are averaged.
const uint linearSum = 3u;

vec3 linearFromSrgb(const vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

vec3 srgbFromLinear(const vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

// sRGB with straight alpha, each from 0 to `ceiling`. NaN becomes 0.
vec4 straightColor(const vec4 shaded, const uint meaning, const float ceiling) {
    vec4 color = mix(vec4(0.0), shaded, greaterThan(shaded, vec4(0.0)));
    color.a = meaning == alphaIgnored ? 1.0 : min(color.a, 1.0);
    if (meaning >= alphaPremultiplied) color.rgb = color.a > 0.0 ? color.rgb / color.a : vec3(0.0);
    if (meaning == linearSum) color.rgb = srgbFromLinear(color.rgb);
    return vec4(min(color.rgb, ceiling), color.a);
}

vec4 linearPremultiplied(const vec4 straight) {
    return vec4(linearFromSrgb(straight.rgb) * straight.a, straight.a);
}

// The way back from a sum of such samples.
vec4 shadedFromSum(const vec4 sum, const uint meaning) {
    vec4 color = straightColor(sum, linearSum, 1e15);
    return meaning == alphaPremultiplied ? vec4(color.rgb * color.a, color.a) : color;
}
