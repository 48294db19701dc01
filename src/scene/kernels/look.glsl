// As kiln::scene::Look. Colours are linear.
struct Look {
    // With the tangent of half the field of view.
    vec4 eye;
    // With 1 if the view is orthographic.
    vec4 target;
    vec4 keyDirection;
    vec4 keyColor;
    vec4 fillDirection;
    vec4 fillColor;
    // With the density of the fog.
    vec4 background;
    // With 1 if there is a ground.
    vec4 groundColor;
    // The ground's height, the spacing of its lines, the distance at which fog begins, and what is behind everything: 0
    // for the background, 1 for nothing, and -1 for the environment.
    vec4 lengths;
    // The soft light from overhead, with 1 if the scene has an environment. Otherwise a fixed sky adds to it.
    vec4 skyAbove;
    // That from underneath, with the exposure as a factor.
    vec4 skyBelow;
};
