#include <lcms2.h>

#include <algorithm>
#include <memory>

#include "core/notes.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Transform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;
using Space = StoredPicture::Space;

// Works in place, and leaves the fourth channel as it is. Null if the profile does not suit the picture.
Transform transformToSrgb(const StoredPicture& stored, bool isFloat) {
    const Profile from(cmsOpenProfileFromMem(stored.profile.data(), stored.profile.size()), cmsCloseProfile);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (!from) return {nullptr, cmsDeleteTransform};
    const cmsUInt32Number samples = isFloat ? FLOAT_SH(1) | BYTES_SH(4) : BYTES_SH(1);
    const cmsUInt32Number rgba = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1);
    cmsUInt32Number channels = rgba;
    if (cmsGetColorSpace(from.get()) == cmsSigGrayData)
        channels = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3);
    if (stored.space == Space::Cmyk) channels = COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4);
    return {cmsCreateTransform(from.get(), channels | samples, srgb.get(), rgba | samples, INTENT_PERCEPTUAL,
                               isFloat ? cmsFLAGS_NONEGATIVES : 0),
            cmsDeleteTransform};
}

// The many versions of the sRGB profile differ by rounding, which would only add noise.
bool isLikeSrgb(const StoredPicture& stored) {
    const Transform transform = transformToSrgb(stored, false);
    if (!transform || stored.space != Space::Rgb) return false;
    constexpr std::array<uint8_t, 7> levels = {0, 8, 32, 64, 128, 192, 255};
    std::vector<uint8_t> probe;
    for (const uint8_t red : levels) {
        for (const uint8_t green : levels) {
            for (const uint8_t blue : levels) probe.insert(probe.end(), {red, green, blue, 255});
        }
    }
    std::vector<uint8_t> converted = probe;
    cmsDoTransform(transform.get(), probe.data(), converted.data(), probe.size() / 4);
    return std::ranges::equal(probe, converted, [](int before, int after) { return std::abs(before - after) <= 1; });
}

template <typename Change>
void changeEachPixel(Picture& picture, const Change& change) {
    for (size_t i = 0; i < picture.pixelCount(); ++i) picture.set(i, change(picture.at(i)));
}

bool applyProfile(StoredPicture& stored) {
    Picture& picture = stored.picture;
    const Transform transform = transformToSrgb(stored, picture.isFloat);
    if (!transform) return false;
    const bool isCmyk = stored.space == Space::Cmyk;
    // As floats, Little CMS takes ink in percent.
    if (isCmyk && picture.isFloat)
        changeEachPixel(picture, [](Color c) { return Color{c[0] * 100, c[1] * 100, c[2] * 100, c[3] * 100}; });
    cmsDoTransform(transform.get(), picture.texels.data(), picture.texels.data(), picture.pixelCount());
    if (isCmyk) changeEachPixel(picture, [](Color c) { return Color{c[0], c[1], c[2], 1}; });
    return true;
}

}  // namespace

void convertToSrgb(StoredPicture& stored, const std::filesystem::path& path) {
    if (stored.isPremultiplied) {
        changeEachPixel(stored.picture,
                        [](Color c) { return c[3] > 0 ? Color{c[0] / c[3], c[1] / c[3], c[2] / c[3], c[3]} : c; });
    }
    if (!stored.profile.empty()) {
        if (isLikeSrgb(stored) || applyProfile(stored)) return;
        reportOnce(warning("the colour profile of '{}' is damaged or does not suit it, and is ignored", path.string()));
    }
    if (stored.space == Space::LinearRgb) {
        changeEachPixel(stored.picture, [](Color c) {
            return Color{srgbFromLinear(c[0]), srgbFromLinear(c[1]), srgbFromLinear(c[2]), c[3]};
        });
    } else if (stored.space == Space::Cmyk) {
        reportOnce(warning("'{}' is CMYK with no colour profile, so its colours are approximate", path.string()));
        changeEachPixel(stored.picture, [](Color ink) {
            const float paper = 1 - ink[3];
            return Color{(1 - ink[0]) * paper, (1 - ink[1]) * paper, (1 - ink[2]) * paper, 1};
        });
    }
}

std::string profileWithPrimaries(const std::array<float, 8>& chromaticities) {
    const auto point = [&](size_t i) { return cmsCIExyY{chromaticities.at(2 * i), chromaticities.at(2 * i + 1), 1}; };
    const cmsCIExyYTRIPLE primaries = {point(0), point(1), point(2)};
    const cmsCIExyY white = point(3);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    auto* curve = static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigRedTRCTag));
    const std::array curves = {curve, curve, curve};
    const Profile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);
    cmsUInt32Number length = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &length) == 0) return {};
    std::string bytes(length, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &length);
    return bytes;
}

}  // namespace kiln
