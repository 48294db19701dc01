struct Uniforms {
    float2 resolution;  // in pixels
    float time;         // in seconds
    float timeDelta;
    float2 mouse;       // in pixels from the bottom left
    uint frame;
    uint pad;
};

