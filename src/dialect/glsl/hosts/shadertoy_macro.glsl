#ifdef mainImage
void kiln_image(out vec4 kiln_color, vec2 kiln_place) { mainImage(kiln_color, kiln_place); }
#undef mainImage
void mainImage(out vec4 kiln_color, vec2 kiln_place) { kiln_image(kiln_color, kiln_place); }
#endif
