vec4 kiln_Position;

vec4 kiln_transform() { return vec4(isf_FragNormCoord * 2.0 - 1.0, 0.0, 1.0); }
void isf_vertShaderInit() { kiln_Position = kiln_transform(); }
