uniform sampler2D picture;
// Top row first, with straight alpha.
uniform sampler2D lettering;
uniform vec2 pixels;
out vec4 color;

ivec2 texelOf(ivec2 size) {
    return clamp(ivec2((floor(gl_FragCoord.xy) + 0.5) * (vec2(size) / pixels)), ivec2(0), size - 1);
}

void main() {
    color = texelFetch(picture, texelOf(textureSize(picture, 0)), 0);
    ivec2 size = textureSize(lettering, 0);
    ivec2 texel = texelOf(size);
    vec4 letters = texelFetch(lettering, ivec2(texel.x, size.y - 1 - texel.y), 0);
    if (letters.a == 0.0) return;

    // What is brighter than white would shine through the letters' edges.
    color = clamp(color, 0.0, 1.0);
    if (isOpaque) color.a = 1.0;
    if (!isPremultiplied) color.rgb *= color.a;
    color = mix(color, vec4(letters.rgb, 1.0), letters.a);
    if (!isPremultiplied) color.rgb /= color.a;
}
