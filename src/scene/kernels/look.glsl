// As kiln::scene::Look. Colours are linear, and a flag is 0 or 1.
struct Look {
    vec3 eye;
    float tanHalfFov;
    vec3 target;
    float isOrthographic;
    vec3 keyDirection;
    float groundHeight;
    vec3 keyColor;
    float gridSpacing;
    vec3 fillDirection;
    // From the eye. Fog begins there.
    float targetDistance;
    vec3 fillColor;
    // What is behind everything: 0 for the background, 1 for nothing, and -1 for the environment.
    float backdrop;
    vec3 background;
    float fogDensity;
    vec3 groundColor;
    float hasGround;
    // The soft light from overhead. Without an environment, a fixed sky adds to it.
    vec3 skyAbove;
    float hasEnvironment;
    vec3 skyBelow;
    // As a factor.
    float exposure;
};
