// Everything that shines. Each light is a cone as seen from a point, and one light is sampled for each bounce, chosen by
// how much it would give there. Those samples and the BSDF's are weighed by the power heuristic (Veach, 1997).

// As kiln::scene::PathLight.
struct Light {
    // A direction and the sine of its angular radius, or a centre and a radius.
    vec4 place;
    vec3 radiance;
    // One of these two, or the record of a glowing shape that lies within the sphere.
    uint source;
};

const uint distantLight = 0xFFFFFFFFu;
const uint sphereLight = 0xFFFFFFFEu;

layout(binding = 17) readonly buffer Lights { Light lights[]; };
layout(binding = 18) readonly buffer EnvironmentTexels { vec4 environmentTexels[]; };
// Running sums from 0 to 1: over the rows, then along each row.
layout(binding = 19) readonly buffer EnvironmentSums { float environmentSums[]; };

// From the top left of the environment's picture, whose middle is at -Z.
vec2 environmentPlace(const vec3 direction) {
    float around = environmentSize.x > 1 ? atan(direction.x, 1e-20 - direction.z) / (2.0 * halfTurn) : 0.0;
    return vec2(fract(around + 0.5 + environmentRotation), acos(clamp(direction.y, -1.0, 1.0)) / halfTurn);
}

vec3 environmentTexel(const ivec2 at) {
    int column = at.x < 0 ? environmentSize.x - 1 : at.x < environmentSize.x ? at.x : 0;
    return environmentTexels[clamp(at.y, 0, environmentSize.y - 1) * environmentSize.x + column].rgb;
}

vec3 environmentRadiance(const vec2 place) {
    vec2 at = place * vec2(environmentSize) - 0.5;
    ivec2 low = ivec2(floor(at));
    vec2 share = at - vec2(low);
    vec3 left = mix(environmentTexel(low), environmentTexel(low + ivec2(0, 1)), share.y);
    if (environmentSize.x == 1) return left * environmentTint;
    vec3 right = mix(environmentTexel(low + ivec2(1, 0)), environmentTexel(low + 1), share.y);
    return mix(left, right, share.x) * environmentTint;
}

int environmentRowStart(const int row) { return environmentCells.y + 1 + row * (environmentCells.x + 1); }

float environmentDensity(const vec2 place) {
    ivec2 cell = clamp(ivec2(place * vec2(environmentCells)), ivec2(0), environmentCells - 1);
    int at = environmentRowStart(cell.y) + cell.x;
    float chance = (environmentSums[cell.y + 1] - environmentSums[cell.y]) * (environmentSums[at + 1] - environmentSums[at]);
    return chance * float(environmentCells.x * environmentCells.y) / (2.0 * halfTurn * halfTurn * max(sin(halfTurn * place.y), 1e-6));
}

// Where `number` falls among the sums from `first`, in cells. Their `count` is a power of two.
float inverseOfSums(const int first, const int count, const float number) {
    int low = 0;
    for (int step = count >> 1; step > 0; step >>= 1) low += environmentSums[first + low + step] <= number ? step : 0;
    return float(low) + mix(0.001, 0.999, reused(number, environmentSums[first + low], environmentSums[first + low + 1]));
}

struct Cone {
    vec3 axis;
    // One less the cosine of its angular radius. It is 0 from inside the light.
    float cap;
    float sine;
    float distance;
};

Cone coneOf(const Light light, const vec3 p) {
    Cone cone = Cone(light.place.xyz, 0.0, light.place.w, missed);
    if (light.source != distantLight) {
        cone.distance = max(distance(light.place.xyz, p), 1e-20);
        cone.axis = (light.place.xyz - p) / cone.distance;
        // A ray meets a shape a little before its surface.
        cone.sine = (cone.sine + (light.source == sphereLight ? 0.0 : nearEnough)) / cone.distance;
    }
    float squared = cone.sine * cone.sine;
    if (squared <= 1.0) cone.cap = squared / (1.0 + sqrt(1.0 - squared));
    return cone;
}

// How far along a ray within its cone the light is.
float distanceToLight(const Light light, const Cone cone, const vec3 direction) {
    if (light.source == distantLight) return missed;
    vec3 aside = cross(direction, cone.axis);
    float depth = sqrt(max(cone.sine * cone.sine - dot(aside, aside), 0.0));
    return cone.distance * (dot(direction, cone.axis) + (light.source == sphereLight ? -depth : depth));
}

