#pragma once

#include "program/program.h"
#include "scene/shape_code.h"

namespace kiln::scene {

enum class Task { Prune, Draw, Query, SampleCode };

struct TaskKernel {
    Spirv spirv;
    // Of each guarded loop. There are none unless the scene has code.
    std::vector<Location> loops;
};

// Every task is built on the same files of kernels/. Only the users' code differs from scene to scene.
TaskKernel compileTask(Task task, const ShapeCode& code);

}  // namespace kiln::scene
