// What Clang needs to read Metal as C++. It is included ahead of every source file.
//
// A function here without a body is an intrinsic of the same name. If it is a template, its unnamed arguments are
// first converted to its last template argument. A function with a body is lowered like the author's own code.

#pragma clang system_header

#include "platform.metal"

// The token log notes where these expand, so that they work both as keywords and as attributes.
#define vertex
#define fragment
#define kernel
// This keyword changes nothing, and is allowed both before a type and in [[threadgroup(0)]].
#define threadgroup __cdecl

// In SYCL mode these address spaces tell overloads apart, yet convert to the default one. Clang is fussier with them
// than Metal is, so the parser turns them on only for a file whose overloads collide without them.
#ifdef __KILN_ADDRESS_SPACES
#define device __attribute__((opencl_global))
#define constant const __attribute__((opencl_global_host))
#else
#define device
#define constant const
#endif
#define thread

#define is_function_constant_defined(name) true
#define assert(condition) ((void)0)
#define NULL nullptr

#include "scalar.metal"
#include "traits.metal"
#include "vector.metal"
#include "matrix.metal"
#include "array.metal"
#include "math.metal"
#include "bits.metal"
#include "texture.metal"
#include "threads.metal"
#include "unsupported.metal"
