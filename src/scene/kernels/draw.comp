// Shades a kiln::PixelTile of a scene.

const uint unknownLoop = 0xFFFFu;
const uint noRecord = 0xFFFFFFFFu;

layout(binding = 6) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 62) buffer Status { uint fault; };

// Outlines each shape that cuts, and tints it too if it is selected.
vec3 withGhosts(vec3 color, const Ray ray) {
    for (uint ghost = 0u; ghost < ghostCount; ++ghost) {
        uint number = ghosts[ghost >> 2][ghost & 3u];
        vec3 toCentre = spheres[number].xyz - ray.origin;
        float radius = min(spheres[number].w, 4.0 * look.targetDistance);
        float nearest = dot(toCentre, ray.direction);
        if (distance(toCentre, ray.direction * nearest) > radius) continue;
        Record record = records[number];
        float t = max(nearest - radius, 0.0);
        float farthest = nearest + radius;
        // In pixels. The ray goes on into the shape, to tell a graze from a hit.
        float closest = missed;
        for (int count = 0; count < 64 && t < farthest && closest > -2.0; ++count) {
            float distance = shapeDistance(record, ray.origin + ray.direction * t);
            float width = 2.0 * pixelRadius(ray, t);
            closest = min(closest, distance / max(width * (spheres[number].w < missed ? 1.0 : sqrt(extent.tightness)), 1e-20));
            t += max(abs(distance), width * (1.0 + 0.25 * float(count)));
        }
        bool isSelected = finishes[number].isSelected != 0u;
        float line = clamp(1.3 - abs(closest + 0.3), 0.0, 1.0);
        color = isSelected ? mix(color, vec3(1.0, 0.35, 0.05), max(0.7 * line, closest < 0.0 ? 0.08 : 0.0))
                           : mix(color, vec3(0.25, 0.55, 1.0), 0.45 * line);
    }
    return color;
}

// The X and Z axes on the ground, and the grid behind a level orthographic view, which sees the ground edge on.
vec3 withGuides(vec3 color, const Ray ray, const float toGround) {
    const vec3 red = vec3(0.6, 0.08, 0.08);
    const vec3 blue = vec3(0.08, 0.2, 0.7);
    if (toGround != missed) {
        vec2 place = ray.origin.xz + ray.direction.xz * toGround;
        vec2 cover = 0.6 * clamp(1.0 - abs(place) / groundFootprint(ray, toGround), 0.0, 1.0) * clarity(toGround);
        return mix(mix(color, red, cover.y), blue, cover.x);
    }
    bvec3 isAlongSight = greaterThan(abs(ray.direction), vec3(0.99999));
    float spacing = look.gridSpacing;
    if (ray.spread.y > 0.0 || !any(isAlongSight) || spacing == 0.0) return color;
    vec3 place = ray.origin - vec3(0.0, look.groundHeight, 0.0);
    vec3 away = mix(abs(place - spacing * round(place / spacing)), vec3(missed), isAlongSight);
    float footprint = 2.0 * ray.spread.x;
    float cover = clamp(1.0 - min(away.x, min(away.y, away.z)) / footprint, 0.0, 1.0);
    color += 0.04 * cover * clamp(1.0 - 4.0 * footprint / spacing, 0.0, 1.0);
    return mix(color, isAlongSight.x ? blue : red, 0.6 * clamp(1.0 - abs(place.y) / footprint, 0.0, 1.0));
}

// In the editor the ground hides nothing, and alpha is a half on what is selected.
vec4 shadePixel(const vec2 pixel) {
    Ray ray = cameraRay(look.eye, pixel, pictureSize);
    float toGround = groundDistance(ray);
#if INSPECTS
    Ray beyond = ray;
    float skipped = skipSection(beyond);
    if (skipped > 0.0 && skipped != missed && map(beyond.origin) < 0.0)
        return vec4(sectionColor(surfaceAt(beyond.origin), pixel), 1.0);
    float toShape = skipped == missed ? missed : min(skipped + trace(beyond, missed), missed);
#else
    float toShape = trace(ray, isEditing ? missed : toGround);
#endif
    bool isGround = toShape == missed;
    uint record = noRecord;
    vec4 shaded = shade(ray, isGround ? toGround : toShape, isGround, hasShadows, record);
    if (!isEditing) return shaded;
    vec3 color = shaded.rgb;
#if INSPECTS
    if (!isGround && thinLimit > 0.0) color = withThinMarks(color, ray.origin + ray.direction * toShape, pixelRadius(ray, toShape));
#endif
    if (isGround) color = withGuides(color, ray, toGround);
    if (!isGround && toGround < toShape) color = mix(color, look.groundColor * 0.5, 0.35);
    return vec4(withGhosts(color, ray), 1.0) * (record != noRecord && finishes[record].isSelected != 0u ? 0.5 : 1.0);
}

void main() {
    ivec2 pixel;
    if (!findTilePixel(pixel) || !beginWork()) return;
    keepsLight = tile.ceiling > 1.0;
    vec4 color = shadePixel(vec2(pixel) + 0.5 + tile.jitter);
    if (overrunLoop != 0u || kilnLoopsAreCut()) atomicMax(fault, tile.kernelNumber << 16 | unknownLoop);
    endWork();
    storeColor(pixel, color);
}