// About how bright it would make a white surface. `slack` allows for the part of it that is above the horizon.
float importanceOf(const Light light, const Cone cone, const vec3 normal, const float slack) {
    return luminance(light.radiance) * 2.0 * cone.cap * clamp(dot(normal, cone.axis) + slack * cone.sine, 0.0, 1.0);
}

// Where a path last bounced.
struct Bounce {
    vec3 point;
    vec3 normal;
    // Of all lights together.
    float importance;
    // Of the direction that it took.
    float density;
};

float totalImportance(const vec3 p, const vec3 normal) {
    float total = environmentImportance;
    for (uint index = 0u; index < lightCount; ++index)
        total += importanceOf(lights[index], coneOf(lights[index], p), normal, 1.0);
    return total;
}

// What a white floor would show here with nothing on it.
float lightOnGround(const vec3 p) {
    float total = environmentOnGround;
    for (uint index = 0u; index < lightCount; ++index) {
        if (lights[index].source >= sphereLight)
            total += importanceOf(lights[index], coneOf(lights[index], p), vec3(0.0, 1.0, 0.0), 0.0);
    }
    return total;
}

float powerHeuristic(const float own, const float other) {
    float ratio = other / max(own, 1e-30);
    return 1.0 / (1.0 + min(ratio * ratio, 1e30));
}

struct LightSample {
    vec3 direction;
    float distance;
    // A shape's own is known only once the ray has met it.
    vec3 radiance;
    // 0 if there is no light.
    float density;
    uint source;
};

LightSample sampleLights(const Bounce from, const vec2 random) {
    float choice = random.x * from.importance;
    if (choice < environmentImportance) {
        float row = inverseOfSums(0, environmentCells.y, reused(choice, 0.0, environmentImportance));
        vec2 place = vec2(inverseOfSums(environmentRowStart(int(row)), environmentCells.x, random.y), row) / vec2(environmentCells);
        vec2 around = onCircle(place.x - 0.5 - environmentRotation) * sin(halfTurn * place.y);
        return LightSample(vec3(around.y, cos(halfTurn * place.y), -around.x), missed, environmentRadiance(place),
                           environmentDensity(place) * environmentImportance / from.importance, distantLight);
    }
    vec2 part = vec2(0.0);
    float sum = environmentImportance;
    uint chosen = 0u;
    for (uint index = 0u; index < lightCount; ++index) {
        float importance = importanceOf(lights[index], coneOf(lights[index], from.point), from.normal, 1.0);
        if (importance > 0.0 && sum <= choice) {
            chosen = index;
            part = vec2(sum, sum + importance);
        }
        sum += importance;
    }
    if (part.y <= part.x) return LightSample(from.normal, 0.0, vec3(0.0), 0.0, distantLight);
    Light light = lights[chosen];
    Cone cone = coneOf(light, from.point);
    float drop = reused(choice, part.x, part.y) * cone.cap;
    vec3 direction = frameAround(cone.axis) * vec3(sqrt(drop * (2.0 - drop)) * onCircle(random.y), 1.0 - drop);
    return LightSample(direction, distanceToLight(light, cone, direction),
                       light.source >= sphereLight ? light.radiance : vec3(1.0),
                       (part.y - part.x) / (from.importance * 2.0 * halfTurn * cone.cap), light.source);
}

// The light that a ray from a bounce meets up to `t`, where `record` gives off `emitted`.
vec3 lightAlong(const Bounce from, const vec3 direction, const float t, const uint record, vec3 emitted) {
    float perImportance = 1.0 / max(from.importance, 1e-30);
    vec3 total = vec3(0.0);
    for (uint index = 0u; index < lightCount; ++index) {
        Light light = lights[index];
        Cone cone = coneOf(light, from.point);
        vec3 offAxis = direction - cone.axis;
        if (dot(offAxis, offAxis) >= 2.0 * cone.cap) continue;
        float density = importanceOf(light, cone, from.normal, 1.0) * perImportance / (2.0 * halfTurn * cone.cap);
        float weight = powerHeuristic(from.density, density);
        if (light.source == record) emitted *= weight;
        if (light.source >= sphereLight && distanceToLight(light, cone, direction) <= t) total += light.radiance * weight;
    }
    if (t != missed) return total + emitted;
    vec2 place = environmentPlace(direction);
    float density = environmentImportance > 0.0 ? environmentDensity(place) * environmentImportance * perImportance : 0.0;
    return total + environmentRadiance(place) * powerHeuristic(from.density, density);
}
