// Adds samples to the film, by path tracing with a light sampled at each bounce.
//
// Paths differ much in length, and so do their rays. So an invocation works in short rounds, each of a few steps along
// its ray and then a bounce if the ray has ended, and begins its next sample without waiting for its neighbours.

const uint maxBounces = 64u;
const int stepsInRound = 24;
const uint noShape = 0xFFFFFFFDu;
// After a rough bounce no lobe is narrower than this, which turns the sparkle of caustics into a soft glow.
const float causticBlur = 0.1;

// What the ray under way is for.
const uint notBegun = 0u;
const uint findsSurface = 1u;
const uint findsLight = 2u;
const uint isFinished = 3u;

struct Path {
    uint stage;
    uint bounces;
    vec3 throughput;
    // With the shadow on a transparent ground.
    vec4 light;
    Bounce last;
    // The ray that follows the one to a light. It is zero if the path ends.
    vec3 nextOrigin;
    vec3 nextDirection;
    float nextSide;
    // What the ray to a light brings if it arrives.
    vec3 promised;
    uint promisingSource;
    // Of rough bounces: 0 before any, 1 at the first, and then 2.
    uint roughBounces;
    float limit;
    // It has met a transparent ground, and only measures the light that shapes keep from there.
    bool catchesShadow;
};

Path path;
March march;
int pixelIndex;

void beginPath(const ivec2 pixel, const uint number) {
    beginSample(number, sequenceBits);
    Ray ray = cameraRay(look.eye, vec2(pixel) + samplePair(0u), vec2(pictureSize));
    if (lensRadius > 0.0) {
        vec3 forward = normalize(look.target - look.eye);
        vec2 random = samplePair(1u);
        vec3 onLens = frameAround(forward) * vec3(lensRadius * sqrt(random.x) * onCircle(random.y), 0.0);
        ray.origin += onLens;
        ray.direction = normalize(ray.direction * (focusDistance / dot(ray.direction, forward)) - onLens);
    }
    march = beginMarch(ray.origin, ray.direction, 0.0, missed);
    path.stage = findsSurface;
    path.bounces = 0u;
    path.light = vec4(0.0);
    path.roughBounces = 0u;
    // It rises with the samples, so that what it takes away tends to nothing.
    path.limit = indirectLimit * sqrt(sqrt(float(number + 1u)));
    path.catchesShadow = false;
}

void gather(vec3 light) {
    if (path.roughBounces > 1u) light *= min(path.limit / max(luminance(light), 1e-20), 1.0);
    path.light.rgb += light;
}

// Deals with the background and the fog, and records what guides the denoiser.
void seeFromCamera(const Surface surface, const vec3 normal) {
    bool isHit = march.state != metNothing;
    float clear = isHit ? clarity(march.t) : 0.0;
    path.throughput = vec3(clear);
    path.catchesShadow = march.state == metGround && isTransparent();
    float covered = path.catchesShadow ? 0.0 : clear;
    vec3 albedo = mix(surface.color.rgb, vec3(1.0), 0.5 * surface.layers.x) * covered;
    if (showsEnvironment() && clear < 1.0) {
        path.light.rgb = environmentRadiance(environmentPlace(march.direction)) * (1.0 - clear);
        albedo += min(path.light.rgb, 1.0 - clear);
    }
    film[pixelIndex].light.a += showsEnvironment() ? 1.0 : covered;
    film[pixelIndex].albedo.rgb += albedo;
    film[pixelIndex].albedoSquares += dot(albedo, albedo);
    if (!isHit) return;
    film[pixelIndex].normal += vec4(normal, march.t * dot(march.direction, normalize(look.target - look.eye)));
    film[pixelIndex].hits += 1.0;
}

void followNextRay() {
    path.stage = path.nextDirection == vec3(0.0) ? isFinished : findsSurface;
    march = beginMarch(path.nextOrigin, path.nextDirection, path.nextSide, missed);
}

void endRayToLight(const vec3 emitted) {
    bool isToShape = path.promisingSource < sphereLight;
    if (path.catchesShadow) {
        if (!isToShape && march.state == metShape) path.light.a += luminance(path.promised);
    } else if (isToShape || march.state == metNothing) {
        gather(isToShape ? path.promised * emitted : path.promised);
    }
    followNextRay();
}

