// Turns a decoded video frame into texels. An invocation makes four pixels of a row, and holds each channel of them in
// one vector.

#include "program/color.glsl"

layout(local_size_x = 64) in;

// As kiln::VideoFormat::Transfer.
const uint transferUnchanged = 0u;
const uint transferGamma = 1u;
const uint transferHlg = 3u;
const uint transferPq = 4u;

// As VideoBlock in video_uploader.cpp.
layout(binding = 0) uniform Video {
    // For each channel, in samples.
    ivec4 start;
    ivec4 rowStride;
    ivec4 pixelStride;
    // A pixel at p has its sample at p * scale + shift: in xy for luma and alpha, and in zw for chroma.
    vec4 scale;
    vec4 shift;
    ivec4 lastSample;
    // Rows, each with its constant last.
    vec4 rgbFromSamples[3];
    vec4 srgbFromPrimaries[3];
    // The texel of the first pixel, and the steps along a row and a column.
    ivec4 placement;
    // With square pixels, before it is rotated.
    ivec2 size;
    // 0 if there is no alpha.
    float alphaScale;
    uint transfer;
    bool isDeep;
    // 8 bits, square pixels, chroma halved along rows, and rows of whole words.
    bool isCommon;
    bool writesFloats;
    bool decodesSrgb;
    bool premultiplies;
} video;

layout(binding = 1) readonly buffer Frame { uint words[]; };
layout(binding = 2) writeonly buffer Texels { uint texels[]; };
// The same buffer, four words at a time.
layout(binding = 3) writeonly buffer Quads { uvec4 quads[]; };

float storedSample(const int channel, const int x, const int y) {
    int index = video.start[channel] + y * video.rowStride[channel] + x * video.pixelStride[channel];
    if (video.isDeep) return float(words[index >> 1] >> ((index & 1) * 16) & 0xFFFFu);
    return float(words[index >> 2] >> ((index & 3) * 8) & 0xFFu);
}

float interpolated(const int channel, const ivec2 pixel) {
    bool isChroma = channel == 1 || channel == 2;
    ivec2 last = isChroma ? video.lastSample.zw : video.lastSample.xy;
    vec2 place = isChroma ? vec2(pixel) * video.scale.zw + video.shift.zw : vec2(pixel) * video.scale.xy + video.shift.xy;
    place = clamp(place, vec2(0.0), vec2(last));
    ivec2 low = ivec2(place);
    vec2 share = place - vec2(low);
    if (share == vec2(0.0)) return storedSample(channel, low.x, low.y);
    ivec2 high = min(low + 1, last);
    return mix(mix(storedSample(channel, low.x, low.y), storedSample(channel, high.x, low.y), share.x),
               mix(storedSample(channel, low.x, high.y), storedSample(channel, high.x, high.y), share.x), share.y);
}

vec4 bytesOf(const uvec4 bits) { return vec4(ivec4(bits & 0xFFu)); }

vec4 wordOfSamples(const int channel, const ivec2 group) {
    return bytesOf(uvec4(words[((video.start[channel] + group.y * video.rowStride[channel]) >> 2) + group.x]) >> uvec4(0, 8, 16, 24));
}

// The two chroma samples of a group of pixels, between their neighbours.
vec4 chromaAround(const int channel, const int group, const int row) {
    int rowStart = (video.start[channel] + row * video.rowStride[channel]) >> 2;
    int before = max(group * 2 - 1, 0);
    int after = min(group * 2 + 2, video.lastSample.z);
    uint left = words[rowStart + (before >> 2)];
    uint right = words[rowStart + (after >> 2)];
    uint own = (group & 1) == 1 ? left >> 16 : right;
    return bytesOf(uvec4(left >> ((before & 3) * 8), own, own >> 8, right >> ((after & 3) * 8)));
}

// The same as interpolated(), with a quarter of the reads.
vec4 commonChroma(const int channel, const ivec2 group) {
    float place = clamp(float(group.y) * video.scale.w + video.shift.w, 0.0, float(video.lastSample.w));
    int row = int(place);
    vec4 around = mix(chromaAround(channel, group.x, row), chromaAround(channel, group.x, min(row + 1, video.lastSample.w)), place - float(row));
    return mix(around.yyzz, around.xzyw, abs(vec4(0.0, 0.5, 0.0, 0.5) + video.shift.z));
}

// BT.2408 puts the white of graphics at 203 cd/m², and HLG is graded for a display of 1000.
const float whiteNits = 203.0;
const float peak = 1000.0 / whiteNits;

