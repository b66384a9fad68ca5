// A group's particles on the host, sorted into cells so that those near a point can be found.
// Lengths here are in the group's largest radius.
#pragma once

#include <silt/silt.h>

#define CELLS_REACH 4.0F // two diameters

typedef struct cell_particle {
    uint64_t key;
    float x[3];
    float volume;   // of its cube
    uint32_t index; // in the snapshot
} cell_particle;

enum { CELLS_ROWS = 9 };

typedef struct particle_cells {
    double unit; // in metres
    cell_particle *particles;
    size_t count;
    // The rows of three cells round the one that was last asked about.
    uint64_t visited;
    const cell_particle *begin[CELLS_ROWS], *end[CELLS_ROWS];
} particle_cells;

// Where a cell is crowded, particles that all but coincide become one, which bounds the work. The
// cells are to be freed even after a failure. `name` is the group's.
bool particle_cells_sort(particle_cells *cells, const silt_snapshot *snapshot, const char *name,
                         silt_error *error);
void particle_cells_free(particle_cells *cells);
// Sets the rows, which then hold every particle within reach of the point.
void particle_cells_visit(particle_cells *cells, const float x[3]);
// From `width` values for each particle, gives as many for each point, which is in metres. A point
// on a particle takes that particle's. There must be some particles.
void particle_cells_interpolate(particle_cells *cells, const float *values, size_t width,
                                const float (*points)[3], size_t count, float *results);
