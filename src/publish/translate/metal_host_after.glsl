void main() {
    host_FragCoord = vec4(gl_FragCoord.x, host_u.resolution.y - gl_FragCoord.y, 0.5, 1.0);
SETUP    host_pixel();
    host_color = COLOR;
}
