void main() {
    kiln_output = transition(gl_FragCoord.xy / kiln_size);
}
