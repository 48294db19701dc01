// Light on map() and surfaceAt(), and on the ground.

bool isTransparent() { return look.backdrop > 0.0; }
bool showsEnvironment() { return look.backdrop < 0.0; }

vec2 cameraSpread(float height) {
    float radius = look.tanHalfFov / height;
    return look.isOrthographic == 0.0 ? vec2(0.0, radius) : vec2(radius * look.targetDistance, 0.0);
}

Ray cameraRay(vec3 eye, vec2 pixel, vec2 size) {
    vec3 forward = normalize(look.target - eye);
    vec3 level = vec3(-forward.z, 0.0, forward.x);
    vec3 right = dot(level, level) > 1e-14 ? normalize(level) : vec3(1.0, 0.0, 0.0);
    vec2 place = (2.0 * pixel - size) / size.y * look.tanHalfFov;
    vec3 aside = right * place.x + cross(right, forward) * place.y;
    if (look.isOrthographic == 0.0) return Ray(eye, normalize(forward + aside), cameraSpread(size.y));
    return Ray(eye + aside * distance(eye, look.target), forward, cameraSpread(size.y));
}

// The share of a light that arrives. `slope` is how fast the field rises from the surface here.
// Beyond the reach, the ray stops only at multiples of it and passes none that is within reach of the surface. So it
// meets the same points near the surface however long its safe steps were, and the pruning grid cannot show.
float lightShare(vec3 p, vec3 toLight, float slope) {
    const float penumbra = 0.09;
    float reach = extent.reach;
    vec2 span = spanInExtent(p, toLight);
    float t = max(ceil(span.x / reach), 0.04) * reach;
    float share = 1.0;
    for (int count = 8 * stepLimit(); count > 0 && t < span.y; --count) {
        float distance = map(p + toLight * t);
        if (distance < 0.0 || !isOnFilm(distance)) share = min(share, distance / min(penumbra * t * slope, reach));
        if (share < 0.02) return 0.0;
        t = distance < reach ? t + max(distance, 0.04 * reach) : (floor((t + distance) / reach + 0.001)) * reach;
    }
    return smoothstep(0.02, 1.0, share);
}

float openness(vec3 p, vec3 normal, float slope, bool isOnGround) {
    float hidden = 0.0;
    for (int tap = 1; tap <= 3; ++tap) {
        float height = extent.reach * float(tap) / 3.0;
        vec3 probe = p + normal * height;
        float distance = map(probe);
        float room = distance >= 0.0 && isOnFilm(distance) ? height : distance / slope;
        if (!isOnGround && look.hasGround > 0.0) room = min(room, abs(probe.y - look.groundHeight));
        hidden += clamp(1.0 - room / height, 0.0, 1.0);
    }
    return 1.0 - 0.3 * hidden;
}

vec3 skyLight(vec3 direction, float blur) {
    vec3 below = 0.06 + 0.5 * look.groundColor;
    vec3 above = vec3(0.36, 0.39, 0.45) * (1.0 + 0.5 * direction.y) + 0.25 * look.background;
    above = above * (1.0 - look.hasEnvironment) + look.skyAbove / 0.6;
    below = below * (1.0 - look.hasEnvironment) + look.skyBelow / 0.6;
    vec3 litGround = look.groundColor * (above + look.keyColor / look.exposure);
    below = mix(below, litGround, look.hasEnvironment * look.hasGround);
    return mix(below, above, smoothstep(-blur, blur, direction.y)) * look.exposure;
}

// Lambert, and a GGX highlight.
vec3 reflected(vec3 normal, vec3 toEye, vec3 toLight, vec3 diffuse, vec3 specular, float roughness) {
    vec3 halfway = directionOf(toEye + toLight);
    float width = max(roughness * roughness, 0.02);
    float aligned = max(dot(normal, halfway), 0.0);
    float lobe = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    float facing = max(dot(toLight, halfway), 0.3);
    return (diffuse + specular * lobe * lobe / (facing * facing * (4.0 * roughness + 2.0))) * max(dot(normal, toLight), 0.0);
}

// In an environment, the key is a soft box or a sun that polished things show, and a fixed sky is brighter in a mirror.
vec3 mirroredSky(vec3 direction, float roughness, float keyShare) {
    vec3 sky = skyLight(direction, 0.05 + roughness);
    if (look.hasEnvironment == 0.0) return 1.6 * sky;
    float width = 0.35 + 1.5 * roughness * roughness;
    float lamp = 1.0 - smoothstep(0.6 - roughness, 1.0, distance(direction, look.keyDirection) / width);
    return 0.55 * sky + look.keyColor * (keyShare * lamp * (1.0 - roughness) / (width * width));
}

// Glass shows the sky and the ground as a ball of it would bend them, but not the shapes behind it.
vec3 seenThrough(Surface surface, vec3 normal, vec3 toEye) {
    vec3 inside = refract(-toEye, normal, 1.0 / surface.layers.y);
    vec3 beyond = reflect(toEye, inside);
    return surface.color.rgb * (0.6 * skyLight(beyond, 0.05 + surface.color.w) +
                                0.15 * look.keyColor * pow(max(dot(beyond, look.keyDirection), 1e-6), 4.0));
}

