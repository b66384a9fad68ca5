// What a fill is asked for, and which cells of a lattice have their centres in it.
#pragma once

#include "prism.h"

typedef struct fill {
    int dimensions;
    float min[3], max[3];
    bool round;      // the sphere inside the box
    watertight mesh; // or this, as it is placed, if it has points
    prism prism;     // or this, if it has dimensions
    float radius[2]; // of the particles, drawn evenly between these
    bool counted;    // `count` particles spread evenly, rather than a lattice of touching ones
    uint32_t count;
    const char *volume_field; // the solver's, or NULL; see SILT_FIELD_VOLUME
} fill;

static inline int dimensions_of(const fill *region) {
    return region->dimensions == 2 ? 2 : 3;
}

static inline double length_of(const fill *region, int axis) {
    return (double)region->max[axis] - region->min[axis];
}

// Whether its sites are found row by row, and listed.
static inline bool is_scanned(const fill *region) {
    return region->mesh.points || region->prism.dimensions;
}

// Of the particles that must fit in it. A solid's stand for cells, and need only their centres to.
static inline double fitting_radius(const fill *region) {
    return region->volume_field ? 0 : region->radius[1];
}

static inline double round_share(const fill *region) {
    return !region->round ? 1 : region->dimensions == 2 ? M_PI / 4 : M_PI / 6;
}

static inline double cell_count(const lattice *grid) {
    return grid->cells[0] * grid->cells[1] * grid->cells[2];
}

// Moves the mesh by these rows of a matrix, and gives the region its bounds.
void region_place_mesh(fill *region, double transform[3][4]);
// Gives the region the bounds of its prism.
void region_bound_prism(fill *region);
void region_free(fill *region);
// In 2D, the area. That of a mesh is summed along about `rows` lines through it.
double region_volume(const fill *region, double rows, sticky_error *errors);

// Cells, by rising number. The caller frees them.
typedef struct site_list {
    uint64_t *cells;
    size_t count;
    uint32_t bodies; // that the region has
} site_list;

site_list region_sites(const fill *region, const lattice *grid, sticky_error *errors);
// The index of the site that is so many cells from another along each axis, or -1.
int64_t site_beside(const site_list *sites, const lattice *grid, size_t site, const int step[3]);
