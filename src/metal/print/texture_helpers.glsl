// Reading textures, whose rows are stored top first and which have one level.

vec2 metal_texture_size(sampler2D picture) {
    return vec2(textureSize(picture, 0));
}

vec4 metal_sample(sampler2D picture, vec2 share) {
    return textureLod(picture, share, 0.0);
}

vec4 metal_read(sampler2D picture, uvec2 pixel) {
    if (any(greaterThanEqual(pixel, uvec2(textureSize(picture, 0))))) return vec4(0.0);
    return texelFetch(picture, ivec2(pixel), 0);
}

vec4 metal_gather(sampler2D picture, vec2 share, int component) {
    vec2 size = metal_texture_size(picture);
    vec4 at = (floor(share * size - 0.5).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy;
    return vec4(metal_sample(picture, at.xw)[component], metal_sample(picture, at.zw)[component],
                metal_sample(picture, at.zy)[component], metal_sample(picture, at.xy)[component]);
}

// The picture covers the view.
vec2 metal_share_of_cover(sampler2D picture, vec2 share, vec2 pixels) {
    vec2 fit = pixels / metal_texture_size(picture);
    return (share - 0.5) * fit / max(fit.x, fit.y) + 0.5;
}

// Beyond the view's edge it fades to nothing within a pixel.
vec4 metal_sample_layer(sampler2D picture, vec2 position, vec2 points, vec2 pixels) {
    vec2 share = position / points;
    vec2 inside = clamp(min(share, 1.0 - share) * pixels + 0.5, 0.0, 1.0);
    return metal_sample(picture, metal_share_of_cover(picture, share, pixels)) * (inside.x * inside.y);
}
