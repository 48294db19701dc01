void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    host_FragCoord = vec4(fragCoord, 0.5, 1.0);
SETUP    host_pixel();
    fragColor = COLOR;
}
