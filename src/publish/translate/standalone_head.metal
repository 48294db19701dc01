// A standalone shader, wrapped by Kiln. Draw three vertices with rk_vertex and rk_fragment, with Uniforms at fragment
// buffer 0 and Params at buffer 1. The colours are sRGB as they are, and are not premultiplied.

#include <metal_stdlib>
using namespace metal;

