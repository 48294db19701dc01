// As kiln::scene::Extent.
struct Extent {
    // A box around the surface, with room for its penumbra.
    vec3 low;
    // Within this of the surface the field is a distance. Farther out it may be only a safe step, no less than this.
    float reach;
    vec3 high;
    // The least share of the true distance that a squashed shape reports.
    float tightness;
    // Distances that differ by less may be equal.
    float rounding;
};

// Inside a solid, the field is a distance for this share of the reach. Normals are taken within it.
const float innerReach = 0.25;
