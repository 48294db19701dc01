#pragma once

#include "metal/builder.h"

namespace kiln::metal {

// Applies one argument of a sampler's constructor, such as `filter` and `linear`.
void applySamplerOption(const Builder& builder, SamplerState& state, std::string_view option, std::string_view value);

// A method of texture2d or of SwiftUI::Layer, with all its arguments.
Value callTextureMethod(Builder& builder, Texture& texture, const std::string& method, const Type& result,
                        const std::vector<Value>& arguments);

// The colour of a layer at a position in points.
Expr sampleLayer(Builder& builder, Texture& layer, const Expr& position);

// The picture of a texture, stretched over the output, at this thread's pixel.
Expr sampleOwnPixel(Builder& builder, Texture& texture);

// As a float2.
Expr sizeOf(Builder& builder, Texture& texture);

}  // namespace kiln::metal
