#include "publish/translate/cross.h"

#include <spirv_cross_c.h>

#include <algorithm>
#include <span>

namespace kiln {
namespace {

class CrossCompiler {
public:
    CrossCompiler(const Spirv& words, spvc_backend backend) {
        spvc_context context = nullptr;
        if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
        context_.reset(context);
        spvc_parsed_ir parsed = nullptr;
        check(spvc_context_parse_spirv(context, words.data(), words.size(), &parsed));
        check(spvc_context_create_compiler(context, backend, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
        check(spvc_compiler_create_compiler_options(compiler_, &options_));
        set(SPVC_COMPILER_OPTION_FORCE_ZERO_INITIALIZED_VARIABLES, 1);
    }

    spvc_compiler handle() const { return compiler_; }
    void set(spvc_compiler_option option, unsigned value) {
        check(spvc_compiler_options_set_uint(options_, option, value));
    }

    std::span<const spvc_reflected_resource> resources(spvc_resource_type type) const {
        spvc_resources all = nullptr;
        check(spvc_compiler_create_shader_resources(compiler_, &all));
        const spvc_reflected_resource* list = nullptr;
        size_t count = 0;
        check(spvc_resources_get_resource_list_for_type(all, type, &list, &count));
        return {list, count};
    }

    unsigned bindingOf(const spvc_reflected_resource& resource) const {
        return spvc_compiler_get_decoration(compiler_, resource.id, SpvDecorationBinding);
    }

    std::string compile() {
        check(spvc_compiler_install_compiler_options(compiler_, options_));
        const char* text = nullptr;
        check(spvc_compiler_compile(compiler_, &text));
        return text;
    }

    void check(spvc_result result) const {
        if (result != SPVC_SUCCESS) fail("{}", spvc_context_get_last_error_string(context_.get()));
    }

private:
    std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
    spvc_compiler_options options_ = nullptr;
};

spvc_msl_sampler_address metalAddress(Wrap wrap) {
    switch (wrap) {
        case Wrap::Clamp: return SPVC_MSL_SAMPLER_ADDRESS_CLAMP_TO_EDGE;
        case Wrap::Repeat: return SPVC_MSL_SAMPLER_ADDRESS_REPEAT;
        case Wrap::Mirror: return SPVC_MSL_SAMPLER_ADDRESS_MIRRORED_REPEAT;
        case Wrap::Transparent: break;
    }
    return SPVC_MSL_SAMPLER_ADDRESS_CLAMP_TO_ZERO;
}

spvc_msl_constexpr_sampler metalSampler(const Sampler& sampler) {
    spvc_msl_constexpr_sampler state;
    spvc_msl_constexpr_sampler_init(&state);
    state.min_filter = state.mag_filter =
        sampler.filter == Filter::Linear ? SPVC_MSL_SAMPLER_FILTER_LINEAR : SPVC_MSL_SAMPLER_FILTER_NEAREST;
    if (sampler.mips == MipFilter::Linear) state.mip_filter = SPVC_MSL_SAMPLER_MIP_FILTER_LINEAR;
    if (sampler.mips == MipFilter::Nearest) state.mip_filter = SPVC_MSL_SAMPLER_MIP_FILTER_NEAREST;
    state.s_address = metalAddress(sampler.wrapS);
    state.t_address = state.r_address = metalAddress(sampler.wrapT);
    return state;
}

}  // namespace

std::string crossToWebGl(const Spirv& fragment, UniformForm form) {
    CrossCompiler cross(fragment, SPVC_BACKEND_GLSL);
    cross.set(SPVC_COMPILER_OPTION_GLSL_VERSION, 300);
    cross.set(SPVC_COMPILER_OPTION_GLSL_ES, 1);
    cross.set(SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, 1);
    cross.set(SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, 1);
    cross.set(SPVC_COMPILER_OPTION_FLATTEN_MULTIDIMENSIONAL_ARRAYS, 1);
    cross.set(SPVC_COMPILER_OPTION_GLSL_EMIT_UNIFORM_BUFFER_AS_PLAIN_UNIFORMS, form == UniformForm::Structure ? 1 : 0);
    for (const spvc_reflected_resource& block : cross.resources(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER)) {
        spvc_compiler_set_name(cross.handle(), block.base_type_id, "HostUniforms");
        spvc_compiler_set_name(cross.handle(), block.id, "host_uniforms");
    }
    for (const spvc_reflected_resource& texture : cross.resources(SPVC_RESOURCE_TYPE_SAMPLED_IMAGE)) {
        spvc_compiler_set_name(cross.handle(), texture.id,
                               fmt::format("host_texture{}", cross.bindingOf(texture)).c_str());
    }
    return cross.compile();
}

std::string crossToMetal(const Spirv& fragment, const std::vector<TextureUse>& textures) {
    CrossCompiler cross(fragment, SPVC_BACKEND_MSL);
    cross.set(SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 1, 0));
    // Otherwise every array is a template with overloads for each address space, which Kiln could not read back.
    cross.set(SPVC_COMPILER_OPTION_MSL_FORCE_NATIVE_ARRAYS, 1);
    cross.check(spvc_compiler_rename_entry_point(cross.handle(), "main", "rk_fragment", SpvExecutionModelFragment));
    const auto place = [&](unsigned binding, unsigned number) {
        const spvc_msl_resource_binding where = {SpvExecutionModelFragment, 0, binding, number, number, number};
        cross.check(spvc_compiler_msl_add_resource_binding(cross.handle(), &where));
    };
    for (const spvc_reflected_resource& block : cross.resources(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER)) {
        place(cross.bindingOf(block), cross.bindingOf(block));
    }
    for (const spvc_reflected_resource& texture : cross.resources(SPVC_RESOURCE_TYPE_SAMPLED_IMAGE)) {
        const auto use = std::ranges::find(textures, cross.bindingOf(texture), &TextureUse::slot);
        spvc_compiler_set_name(cross.handle(), texture.id, use->name.c_str());
    }
    for (unsigned number = 0; number < textures.size(); ++number) {
        place(textures[number].slot, number);
        const spvc_msl_constexpr_sampler sampler = metalSampler(textures[number].sampler);
        cross.check(
            spvc_compiler_msl_remap_constexpr_sampler_by_binding(cross.handle(), 0, textures[number].slot, &sampler));
    }
    return cross.compile();
}

}  // namespace kiln
