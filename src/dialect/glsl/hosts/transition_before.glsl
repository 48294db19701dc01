uniform sampler2D kiln_from;
uniform sampler2D kiln_to;

// Fitted to cover the frame.
vec4 kiln_cover(sampler2D picture, vec2 uv) {
    vec2 size = vec2(textureSize(picture, 0));
    float wider = kiln_size.x * size.y / (kiln_size.y * size.x);
    return texture(picture, 0.5 + (uv - 0.5) * min(vec2(wider, 1.0 / wider), 1.0));
}

vec4 getFromColor(vec2 uv) { return kiln_cover(kiln_from, uv); }
vec4 getToColor(vec2 uv) { return kiln_cover(kiln_to, uv); }
