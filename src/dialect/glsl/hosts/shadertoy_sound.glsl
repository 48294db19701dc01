void main() {
    int number = kiln_startSample + kiln_offset + int(gl_FragCoord.y) * int(kiln_size.x) + int(gl_FragCoord.x);
    // Whole seconds apart, since a float cannot count samples for long.
    int seconds = number / kiln_rate;
    float time = float(seconds) + float(number - seconds * kiln_rate) / float(kiln_rate);
    kiln_output = vec4(kiln_sound(number, time), 0.0, 0.0);
}
