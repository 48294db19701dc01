void main() {
    isf_FragNormCoord = gl_FragCoord.xy / kiln_size;
    kiln_main();
    kiln_output = kiln_FragColor;
}
