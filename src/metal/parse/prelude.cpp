#include "metal/parse/prelude.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "metal/embedded.h"

namespace kiln::metal {
namespace {

// Every swizzle of `length` lanes that a vector of `lanes` has and a shorter one lacks.
std::vector<std::string> spellings(int lanes, int length) {
    std::vector<std::string> result;
    for (const std::string_view letters : {"xyzw", "rgba"}) {
        for (int code = 0; code < 1 << (2 * length); ++code) {
            std::string spelling;
            int highest = 1;
            for (int i = 0; i < length; ++i) {
                const int lane = (code >> (2 * i)) & 3;
                spelling += letters[lane];
                highest = std::max(highest, lane);
            }
            if (highest == lanes - 1) result.push_back(std::move(spelling));
        }
    }
    return result;
}

}  // namespace

std::vector<PreludeFile> preludeFiles() {
    return {
        {"/<kiln>/prelude.metal", embedded::prelude_metal}, {"/<kiln>/scalar.metal", embedded::scalar_metal},
        {"/<kiln>/traits.metal", embedded::traits_metal},   {"/<kiln>/vector.metal", embedded::vector_metal},
        {"/<kiln>/matrix.metal", embedded::matrix_metal},   {"/<kiln>/array.metal", embedded::array_metal},
        {"/<kiln>/math.metal", embedded::math_metal},       {"/<kiln>/bits.metal", embedded::bits_metal},
        {"/<kiln>/texture.metal", embedded::texture_metal}, {"/<kiln>/unsupported.metal", embedded::unsupported_metal},
        {"/<kiln>/threads.metal", embedded::threads_metal}, {"/<kiln>/platform.metal", embedded::platform_metal}};
}

std::vector<PreludeFile> appleHeaders() {
    std::vector<PreludeFile> headers;
    const auto add = [&](const char* name, std::string_view text) {
        headers.push_back({fmt::format("{}/{}", appleHeaderFolder, name), text});
    };
    for (const char* name :
         {"metal_stdlib", "simd/simd.h", "SwiftUI/SwiftUI_Metal.h", "SwiftUI/SwiftUI.h", "TargetConditionals.h"})
        add(name, "\n");
    add("CoreImage/CIKernelMetalLib.h", embedded::core_image_metal);
    add("CoreImage/CoreImage.h", "#include <CoreImage/CIKernelMetalLib.h>\n");
    return headers;
}

std::vector<std::string> swizzleMacros() {
    std::vector<std::string> macros;
    for (int lanes = 2; lanes <= 4; ++lanes) {
        for (int length = 1; length <= 4; ++length) {
            macros.push_back(fmt::format("__SWIZZLES_{}_{}={}", lanes, length, join(spellings(lanes, length), ",")));
        }
    }
    return macros;
}

bool isCoveredByPrelude(std::string_view header) {
    return (header.starts_with("metal_") && header.find('.') == std::string_view::npos) ||
           header.starts_with("simd/") || header.starts_with("SwiftUI/") || header == "TargetConditionals.h" ||
           header == "stdint.h";
}

}  // namespace kiln::metal
