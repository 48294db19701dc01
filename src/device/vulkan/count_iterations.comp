#version 450

// Replaces a number with how many iterations a loop of that length really runs.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Count { uint wanted; uint completed; };

void main() {
    uint count = 0u;
    while (count < wanted) ++count;
    if (gl_LocalInvocationIndex == 0u) completed = count;
}
