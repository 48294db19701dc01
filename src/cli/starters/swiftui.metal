// A SwiftUI layer effect. `kiln translate --to swiftui` writes the Swift for it, and then, in an app:
//     view.wavesShader(height: 12)

#include <SwiftUI/SwiftUI_Metal.h>
#include <metal_stdlib>
using namespace metal;

// @param height 12 0 60 How far the waves push, in points
// @param wavelength 90 10 300 From one crest to the next, in points

[[stitchable]] half4 waves(float2 position, SwiftUI::Layer layer, float time, float height, float wavelength) {
    float2 push = sin(position.yx * (2 * M_PI_F / wavelength) + time * 2) * height;
    return layer.sample(position + push);
}