// `normal` points out of the shape.
void bounce(const Surface surface, const vec3 p, const vec3 normal) {
    float side = march.side < 0.0 ? -1.0 : 1.0;
    mat3 frame = frameAround(normal * side);
    vec3 outgoing = -march.direction * frame;
    // A ray that skims an edge may stop just past it.
    outgoing = normalize(vec3(outgoing.xy, max(outgoing.z, 0.002)));
    Bsdf bsdf = bsdfOf(surface, outgoing, side < 0.0, path.roughBounces > 0u ? causticBlur : 0.0);
    if (path.roughBounces > 0u) path.roughBounces = 2u;
    vec3 offset = normal * (2.0 * gapAt(p));
    path.last = Bounce(p + offset, normal, totalImportance(p + offset, normal), 0.0);
    uint pair = 2u + 3u * path.bounces++;

    LightSample light = sampleLights(path.last, samplePair(pair));
    vec4 lit = light.density > 0.0 && dot(light.direction, normal) > 0.0 ? scattering(bsdf, light.direction * frame) : vec4(0.0);
    path.promised = path.throughput * lit.rgb * light.radiance *
                    (powerHeuristic(light.density, lit.w) / max(light.density, 1e-20));
    path.promisingSource = light.source;

    vec2 choices = samplePair(pair + 2u);
    vec4 incoming = sampleBsdf(bsdf, samplePair(pair + 1u), choices.x);
    vec4 scattered = incoming.w > 0.0 ? scattering(bsdf, incoming.xyz) : vec4(0.0);
    path.last.density = scattered.w;
    path.throughput *= scattered.rgb / max(scattered.w, 1e-20);
    if (incoming.w > causticBlur) path.roughBounces = max(path.roughBounces, 1u);
    float strongest = max(path.throughput.r, max(path.throughput.g, path.throughput.b));
    float survival = min(strongest * (path.bounces < 2u ? 1e6 : path.bounces < 3u ? 2.0 : 1.0), 1.0);
    bool goesOn = choices.y < survival && path.bounces < maxBounces;
    path.throughput /= max(survival, 1e-20);
    path.nextSide = incoming.z < 0.0 ? -side : side;
    path.nextOrigin = p + offset * path.nextSide;
    path.nextDirection = goesOn ? normalize(frame * incoming.xyz) : vec3(0.0);

    if (luminance(path.promised) > 1e-7) {
        path.stage = findsLight;
        march = beginMarch(path.last.point, light.direction, 1.0, light.distance + 4.0 * gapAt(p));
    } else {
        followNextRay();
    }
}

void endRay() {
    vec3 p = march.origin + march.direction * min(march.t, 1e12);
    Surface surface = plainSurface(vec4(look.groundColor, 1.0), noShape);
    if (march.state == metShape) surface = surfaceAt(p);
    vec3 emitted = march.side < 0.0 ? vec3(0.0) : surface.color.rgb * (surface.glow.x * look.exposure);
    if (path.stage == findsLight) {
        endRayToLight(surface.record == path.promisingSource ? emitted : vec3(0.0));
        return;
    }

    vec3 normal = vec3(0.0, 1.0, 0.0);
    if (march.state == metShape) {
        vec3 gradient = gradientAt(p, 2.0 * nearEnough);
        normal = directionOf(gradient);
        float rise = surface.distance / clamp(length(gradient), extent.tightness, 1.0);
        p -= normal * clamp(rise, -4.0 * gapAt(p), 4.0 * gapAt(p));
    } else if (march.state == metGround) {
        p.y = look.groundHeight;
        if (path.bounces == 0u) surface.color.rgb = linedGround(Ray(march.origin, march.direction, cameraSpread(float(pictureSize.y))), march.t);
    }

    path.stage = isFinished;
    if (path.bounces == 0u) {
        seeFromCamera(surface, normal);
        path.light.rgb += emitted * path.throughput;
        if (path.catchesShadow) {
            surface.color.rgb = vec3(1.0);
            path.throughput /= max(lightOnGround(p), 1e-6);
        }
    } else if (march.side > 0.0) {
        float t = path.catchesShadow || march.state == metNothing ? missed : march.t;
        vec3 light = path.throughput * lightAlong(path.last, march.direction, t, surface.record, emitted);
        if (path.catchesShadow) {
            if (march.state == metShape) path.light.a += luminance(light);
            return;
        }
        gather(light);
    }
    if (march.state == metNothing) return;
    if (march.side < 0.0) path.throughput *= pow(max(surface.color.rgb, 1e-4), vec3(min(march.t * surface.glow.y, 1e4)));
    bounce(surface, p, normal);
}

void recordSample() {
    // NaN fails every comparison.
    bool isSound = all(greaterThanEqual(path.light, vec4(0.0))) && all(lessThan(path.light, vec4(1e15)));
    vec4 light = isSound ? path.light : vec4(0.0);
    film[pixelIndex].light.rgb += light.rgb;
    film[pixelIndex].albedo.a += light.a;
    film[pixelIndex].squares += brightnessOf(light) * brightnessOf(light);
}

void main() {
    ivec2 pixel;
    if (!findPixel(pixel) || !beginWork()) return;
    pixelIndex = filmIndex(pixel);
    beginPixel(pixel);
    if (firstSample == 0u) film[pixelIndex] = FilmPixel(vec4(0.0), vec4(0.0), vec4(0.0), 0.0, 0.0, 0.0);

    // A path that has taken this many rounds is trapped, and ends with what it has.
    int maxRounds = 2 * int(maxBounces) + 8 * stepLimit() / stepsInRound;
    int rounds = 0;
    path.stage = notBegun;
    for (uint number = firstSample; number < endSample;) {
        if (path.stage == notBegun) beginPath(pixel, number);
        for (int step = 0; step < stepsInRound; ++step) {
            // Only a ray to a glowing shape needs to know what it has met.
            if (march.state != marching && path.stage == findsLight && path.promisingSource >= sphereLight)
                endRayToLight(vec3(0.0));
            if (march.state != marching || path.stage == isFinished) break;
            stepMarch(march);
        }
        if (path.stage != isFinished && march.state != marching) endRay();
        if (path.stage == isFinished || ++rounds > maxRounds) {
            recordSample();
            path.stage = notBegun;
            rounds = 0;
            ++number;
        }
    }
    endWork();
}
