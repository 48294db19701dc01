// Kiln's own versions of the chunks that three.js's fragment shaders include. A public function calls no other, since a
// shader may have its own of that name.

//// common
#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate(a) clamp(a, 0.0, 1.0)
#endif
#define whiteComplement(a) (1.0 - saturate(a))
struct IncidentLight { vec3 color, direction; bool visible; };
struct ReflectedLight { vec3 directDiffuse, directSpecular, indirectDiffuse, indirectSpecular; };
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * (x * x); }
float pow4(float x) { return (x * x) * (x * x); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
float rand(vec2 place) { return fract(sin(mod(dot(place, vec2(12.9898, 78.233)), PI)) * 43758.5453); }
float precisionSafeLength(vec3 v) { return length(v); }
vec3 transformDirection(vec3 way, mat4 by) { return normalize(mat3(by) * way); }
vec3 inverseTransformDirection(vec3 way, mat4 by) { return normalize(way * mat3(by)); }
vec3 transformDirectionByInverseViewMatrix(vec3 way, mat4 by) { return normalize(way * mat3(by)); }
vec3 transformNormalByInverseViewMatrix(vec3 way, mat4 by) { return normalize(way * mat3(by)); }
mat3 transposeMat3(mat3 m) { return transpose(m); }
bool isPerspectiveMatrix(mat4 projection) { return projection[2].w == -1.0; }
vec2 equirectUv(vec3 way) { return 0.5 + vec2(atan(way.z, way.x), asin(clamp(way.y, -1.0, 1.0))) / vec2(PI2, PI); }
vec3 BRDF_Lambert(vec3 albedo) { return albedo / PI; }
// The spherical Gaussian that stands in for Schlick's fifth power.
float kiln_fresnel(float cosine) { return exp2(-cosine * (6.98316 + 5.55473 * cosine)); }
vec3 F_Schlick(vec3 facing, float grazing, float cosine) { return mix(facing, vec3(grazing), kiln_fresnel(cosine)); }
float F_Schlick(float facing, float grazing, float cosine) { return mix(facing, grazing, kiln_fresnel(cosine)); }

//// packing
// As since r167, the most significant byte is red.
vec3 packNormalToRGB(vec3 normal) { return 0.5 + 0.5 * normalize(normal); }
vec3 unpackRGBToNormal(vec3 color) { return color * 2.0 - 1.0; }
// Base 256, with what is left after `count` digits in the next component.
vec4 kiln_digitsOf(float depth, int count) {
    if (depth <= 0.0 || depth >= 1.0) return vec4(step(1.0, depth));
    vec4 digits = vec4(0.0);
    for (int i = 0; i < count; ++i) {
        digits[i] = floor(depth * 256.0) / 255.0;
        depth = fract(depth * 256.0);
    }
    digits[count] = depth;
    return digits;
}
float kiln_depthOf(vec4 digits, int count) {
    float depth = digits[count];
    for (int i = count - 1; i >= 0; --i) depth = (digits[i] * 255.0 + depth) / 256.0;
    return depth;
}
vec4 packDepthToRGBA(float depth) { return kiln_digitsOf(depth, 3); }
vec3 packDepthToRGB(float depth) { return kiln_digitsOf(depth, 2).rgb; }
vec2 packDepthToRG(float depth) { return kiln_digitsOf(depth, 1).rg; }
float unpackRGBAToDepth(vec4 color) { return kiln_depthOf(color, 3); }
float unpackRGBToDepth(vec3 color) { return kiln_depthOf(color.rgbb, 2); }
float unpackRGToDepth(vec2 color) { return kiln_depthOf(color.rggg, 1); }
vec4 pack2HalfToRGBA(vec2 pair) { return vec4(floor(pair * 255.0) / 255.0, fract(pair * 255.0)).xzyw; }
vec2 unpackRGBATo2Half(vec4 color) { return color.rb + color.ga / 255.0; }
// In view space, z is negative in front of the camera.
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, far, depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return (1.0 + near / z) * far / (far - near); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -near * far / mix(far, near, depth); }