// The EOTFs of BT.2100, in units of white.
vec3 lightFromHlg(const vec3 signal) {
    vec3 scene = mix(signal * signal / 3.0, (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12.0, greaterThan(signal, vec3(0.5)));
    return peak * scene * pow(max(dot(scene, vec3(0.2627, 0.6780, 0.0593)), 1.0e-9), 0.2);
}

vec3 lightFromPq(const vec3 signal) {
    vec3 root = pow(signal, vec3(1.0 / 78.84375));
    return 10000.0 / whiteNits * pow(max(root - 0.8359375, 1.0e-9) / (18.8515625 - 18.6875 * root), vec3(1.0 / 0.1593017578125));
}

// Leaves shadows and midtones alone, and rolls the rest off so that the peak is white. Scaling all three channels alike
// keeps hue and saturation.
vec3 toneMapped(const vec3 light) {
    const float knee = 0.6;
    const float top = (peak - knee) / (1.0 - knee);
    float brightest = max(light.r, max(light.g, light.b));
    if (brightest <= knee) return light;
    float over = min((brightest - knee) / (1.0 - knee), top);
    return light * ((knee + (1.0 - knee) * over * (1.0 + over / (top * top)) / (1.0 + over)) / brightest);
}

// As a BT.709 video of the same picture would hold it, for a display of BT.1886.
vec3 asOrdinaryVideo(const vec3 signal) {
    vec3 light = max(signal, 1.0e-9);
    if (video.transfer == transferGamma) light = pow(light, vec3(2.4));
    if (video.transfer == transferHlg) light = lightFromHlg(light);
    if (video.transfer == transferPq) light = lightFromPq(light);
    light = vec3(dot(video.srgbFromPrimaries[0].xyz, light), dot(video.srgbFromPrimaries[1].xyz, light), dot(video.srgbFromPrimaries[2].xyz, light));
    if (video.transfer >= transferHlg) light = toneMapped(light);
    return pow(clamp(light, 1.0e-20, 1.0), vec3(1.0 / 2.4));
}

vec4 rgbChannel(const vec4 row, const mat4 samples) {
    return clamp(samples[0] * row.x + samples[1] * row.y + samples[2] * row.z + row.w, 0.0, 1.0);
}

uvec4 eightBits(const vec4 values) { return uvec4(ivec4(values * 255.0 + 0.5)); }

void main() {
    ivec2 group = ivec2(gl_GlobalInvocationID.xy);
    int left = group.x * 4;
    if (left >= video.size.x) return;

    mat4 samples = mat4(0.0);
    bool hasAlpha = video.alphaScale > 0.0;
    if (video.isCommon) {
        samples = mat4(wordOfSamples(0, group), commonChroma(1, group), commonChroma(2, group), vec4(0.0));
        if (hasAlpha) samples[3] = wordOfSamples(3, group);
    } else {
        for (int channel = 0; channel < (hasAlpha ? 4 : 3); ++channel) {
            for (int i = 0; i < 4; ++i) samples[channel][i] = interpolated(channel, ivec2(left + i, group.y));
        }
    }
    mat4 channels = mat4(rgbChannel(video.rgbFromSamples[0], samples), rgbChannel(video.rgbFromSamples[1], samples),
                         rgbChannel(video.rgbFromSamples[2], samples), hasAlpha ? samples[3] * video.alphaScale : vec4(1.0));
    int texel = video.placement.x + left * video.placement.y + group.y * video.placement.z;

    if (video.isCommon && !video.writesFloats && video.transfer == transferUnchanged) {
        uvec4 bytes = eightBits(channels[0]) | eightBits(channels[1]) << 8 | eightBits(channels[2]) << 16 | eightBits(channels[3]) << 24;
        if (video.placement.y == 1) {
            quads[texel >> 2] = bytes;
            return;
        }
        texels[texel] = bytes.x;
        texels[texel + video.placement.y] = bytes.y;
        texels[texel + video.placement.y * 2] = bytes.z;
        texels[texel + video.placement.y * 3] = bytes.w;
        return;
    }
    mat4 pixels = transpose(channels);
    for (int i = 0; i < min(4, video.size.x - left); ++i, texel += video.placement.y) {
        vec4 color = pixels[i];
        if (video.transfer != transferUnchanged) color.rgb = asOrdinaryVideo(color.rgb);
        if (video.decodesSrgb) color.rgb = linearFromSrgb(color.rgb);
        if (video.premultiplies) color.rgb *= color.a;
        if (video.writesFloats) {
            quads[texel] = floatBitsToUint(color);
        } else {
            uvec4 bytes = eightBits(color);
            texels[texel] = bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
        }
    }
}
