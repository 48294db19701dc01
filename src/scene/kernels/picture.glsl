layout(binding = 10) uniform Picture {
    Look look;
    vec2 pictureSize;
    bool hasShadows;
    bool isEditing;
    // Records, four to an element.
    uvec4 ghosts[8];
    // As kiln::scene::InspectionAids.
    vec4 section;
    float thinLimit;
    uint ghostCount;
};