//// colorspace_fragment encodings_fragment
gl_FragColor.rgb = mix(12.92 * gl_FragColor.rgb, 1.055 * pow(gl_FragColor.rgb, vec3(1.0 / 2.4)) - 0.055,
                       greaterThan(gl_FragColor.rgb, vec3(0.0031308)));

//// tonemapping_pars_fragment
uniform float toneMappingExposure = 1.0;
vec3 LinearToneMapping(vec3 light) { return clamp(light * toneMappingExposure, 0.0, 1.0); }
vec3 ReinhardToneMapping(vec3 light) { return clamp(1.0 - 1.0 / (1.0 + light * toneMappingExposure), 0.0, 1.0); }
// Hejl and Burgess-Dawson's curve, made linear again.
vec3 kiln_cineon(vec3 light) {
    vec3 x = max(light * toneMappingExposure - 0.004, 0.0);
    return pow((6.2 * x * x + 0.5 * x) / (6.2 * x * x + 1.7 * x + 0.06), vec3(2.2));
}
vec3 CineonToneMapping(vec3 light) { return kiln_cineon(light); }
vec3 OptimizedCineonToneMapping(vec3 light) { return kiln_cineon(light); }
// Stephen Hill's fit. The matrices are written by rows.
vec3 ACESFilmicToneMapping(vec3 light) {
    vec3 x = light * toneMappingExposure / 0.6 *
             mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    x = (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    return clamp(x * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602), 0.0, 1.0);
}
// Into Rec. 2020 and AgX's inset, a sigmoid over 16.5 stops, and back.
vec3 AgXToneMapping(vec3 light) {
    vec3 x = light * toneMappingExposure * mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.088, 0.8956);
    x *= mat3(0.8566272, 0.0951212, 0.0482516, 0.137319, 0.761242, 0.101439, 0.1118982, 0.0767994, 0.8113024);
    x = clamp((log2(max(x, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    x *= mat3(1.1271006, -0.1106066, -0.0164939, -0.1413298, 1.1578237, -0.0164939, -0.1413298, -0.1106066, 1.2519364);
    x = pow(max(x, 0.0), vec3(2.2));
    return clamp(x * mat3(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187), 0.0, 1.0);
}
// Khronos's PBR Neutral.
vec3 NeutralToneMapping(vec3 light) {
    light *= toneMappingExposure;
    float toe = min(min(light.r, light.g), min(light.b, 0.08));
    light -= toe - 6.25 * toe * toe;
    float peak = max(light.r, max(light.g, light.b));
    if (peak < 0.76) return light;
    float compressed = 1.0 - 0.0576 / (peak - 0.52);
    return compressed * mix(vec3(1.0), light / peak, 1.0 / (1.0 + 0.15 * (peak - compressed)));
}

//// dithering_pars_fragment
#ifdef DITHERING
vec3 dithering(vec3 color) { return color + vec3(1.0, -1.0, 1.0) * (0.5 - rand(gl_FragCoord.xy)) / 255.0; }
#endif

//// dithering_fragment
#ifdef DITHERING
gl_FragColor.rgb = dithering(gl_FragColor.rgb);
#endif

//// fog_pars_fragment
#ifdef USE_FOG
uniform vec3 fogColor;
uniform float fogNear, fogFar, fogDensity;
// The rectangle is this far from the camera.
float vFogDepth = 1.0;
#endif

//// fog_fragment
#if defined(USE_FOG) && defined(FOG_EXP2)
gl_FragColor.rgb = mix(fogColor, gl_FragColor.rgb, exp(-pow(abs(fogDensity * vFogDepth), 2.0)));
#elif defined(USE_FOG)
gl_FragColor.rgb = mix(gl_FragColor.rgb, fogColor, smoothstep(fogNear, fogFar, vFogDepth));
#endif

//// premultiplied_alpha_fragment
#ifdef PREMULTIPLIED_ALPHA
gl_FragColor *= vec4(gl_FragColor.aaa, 1.0);
#endif

//// opaque_fragment output_fragment
#ifdef OPAQUE
diffuseColor.a = 1.0;
#endif
gl_FragColor = vec4(outgoingLight, diffuseColor.a);

//// uv_pars_fragment
#ifdef USE_UV
varying vec2 vUv;
#endif
varying vec2 vMapUv;
varying vec2 vAlphaMapUv;
varying vec2 vEmissiveMapUv;
varying vec2 vSpecularMapUv;
varying vec2 vRoughnessMapUv;
varying vec2 vMetalnessMapUv;

//// color_pars_fragment
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
varying vec4 vColor;
#endif

//// color_fragment
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
diffuseColor *= vColor;
#endif

//// normal_pars_fragment
varying vec3 vNormal;

//// normal_fragment_begin
float faceDirection = 1.0;
vec3 normal = vec3(0.0, 0.0, 1.0), nonPerturbedNormal = normal;

//// alphatest_pars_fragment
uniform float alphaTest;

//// alphatest_fragment
#ifdef USE_ALPHATEST
if (diffuseColor.a < alphaTest) discard;
#endif

//// map_pars_fragment
uniform sampler2D map;

//// map_fragment
#ifdef USE_MAP
vec4 sampledDiffuseColor = texture(map, vMapUv);
diffuseColor *= sampledDiffuseColor;
#endif

//// alphamap_pars_fragment
uniform sampler2D alphaMap;

//// alphamap_fragment
#ifdef USE_ALPHAMAP
diffuseColor.a *= texture(alphaMap, vAlphaMapUv).g;
#endif

//// emissivemap_pars_fragment
uniform sampler2D emissiveMap;

//// emissivemap_fragment
#ifdef USE_EMISSIVEMAP
totalEmissiveRadiance *= texture(emissiveMap, vEmissiveMapUv).rgb;
#endif

//// specularmap_pars_fragment
uniform sampler2D specularMap;

//// specularmap_fragment
float specularStrength = 1.0;
#ifdef USE_SPECULARMAP
specularStrength = texture(specularMap, vSpecularMapUv).r;
#endif

//// roughnessmap_pars_fragment
uniform sampler2D roughnessMap;

//// roughnessmap_fragment
float roughnessFactor = roughness;
#ifdef USE_ROUGHNESSMAP
roughnessFactor *= texture(roughnessMap, vRoughnessMapUv).g;
#endif

//// metalnessmap_pars_fragment
uniform sampler2D metalnessMap;

//// metalnessmap_fragment
float metalnessFactor = metalness;
#ifdef USE_METALNESSMAP
metalnessFactor *= texture(metalnessMap, vMetalnessMapUv).b;
#endif

//// aomap_pars_fragment aomap_fragment lightmap_pars_fragment lightmap_fragment bumpmap_pars_fragment normalmap_pars_fragment normal_fragment_maps envmap_common_pars_fragment envmap_pars_fragment envmap_fragment cube_uv_reflection_fragment shadowmap_pars_fragment alphahash_pars_fragment alphahash_fragment
#if defined(USE_AOMAP) || defined(USE_LIGHTMAP) || defined(USE_BUMPMAP) || defined(USE_NORMALMAP) || \
    defined(USE_ENVMAP) || defined(USE_SHADOWMAP) || defined(USE_ALPHAHASH)
#error Kiln has this chunk only with its feature switched off, since it draws no lit meshes
#endif

//// shadowmask_pars_fragment
float getShadowMask() { return 1.0; }

//// tonemapping_fragment colorspace_pars_fragment encodings_pars_fragment
// Tone mapping is off, as it is by default, and every shader has the functions of colour spaces.
