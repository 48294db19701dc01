/*{
    "DESCRIPTION": "Pulls the colours of a picture apart",
    "ISFVSN": "2",
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "spread", "TYPE": "float", "DEFAULT": 0.02, "MIN": 0.0, "MAX": 0.1, "LABEL": "How far they part"}
    ]
}*/

void main() {
    vec2 shift = spread * vec2(cos(TIME), sin(TIME));
    vec4 color = IMG_THIS_PIXEL(inputImage);
    color.r = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + shift).r;
    color.b = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord - shift).b;
    gl_FragColor = color;
}
