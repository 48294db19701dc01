// Structures that stand for GLSL's samplers. Each has size() and sample(), on which glsl_functions.metal builds.
#pragma once

#include "publish/port/shader_port.h"

namespace kiln::port {

enum class PictureSource { Layer, Image, Texture, Nothing };

class Pictures {
public:
    // Gives the sampler its type and its name in the entry point. `parts` are the code for what it holds: a texture,
    // or a layer with its size in points and its scale.
    void add(ShaderPort& port, Given& sampler, const TextureUse& use, PictureSource source, const std::string& parts);

    const std::string& structures() const { return structures_; }
    const std::string& statements() const { return statements_; }

    // The colours of the host's textures are premultiplied.
    bool isHostPremultiplied = false;

private:
    std::string membersOf(const TextureUse& use, PictureSource source) const;

    std::map<std::string, std::string> typesByMembers_;
    std::string structures_;
    std::string statements_;
};

// The sampler of a texture. Null unless the shader reads it or asks for its size.
Given* usedSamplerOf(ShaderPort& port, const Pass& pass, const TextureUse& use);

const char* textureTypeOf(TextureShape shape);

}  // namespace kiln::port
