// What three.js puts ahead of every fragment shader, for an sRGB canvas.

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec2 saturate(vec2 x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
vec4 saturate(vec4 x) { return clamp(x, 0.0, 1.0); }

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec4 kiln_encodeSrgb(vec4 color) {
    vec3 curved = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(12.92 * color.rgb, curved, greaterThan(color.rgb, vec3(0.0031308))), color.a);
}
vec4 sRGBTransferEOTF(vec4 color) {
    vec3 curved = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(color.rgb / 12.92, curved, greaterThan(color.rgb, vec3(0.04045))), color.a);
}
vec4 sRGBTransferOETF(vec4 color) { return kiln_encodeSrgb(color); }
vec4 LinearTosRGB(vec4 color) { return kiln_encodeSrgb(color); }
vec4 linearToOutputTexel(vec4 color) { return kiln_encodeSrgb(color); }
vec4 LinearTransferOETF(vec4 color) { return color; }
vec4 LinearToLinear(vec4 color) { return color; }
