#version 450
uniform vec2 kiln_size;
uniform sampler2D kiln_shown;
out vec4 kiln_output;

void main() {
    kiln_output = textureLod(kiln_shown, gl_FragCoord.xy / kiln_size, 0.0);
}
