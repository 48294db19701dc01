void main() {
    kiln_output = vec4(0.0);
    mainImage(kiln_output, gl_FragCoord.xy);
}
