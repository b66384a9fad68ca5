// What a fill is asked for, and which cells of a lattice have their centres in it.
#pragma once

#include "io/mesh/scan_rows.h"

typedef struct fill {
    int dimensions;
    float min[3], max[3];
    bool round;      // the sphere inside the box
    watertight mesh; // or this, as it is placed, if it has points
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

static inline double round_share(const fill *region) {
    return !region->round ? 1 : region->dimensions == 2 ? M_PI / 4 : M_PI / 6;
}

static inline double cell_count(const lattice *grid) {
    return grid->cells[0] * grid->cells[1] * grid->cells[2];
}

// Moves the mesh by these rows of a matrix, and gives the region its bounds.
void region_place_mesh(fill *region, double transform[3][4]);
// In 2D, the area. That of a mesh is summed along about `rows` lines through it.
double region_volume(const fill *region, double rows, sticky_error *errors);

// Cells, by rising number. The caller frees them.
typedef struct site_list {
    uint64_t *cells;
    size_t count;
    uint32_t bodies; // that the region has
} site_list;

site_list region_sites(const fill *region, const lattice *grid, sticky_error *errors);
void cell_centre(const lattice *grid, uint64_t cell, double point[3]);
// The index of the site that is so many cells from another along each axis, or -1.
int64_t site_beside(const site_list *sites, const lattice *grid, size_t site, const int step[3]);
