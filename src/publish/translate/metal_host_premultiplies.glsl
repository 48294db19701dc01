// The host's colours are straight, and the shader's are premultiplied.
vec4 host_premultiplied(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 host_straight(vec4 color) { return color.a > 0.0 ? vec4(color.rgb / min(color.a, 1.0), color.a) : vec4(0.0); }
vec4 host_texture(sampler2D picture, vec2 at) { return host_premultiplied(texture(picture, at)); }
vec4 host_texture(sampler2D picture, vec2 at, float bias) { return host_premultiplied(texture(picture, at, bias)); }
vec4 host_textureLod(sampler2D picture, vec2 at, float level) {
    return host_premultiplied(textureLod(picture, at, level));
}
vec4 host_textureGrad(sampler2D picture, vec2 at, vec2 dx, vec2 dy) {
    return host_premultiplied(textureGrad(picture, at, dx, dy));
}
vec4 host_texelFetch(sampler2D picture, ivec2 at, int level) {
    return host_premultiplied(texelFetch(picture, at, level));
}
