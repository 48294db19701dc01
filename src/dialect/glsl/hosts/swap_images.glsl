// Begins a frame: the three images that were written become the three that are read, and are cleared.

layout(std430, binding = SLOT) buffer Images { uint texels[]; };
uniform uvec2 extent;

uint kilnGroup;
uint kilnThread;
bool kilnIsStopped;

void main() {
    uint area = extent.x * extent.y;
    uint pixel = kilnGroup * 64u + kilnThread;
    if (kilnIsStopped || pixel >= area) return;
    for (uint image = 0u; image < 3u; ++image) {
        texels[(image + 3u) * area + pixel] = texels[image * area + pixel];
        texels[image * area + pixel] = 0u;
    }
}
