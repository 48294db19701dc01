#include "dialect/glsl/shadertoy_tabs.h"

#include <algorithm>

#include "dialect/embedded.h"
#include "program/spirv/reflect.h"

namespace kiln::glsl {
namespace {

constexpr int sampleRate = 44100;
constexpr Extent cubeSize = {1024, 1024, 6};

std::string channelName(int index) {
    return fmt::format("iChannel{}", index);
}

const char* samplerType(TextureShape shape) {
    if (shape == TextureShape::Flat) return "sampler2D";
    return shape == TextureShape::Cube ? "samplerCube" : "sampler3D";
}

const char* entryOf(Tab::Kind kind) {
    if (kind == Tab::Kind::Sound) return "mainSound";
    return kind == Tab::Kind::Cube ? "mainCubemap" : "mainImage";
}

bool hasOwnMain(const Host& host, const Unit& unit) {
    return host.takesMain && unit.find("main");
}

// The shortest shaders make mainImage a macro. Others have both, so the macro counts only where there is no function.
Unit readTab(ProgramBuilder& builder, const Tab& tab) {
    Unit unit = builder.read(tab.files);
    if (unit.find(entryOf(tab.kind)) || hasOwnMain(builder.host(), unit)) return unit;
    SourceFiles files = tab.files;
    files.push_back(std::make_shared<SourceFile>(
        SourceFile{files.back()->path, files.back()->name, std::string(embedded::shadertoy_macro_glsl)}));
    return builder.read(files);
}

Wrapper wrapperFor(const Tab& tab, const Unit& unit, const Host& host) {
    const char* name = entryOf(tab.kind);
    const bool callsMain = hasOwnMain(host, unit) && tab.kind != Tab::Kind::Sound;
    if (!unit.find(name) && !callsMain) failAt({tab.files.back()->name}, "there is no function `{}`", name);
    Wrapper wrapper{.after = std::string(embedded::shadertoy_image_glsl)};
    if (host.takesMain) wrapper.before = "vec4 kiln_FragColor;\n";
    if (callsMain) {
        wrapper.after = "void main() {\n    kiln_main();\n    kiln_output = kiln_FragColor;\n}\n";
    } else if (tab.kind == Tab::Kind::Cube) {
        wrapper.after = embedded::shadertoy_cube_glsl;
        wrapper.uniforms.insert(wrapper.uniforms.end(), {sizeUniform(), {"int", "kiln_face"}});
    } else if (tab.kind == Tab::Kind::Sound) {
        // Older shaders take only the time.
        const Declaration* entry = unit.find(name);
        wrapper.after = fmt::format("vec2 kiln_sound(int number, float time) {{ return mainSound({}time); }}\n{}",
                                    entry->parameterTypes && entry->parameterTypes->size() > 1 ? "number, " : "",
                                    embedded::shadertoy_sound_glsl);
        wrapper.uniforms.insert(
            wrapper.uniforms.end(),
            {sizeUniform(),
             {"int", "kiln_startSample", operate("+", {operate("*", {Source{Signal::SoundStart}, sampleRate}), 0.5})},
             {"int", "kiln_offset", Source{Signal::SoundOffset}},
             {"int", "kiln_rate", Source{Signal::SampleRate}}});
    }
    for (int i = 0; i < host.channels; ++i) {
        const std::optional<Channel>& channel = tab.channels.at(i);
        const bool isMeasured = channel && (unit.mentions("iChannelResolution") || unit.mentions("iChannelTime")) &&
                                !unit.find(channelName(i));
        if (!unit.needs(channelName(i)) && !isMeasured) continue;
        wrapper.before += fmt::format("uniform {} {};\n",
                                      samplerType(channel ? channel->use.shape : TextureShape::Flat), channelName(i));
    }
    return wrapper;
}

void wireTextures(ProgramBuilder& builder, const Tab& tab, Pass& pass) {
    for (TextureUse& use : pass.textures) {
        std::optional<Channel> channel = pictureChannel(builder.host(), withWrittenNames(use.name));
        for (int i = 0; i < builder.host().channels; ++i) {
            if (use.name == channelName(i)) channel = tab.channels.at(i);
        }
        if (!channel) continue;
        channel->use.name = use.name;
        channel->use.slot = use.slot;
        channel->use.shape = use.shape;
        use = channel->use;
        if (use.from == TextureUse::From::Input) builder.wire(use, channel->input);
    }
}

}  // namespace

Channel pictureChannel(const Host& host, const std::string& name) {
    const HostTexture& texture = host.texture(name);
    Channel channel{texture.use, texture.input};
    channel.input.name = name;
    channel.input.standInNotice = fmt::format("{0} shows a stand-in; give it a file with --input {0}=PATH", name);
    return channel;
}

void addTab(ProgramBuilder& builder, const Tab& tab) {
    Program& program = builder.program();
    program.mayHaveSound = true;
    const Unit unit = readTab(builder, tab);
    Pass pass = builder.compile(tab.name, unit, wrapperFor(tab, unit, builder.host()));
    pass.hasShadertoyEntry = !hasOwnMain(builder.host(), unit);
    wireTextures(builder, tab, pass);
    if (tab.kind == Tab::Kind::Sound) {
        program.sound = Sound{std::move(pass), sampleRate};
        return;
    }
    if (tab.kind != Tab::Kind::Image) {
        pass.target = tab.name;
        // Shadertoy never clears a buffer.
        pass.keepsDiscarded = spirv::mayDiscard(spirv::Module(pass.spirv));
        Resource& target = program.resources.emplace_back(Resource{tab.name});
        if (tab.kind == Tab::Kind::Cube) {
            pass.faceUniform = "kiln_face";
            target.shape = TextureShape::Cube;
            target.size = fixedExtent(cubeSize);
        }
    }
    program.passes.push_back(std::move(pass));
}

}  // namespace kiln::glsl
