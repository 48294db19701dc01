// Light on map() and surfaceAt(), and on the ground.

Ray cameraRay(vec3 eye, vec2 pixel, vec2 size) {
    vec3 forward = normalize(look.target.xyz - eye);
    vec3 level = vec3(-forward.z, 0.0, forward.x);
    vec3 right = dot(level, level) > 1e-14 ? normalize(level) : vec3(1.0, 0.0, 0.0);
    vec2 place = (2.0 * pixel - size) / size.y * look.eye.w;
    vec3 aside = right * place.x + cross(right, forward) * place.y;
    float radius = look.eye.w / size.y;
    if (look.target.w == 0.0) return Ray(eye, normalize(forward + aside), vec2(0.0, radius));
    float range = distance(eye, look.target.xyz);
    return Ray(eye + aside * range, forward, vec2(radius * range, 0.0));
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
        share = min(share, distance / min(penumbra * t * slope, reach));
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
        float room = map(probe) / slope;
        if (!isOnGround && look.groundColor.w > 0.0) room = min(room, abs(probe.y - look.lengths.x));
        hidden += clamp(1.0 - room / height, 0.0, 1.0);
    }
    return 1.0 - 0.3 * hidden;
}

vec3 skyLight(vec3 direction, float blur) {
    vec3 below = 0.06 + 0.5 * look.groundColor.rgb;
    vec3 above = vec3(0.36, 0.39, 0.45) * (1.0 + 0.5 * direction.y) + 0.25 * look.background.rgb;
    return mix(below, above, smoothstep(-blur, blur, direction.y));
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

vec3 radiance(Surface surface, vec3 normal, vec3 toEye, float keyShare, float open) {
    float roughness = surface.color.w;
    vec3 diffuse = surface.color.rgb * (1.0 - surface.metalness);
    vec3 specular = mix(vec3(0.04), surface.color.rgb, surface.metalness);
    float grazing = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
    grazing *= grazing * grazing * grazing * (1.0 - roughness) * 0.6;
    vec3 mirrored = skyLight(reflect(-toEye, normal), 0.05 + roughness) * mix(specular, vec3(1.0), grazing) * 1.6;
    vec3 key = reflected(normal, toEye, look.keyDirection.xyz, diffuse, specular, roughness) * look.keyColor.rgb;
    vec3 fill = reflected(normal, toEye, look.fillDirection.xyz, diffuse, specular, roughness) * look.fillColor.rgb;
    return key * keyShare + (fill + diffuse * skyLight(normal, 1.2) * 0.6 + mirrored) * open;
}

// Set for an output that holds light, and not what a screen shows.
bool keepsLight = false;

// Nearly straight in the shadows, and never quite white.
vec3 toneMapped(vec3 light) { return 1.0 - exp(-light * (1.0 + 0.35 * light)); }

vec3 encodedAsSrgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

// The length along X and Z of the ground in one pixel.
vec2 groundFootprint(Ray ray, float t) {
    vec2 slant = ray.direction.xz / ray.direction.y;
    return 2.0 * pixelRadius(ray, t) * sqrt(1.0 + slant * slant);
}

// The share of light that comes this far through the fog.
float clarity(float t) {
    float depth = max(t - look.lengths.z, 0.0) * look.background.w;
    return exp(-depth * depth);
}

// How much of a pixel the ground's lines cover, fading as they crowd together.
float gridCover(Ray ray, float t) {
    float spacing = look.lengths.y;
    if (spacing == 0.0) return 0.0;
    vec2 place = (ray.origin.xz + ray.direction.xz * t) / spacing;
    vec2 footprint = groundFootprint(ray, t) / spacing;
    vec2 cover = clamp(1.0 - abs(place - round(place)) / footprint, 0.0, 1.0) * clamp(1.0 - 4.0 * footprint, 0.0, 1.0);
    return max(cover.x, cover.y);
}

// The ground is seen only from above.
float groundDistance(Ray ray) {
    float above = ray.origin.y - look.lengths.x;
    return look.groundColor.w > 0.0 && above > 0.0 && ray.direction.y < -1e-6 ? above / -ray.direction.y : missed;
}

// The colour, in linear light, of what is `t` along a ray. `record` is set if that is a shape.
vec3 shade(Ray ray, float t, bool isGround, bool hasShadows, inout uint record) {
    if (t == missed) return look.background.rgb;
    vec3 p = ray.origin + ray.direction * t;
    Surface surface = Surface(0.0, vec4(look.groundColor.rgb, 1.0), 0.0, 0u);
    vec3 gradient = vec3(0.0, 1.0, 0.0);
    if (isGround) {
        surface.color.rgb += (0.04 + 0.5 * surface.color.rgb) * gridCover(ray, t);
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
        if (dot(normal, look.keyDirection.xyz) > 0.0)
            keyShare = lightShare(p + normal * 0.02 * extent.reach, look.keyDirection.xyz, slope);
    }
    vec3 light = radiance(surface, normal, -ray.direction, keyShare, open);
    return mix(look.background.rgb, keepsLight ? light : toneMapped(light), clarity(t));
}
