void main() {
    vec2 st = gl_FragCoord.xy / kiln_size * 2.0 - 1.0;
    vec3 directions[6] = vec3[6](vec3(1.0, -st.y, -st.x), vec3(-1.0, -st.y, st.x), vec3(st.x, 1.0, st.y),
                                 vec3(st.x, -1.0, -st.y), vec3(st.x, -st.y, 1.0), vec3(-st.x, -st.y, -1.0));
    kiln_output = vec4(0.0);
    mainCubemap(kiln_output, gl_FragCoord.xy, vec3(0.0), normalize(directions[kiln_face]));
}
