// The compute shader that runs a compute pass. Linking gives it the size of its workgroup.

layout(local_size_x = 64) in;

#include "program/pass_kernel.glsl"

// The pass declares these three too, and linking makes them one. Workgroups are numbered along one axis.
uint kilnGroup;
uint kilnThread;
// The thread is to do nothing but keep the rest of its group company at barriers.
bool kilnIsStopped;

// The turns of loops that hold barriers, which are the same in every thread of a group.
uint kilnGroupSteps;

// Replaced by the pass.
void kilnRun() {}

void main() {
    kilnGroup = workGroupNumber();
    kilnThread = gl_LocalInvocationIndex;
    kilnIsStopped = fault != 0u;
    kilnGroupSteps = 0u;
    beginInvocation();
    kilnRun();
    if (kilnLoopsAreCut()) kilnOverrun(0xFFFFu);
    if (overrunLoop != 0u) reportOverrun();
}
