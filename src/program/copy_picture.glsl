uniform sampler2D picture;
uniform vec2 pixels;
out vec4 color;

void main() {
    ivec2 size = textureSize(picture, 0);
    ivec2 texel = clamp(ivec2(gl_FragCoord.xy * (vec2(size) / pixels)), ivec2(0), size - 1);
    color = texelFetch(picture, ivec2(texel.x, flips ? size.y - 1 - texel.y : texel.y), 0);
    if (makesOpaque) color.a = 1.0;
    if (unpremultiplies || premultiplies) color.a = clamp(color.a, 0.0, 1.0);
    if (unpremultiplies) color.rgb = color.a > 0.0 ? color.rgb / color.a : vec3(0);
    if (decodesSrgb) {
        vec3 curved = pow((max(color.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
        color.rgb = mix(color.rgb / 12.92, curved, greaterThan(color.rgb, vec3(0.04045)));
    }
    if (premultiplies) color.rgb *= color.a;
}
