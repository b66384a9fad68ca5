// What the heading of a column means, as the programs that export point clouds spell it.
#pragma once

#include "point_cloud.h"

// A quantity is one of these, or from QUANTITY_SCALARS on, one of the solver's scalars.
enum {
    QUANTITY_NONE = -1,
    QUANTITY_GROUP,
    QUANTITY_DIAMETER,
    QUANTITY_RED,
    QUANTITY_GREEN,
    QUANTITY_BLUE,
    QUANTITY_SCALARS,
    QUANTITY_X = QUANTITY_SCALARS + 1,
    QUANTITY_Y,
    QUANTITY_Z,
    QUANTITY_RADIUS = QUANTITY_Z + 4,
    QUANTITY_MASS,
    MAX_QUANTITIES = QUANTITY_SCALARS + 3 * POINT_CLOUD_FIELDS,
};

enum { HEADING_MAX = 128 };

typedef struct heading {
    char name[HEADING_MAX]; // without the unit
    char unit[HEADING_MAX]; // or ""
} heading;

// As a source's `columns` has it. NULL past the last.
const char *quantity_name(const silt_solver *solver, size_t quantity);
// By that name alone, in any letter case. A scalar of the solver's wins.
int quantity_named(const silt_solver *solver, const char *name);
// The scalar that it sets, which for a diameter is the radius. NULL for a group or a colour.
const silt_scalar *quantity_scalar(const silt_solver *solver, int quantity);

// Takes the unit from a heading that is known to be of this quantity.
heading heading_split(const silt_solver *solver, const char *label, int quantity);
// What one of a table's headings stands for, by any usual spelling. The others settle what it
// cannot alone: `r` is red beside `g` and `b`, no radius beside `theta`, and `v_1` is vy beside
// `v_0`.
int heading_quantity(const silt_solver *solver, const char *const *headings, size_t count,
                     size_t index);
