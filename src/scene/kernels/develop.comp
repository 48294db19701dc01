// Turns the film into a kiln::PixelTile: the mean of each pixel, tone-mapped, over the background.

const uint layerAlbedo = 1u;
const uint layerGeometry = 2u;
const float depthOfNothing = 1e10;

// The inverse of toneMapped(), for all but the last step to white.
vec3 lightShownAs(const vec3 color) { return (sqrt(1.0 - 1.4 * log(max(1.0 - color, 0.003))) - 1.0) / 0.7; }

vec4 developed(const ivec2 pixel) {
    FilmPixel sums = film[filmIndex(pixel)];
    float count = float(endSample);
    vec4 albedo = sums.albedo / count;
    if (layer == layerAlbedo) return vec4(albedo.rgb, 1.0);
    if (layer == layerGeometry) return vec4(sums.normal.xyz / count, sums.hits > 0.0 ? sums.normal.w / sums.hits : depthOfNothing);

    vec4 signal = vec4(sums.light.rgb / count, albedo.a);
    if (tapSpacing > 0) {
        vec3 root = guides[heldIndex(pixel)].albedo.rgb;
        signal = filtered[heldIndex(pixel)].signal * vec4(demodulatorOf(root * root), 1.0);
    }
    float covered = min(sums.light.a / count, 1.0);
    if (tapSpacing > 0) covered = guides[heldIndex(pixel)].albedo.a;
    vec3 color = covered > 0.0 ? signal.rgb : vec3(0.0);
    bool isShown = tile.ceiling <= 1.0;
    if (look.backdrop > 0.0)
        return vec4(isShown ? toneMapped(color / max(covered, 1e-20)) * covered : color, min(covered + signal.a, 1.0));
    vec3 background = look.background;
    if (!isShown || covered == 0.0) return vec4(color + background * (1.0 - covered), 1.0);
    return vec4(toneMapped(color + lightShownAs(background) * (1.0 - covered)), 1.0);
}

void main() {
    ivec2 pixel;
    if (!findPixel(pixel)) return;
    if (layer == 0u) {
        storeColor(pixel, developed(pixel));
    } else {
        colors[colorIndex(pixel)] = developed(pixel);
    }
}
