#version 450
out vec4 kiln_output;
