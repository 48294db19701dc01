#pragma once

#include "metal/builder.h"

namespace kiln::metal {

// A method of a texture that lies in a buffer. Kiln filters those itself, so they read the same on every device.
Value callImageMethod(Builder& builder, Texture& image, const std::string& method, const Type& result,
                      const std::vector<Value>& arguments);

// The shader's sampler, with what the host says of this texture in place of its own choices.
Sampler samplerFor(const Texture& texture, const SamplerState& state);

}  // namespace kiln::metal
