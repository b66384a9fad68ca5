// A shape with one section all along it: a cylinder along its own y, or the opaque part of an image
// along its own z. In 2D the first is a rectangle.
#pragma once

#include "io/image/image_file.h"
#include "io/mesh/scan_rows.h"

typedef struct prism {
    int dimensions; // 0 if there is none
    pose at;
    dvec3 half;    // of its box
    image picture; // none for a cylinder; each pixel is either clear or opaque
    double share;  // of its box that it fills
} prism;

// Half the size of its bounds along the world's axes.
dvec3 prism_extent(const prism *shape);
double prism_volume(const prism *shape, double radius);
// A particle must be wholly within a cylinder, unless it is too large, and have its centre on an
// image.
bool prism_contains(const prism *shape, const double point[3], double radius);
// The caller frees `items`.
row_spans prism_scan(const prism *shape, const lattice *grid, double radius, sticky_error *errors);
// The mean of the opaque pixels under a particle, as a colour field holds it.
uint32_t prism_color(const prism *shape, dvec3 point, double radius);
