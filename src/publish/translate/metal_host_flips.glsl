// Metal's textures have their top row first, and the shader expects the bottom one.
vec2 host_flip(vec2 at) { return vec2(at.x, 1.0 - at.y); }
vec4 host_texture(sampler2D picture, vec2 at) { return texture(picture, host_flip(at)); }
vec4 host_texture(sampler2D picture, vec2 at, float bias) { return texture(picture, host_flip(at), bias); }
vec4 host_textureLod(sampler2D picture, vec2 at, float level) { return textureLod(picture, host_flip(at), level); }
vec4 host_textureGrad(sampler2D picture, vec2 at, vec2 dx, vec2 dy) {
    return textureGrad(picture, host_flip(at), dx * vec2(1.0, -1.0), dy * vec2(1.0, -1.0));
}
vec4 host_texelFetch(sampler2D picture, ivec2 at, int level) {
    return texelFetch(picture, ivec2(at.x, textureSize(picture, level).y - 1 - at.y), level);
}
vec4 host_texture(samplerCube picture, vec3 at) { return texture(picture, at); }
vec4 host_texture(sampler3D picture, vec3 at) { return texture(picture, at); }
vec4 host_textureLod(samplerCube picture, vec3 at, float level) { return textureLod(picture, at, level); }
vec4 host_textureLod(sampler3D picture, vec3 at, float level) { return textureLod(picture, at, level); }
