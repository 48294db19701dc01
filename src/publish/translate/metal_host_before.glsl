#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
layout(binding = 0) uniform Uniforms {
    vec2 resolution;
    float time;
    float timeDelta;
    vec2 mouse;
    uint frame;
    uint pad;
} host_u;
layout(location = 0) out vec4 host_color;

#define iResolution vec3(host_u.resolution, 1.0)
#define iTime host_u.time
#define iTimeDelta host_u.timeDelta
#define iFrame int(host_u.frame)
#define iFrameRate (1.0 / host_u.timeDelta)
#define iSampleRate 44100.0
#define iMouse host_u.mouse.xyxy
#define iDate vec4(2026.0, 0.0, 1.0, 36000.0 + host_u.time)

// Metal's rows run down the screen.
#define dFdy(value) (-dFdy(value))
