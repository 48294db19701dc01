// For glslViewer. The file runs once as its buffer, which sees its own last frame, and once as the picture.
precision highp float;

// @param u_fade 0.98 0.8 1.0 How much of the trail outlasts a frame
uniform float u_fade;
uniform float u_time;
uniform vec2 u_resolution;
uniform sampler2D u_doubleBuffer0;

void main() {
    vec3 trail = texture2D(u_doubleBuffer0, gl_FragCoord.xy / u_resolution).rgb;
#ifdef DOUBLE_BUFFER_0
    vec2 place = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y;
    vec2 pen = vec2(1.2 * sin(u_time * 2.0), 0.7 * sin(u_time * 3.0));
    float ink = 1.0 - smoothstep(0.04, 0.09, distance(place, pen));
    gl_FragColor = vec4(max(trail * u_fade, ink * vec3(1.0, 0.55, 0.25)), 1.0);
#else
    gl_FragColor = vec4(sqrt(trail), 1.0);
#endif
}
