// Scan conversion: where the rows of a lattice are inside a closed mesh.
#pragma once

#include "watertight.h"

typedef struct lattice {
    double origin[3], pitch[3]; // the corner of the first cell, and each cell's size
    double cells[3];            // numbered along x, then y, then z
} lattice;

static inline void cell_centre(const lattice *grid, uint64_t cell, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        uint64_t cells = (uint64_t)grid->cells[axis];
        point[axis] = grid->origin[axis] + ((double)(cell % cells) + 0.5) * grid->pitch[axis];
        cell /= cells;
    }
}

// A stretch of the line through the centres of a row of cells. It is measured in cells.
typedef struct row_span {
    uint64_t row;
    double from, to;
} row_span;

// In order of row, and along each.
typedef struct row_spans {
    row_span *items;
    size_t count;
    uint32_t bodies; // the shells that were met, less those that are cavities
} row_spans;

// The inside is that of any shell, whichever way it faces. A shell that lies wholly within another
// is a cavity, and one within that is solid again. The caller frees `items`.
row_spans scan_rows(const watertight *surface, const lattice *grid, sticky_error *errors);
