#include "dialect/glsl/three_chunks.h"

#include "dialect/embedded.h"

namespace kiln::glsl {

std::optional<std::string> threeChunk(const std::string& name) {
    if (name == "common") return std::string(embedded::three_common_glsl);
    if (name == "colorspace_fragment" || name == "encodings_fragment")
        return std::string(embedded::three_colorspace_glsl);
    for (const char* feature : {"tonemapping_", "fog_", "dithering_", "logdepthbuf_", "clipping_planes_"}) {
        if (name.starts_with(feature)) return "";
    }
    return std::nullopt;
}

}  // namespace kiln::glsl
