#include "scene/kernels.h"

#include <mutex>

#include "dialect/glsl/unit.h"
#include "program/compile.h"
#include "program/embedded.h"
#include "program/pixel_kernel.h"
#include "program/spirv/passes.h"
#include "scene/embedded.h"

namespace kiln::scene {
namespace {

bool readsField(Task task) {
    return task != Task::AlbedoTable && task != Task::Denoise && task != Task::Develop;
}

GlslText sourceOf(Task task, const ShapeCode& code, uint32_t maxSteps, bool isPortable, uint32_t features) {
    using namespace embedded;
    GlslText glsl;
    const auto append = [&](std::initializer_list<std::string_view> files) {
        for (const std::string_view file : files) glsl.append(file);
    };
    glsl.append(fmt::format(
        "#version 450\n#define GRID_ACCESS {}\n#define ALBEDO_ACCESS {}\n#define MAX_STEPS {}u\n"
        "layout(local_size_x = 64) in;\n",
        task == Task::Prune ? "" : "readonly", task == Task::AlbedoTable ? "writeonly" : "readonly", maxSteps));
    if (isPortable) glsl.append(portableMathLibrary());
    append({group_slice_glsl});
    if (task == Task::AlbedoTable) append({microfacet_glsl, albedo_table_comp});
    if (task == Task::Denoise) append({look_glsl, film_glsl, denoise_comp});
    if (task == Task::Develop) append({look_glsl, film_glsl, tone_glsl, tile_glsl, develop_comp});
    if (!readsField(task)) return glsl;

    append({extent_glsl, prelude_glsl, shapes_glsl});
    glsl.append(code.glsl);
    glsl.append(
        fmt::format("#define DRAWS_PICTURE {}\n#define HAS_MODIFIERS {}\n#define HAS_TABLES {}\n#define INSPECTS {}\n",
                    task == Task::Draw || task == Task::Trace, features & ModifiersFeature, features & TablesFeature,
                    features & InspectionFeature));
    if ((features & TablesFeature) != 0) append({tables_glsl});
    if ((features & ModifiersFeature) != 0) append({modifiers_glsl});
    append({task == Task::SampleCode ? sample_code_comp : records_glsl});
    if (task == Task::Prune) append({prune_comp});
    if (task == Task::Query) append({field_glsl, trace_glsl, query_comp});
    if (task == Task::Draw) {
        append({field_glsl, trace_glsl, look_glsl, picture_glsl, tone_glsl, shading_glsl, tile_glsl, inspection_glsl,
                draw_comp});
    }
    if (task == Task::Trace) {
        append({field_glsl, trace_glsl, look_glsl, film_glsl, tone_glsl, shading_glsl, sampler_glsl, microfacet_glsl,
                bsdf_glsl, lights_glsl, march_glsl, path_comp});
    }
    return glsl;
}

}  // namespace

// A pixel calls the function hundreds of times, so one that needs more could never be drawn under a watchdog.
uint32_t maxStepsOfCode(const DeviceInfo& device) {
    return device.hasWatchdog ? 32768 : defaultMaxSteps;
}

TaskKernel compileTask(Task task, const ShapeCode& code, uint32_t maxSteps, bool isPortable, uint32_t features) {
    if (task != Task::Draw) features &= readsField(task) ? ~InspectionFeature : 0;
    const GlslText glsl = sourceOf(task, code, maxSteps, isPortable, features);
    if (code.files.empty() || !readsField(task)) {
        static std::mutex mutex;
        static std::map<std::tuple<Task, bool, uint32_t>, Spirv> plain;
        const std::scoped_lock lock(mutex);
        Spirv& kernel = plain[{task, isPortable, features}];
        if (kernel.empty()) kernel = isPortable ? withPortableMath(compileKernel(glsl, true)) : compileKernel(glsl);
        return {kernel};
    }
    spirv::Module module(compileKernel(glsl, isPortable));
    spirv::zeroVariables(module);
    spirv::clampIndices(module);
    TaskKernel kernel;
    for (const int line : spirv::guardLoops(module)) kernel.loops.push_back(glsl.origin(line));
    spirv::defineEdgeCases(module);
    kernel.spirv = isPortable ? withPortableMath(module.words()) : module.words();
    return kernel;
}

}  // namespace kiln::scene
