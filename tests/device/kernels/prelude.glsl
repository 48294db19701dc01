#version 450
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

#define INDEX gl_GlobalInvocationID.x
#define RESULTS(Type) layout(binding = 0) buffer Results { Type results[]; }

// A kernel that checks itself ends with REPORT, which gives 1 or the line of the first check that failed.
uint verdict = 1u;
#define CHECK(condition) verdict = verdict == 1u && !(condition) ? uint(__LINE__) : verdict
#define NEAR(a, b) CHECK(distance(a, b) < 1e-5)
#define REPORT results[INDEX] = verdict
