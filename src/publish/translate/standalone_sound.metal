
struct RKSoundBlock {
    float start;  // the time of the first sample, in seconds
    float sampleRate;
    uint count;
    uint pad;
};

// One thread for each stereo sample.
kernel void rk_sound(constant RKSoundBlock& block [[buffer(0)]], constant Params& p [[buffer(1)]],
                     device float2* samples [[buffer(2)]], uint index [[thread_position_in_grid]]) {
    float time = block.start + float(index) / block.sampleRate;
    if (index < block.count) samples[index] = ::sound(timeARGUMENTS);
}
