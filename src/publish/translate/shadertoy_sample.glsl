vec2 mainSound(int sampleNumber, float iTime) {
    host_FragCoord = vec4(0.5);
SETUP    host_pixel();
    return COLOR.xy;
}
