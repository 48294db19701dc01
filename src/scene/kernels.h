#pragma once

#include "device/device.h"
#include "program/pixel_kernel.h"
#include "program/program.h"
#include "scene/shape_code.h"

namespace kiln::scene {

enum class Task { Prune, Draw, Query, SampleCode, Trace, AlbedoTable, Denoise, Develop };

struct TaskKernel {
    Spirv spirv;
    // Of each guarded loop. There are none unless the scene has code.
    std::vector<Location> loops;
};

// The loop iterations that one call of a user's function may take.
uint32_t maxStepsOfCode(const DeviceInfo& device);

// Every task is built on the same files of kernels/. Only the users' code differs from scene to scene. A portable one
// has Math::Portable.
TaskKernel compileTask(Task task, const ShapeCode& code, uint32_t maxSteps = defaultMaxSteps, bool isPortable = false,
                       uint32_t features = 0);

}  // namespace kiln::scene
