#pragma once

#include "scene/mesh/mesh_field.h"

namespace kiln::scene {

struct ThinPlace {
    double thickness = 0;
    Vec3 place{0};
};

// Where two surfaces run side by side, closer than a lattice can be sure to tell apart.
struct ThinPlaces {
    // The thinnest of each.
    std::optional<ThinPlace> wall;
    std::optional<ThinPlace> gap;
    // Where two solids touch face to face.
    std::optional<Vec3> seam;
    // Of the whole surface, roughly.
    double area = 0;
};

// Looks along the normals of up to `mostSamples` points of the surface, which are found by the field and not by the
// lattice. Walls and gaps count if they are between `least` and `most` thick.
ThinPlaces findThinPlaces(MeshField& source, double least, double most, size_t mostSamples);

}  // namespace kiln::scene
