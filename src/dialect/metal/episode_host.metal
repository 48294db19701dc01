using namespace metal;
struct Uniforms { float2 resolution; float time; float timeDelta; float2 mouse; uint frame; uint pad; };