vec3 radiance(Surface surface, vec3 normal, vec3 toEye, float keyShare, float open) {
    float roughness = surface.color.w;
    float glass = surface.layers.x * (1.0 - surface.metalness);
    vec3 diffuse = surface.color.rgb * (1.0 - surface.metalness - glass);
    float contrast = (surface.layers.y - 1.0) / (surface.layers.y + 1.0);
    float gloss = max(surface.layers.w, glass);
    vec3 specular = mix(vec3(contrast * contrast * gloss), surface.color.rgb, surface.metalness);
    float edge = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
    edge *= edge * edge * edge;
    float grazing = edge * (1.0 - roughness) * 0.6 * max(gloss, surface.metalness);
    vec3 toMirrored = reflect(-toEye, normal);
    vec3 mirrored = mirroredSky(toMirrored, roughness, keyShare) * mix(specular, vec3(1.0), grazing);
    vec3 key = reflected(normal, toEye, look.keyDirection, diffuse, specular, roughness) * look.keyColor;
    vec3 fill = reflected(normal, toEye, look.fillDirection, diffuse, specular, roughness) * look.fillColor;
    if (surface.layers.z > 0.0) {
        key += reflected(normal, toEye, look.keyDirection, vec3(0.0), vec3(0.04 * surface.layers.z), 0.0) * look.keyColor;
        mirrored += mirroredSky(toMirrored, 0.0, keyShare) * mix(0.04, 0.6, edge) * surface.layers.z;
    }
    vec3 light = key * keyShare + (fill + diffuse * skyLight(normal, 1.2) * 0.6 + mirrored) * open;
    if (glass > 0.0) light += seenThrough(surface, normal, toEye) * glass * (1.0 - grazing);
    return light + surface.color.rgb * surface.glow.x * look.exposure;
}

// The length along X and Z of the ground in one pixel.
vec2 groundFootprint(Ray ray, float t) {
    vec2 slant = ray.direction.xz / ray.direction.y;
    return 2.0 * pixelRadius(ray, t) * sqrt(1.0 + slant * slant);
}

// The share of light that comes this far through the fog.
float clarity(float t) {
    float depth = max(t - look.targetDistance, 0.0) * look.fogDensity;
    return exp(-depth * depth);
}

// How much of a pixel the ground's lines cover, fading as they crowd together.
float gridCover(Ray ray, float t) {
    float spacing = look.gridSpacing;
    if (spacing == 0.0) return 0.0;
    vec2 place = (ray.origin.xz + ray.direction.xz * t) / spacing;
    vec2 footprint = groundFootprint(ray, t) / spacing;
    vec2 cover = clamp(1.0 - abs(place - round(place)) / footprint, 0.0, 1.0) * clamp(1.0 - 4.0 * footprint, 0.0, 1.0);
    return max(cover.x, cover.y);
}

vec3 linedGround(Ray ray, float t) {
    return look.groundColor + (0.04 + 0.5 * look.groundColor) * gridCover(ray, t);
}

// The ground is seen only from above.
float groundDistance(Ray ray) {
    float above = ray.origin.y - look.groundHeight;
    return look.hasGround > 0.0 && above > 0.0 && ray.direction.y < -1e-6 ? above / -ray.direction.y : missed;
}

// The colour, linear and premultiplied, of what is `t` along a ray. `record` is set if that is a shape.
vec4 shade(Ray ray, float t, bool isGround, bool hasShadows, inout uint record) {
    vec4 background = isTransparent() ? vec4(0.0) : vec4(look.background, 1.0);
    if (showsEnvironment()) {
        vec3 around = mix(look.skyBelow, look.skyAbove, smoothstep(-0.5, 0.3, ray.direction.y)) * look.exposure;
        background.rgb = keepsLight ? around : toneMapped(around);
    }
    if (t == missed) return background;
    vec3 p = ray.origin + ray.direction * t;
    Surface surface = plainSurface(vec4(1.0), 0u);
    vec3 gradient = vec3(0.0, 1.0, 0.0);
    if (isGround) {
        surface.color.rgb = linedGround(ray, t);
        surface.layers.w = 1.0;
    } else {
        surface = surfaceAt(p);
        record = surface.record;
        gradient = gradientAt(p, 0.5 * pixelRadius(ray, t));
    }
    vec3 normal = directionOf(gradient);
    float slope = clamp(length(gradient), extent.tightness, 1.0);
    float keyShare = 1.0;
    float open = 1.0;
    if (hasShadows) {
        // Back onto the surface, so that shadows do not depend on where the ray happened to stop.
        p -= normal * surface.distance / slope;
        open = openness(p, normal, slope, isGround);
        if (dot(normal, look.keyDirection) > 0.0)
            keyShare = lightShare(p + normal * 0.02 * extent.reach, look.keyDirection, slope);
    }
    vec3 light = radiance(surface, normal, -ray.direction, keyShare, open);
    if (isGround && isTransparent()) {
        float unshadowed = radiance(surface, normal, -ray.direction, 1.0, 1.0).g;
        return vec4(0.0, 0.0, 0.0, max(unshadowed - light.g, 0.0) / max(unshadowed, 1e-20) * clarity(t));
    }
    vec3 color = mix(background.rgb, keepsLight ? light : toneMapped(light), clarity(t));
    return vec4(color, isTransparent() ? clarity(t) : 1.0);
}
