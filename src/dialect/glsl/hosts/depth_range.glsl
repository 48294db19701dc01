// OpenGL's gl_DepthRange, which Vulkan's GLSL lacks.
struct kiln_DepthRangeParameters { float near, far, diff; };
const kiln_DepthRangeParameters kiln_DepthRange = kiln_DepthRangeParameters(0.0, 1.0, 1.0);
