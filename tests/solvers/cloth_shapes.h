// Measuring a cloth's shape: its size, and where it passes through another surface or itself.
#pragma once

#include "tests/support/harness.h"

typedef struct triangles {
    const float (*points)[3];
    const uint32_t (*faces)[3];
    size_t count;
} triangles;

// Of sheets of `columns` by `rows` particles, one after another in the fixture's group.
triangles sheet_triangles(uint32_t columns, uint32_t rows, uint32_t sheets);
// How many edges of `a` pierce a triangle of `b`. If they are one, neighbours do not count.
size_t count_crossings(triangles a, triangles b);
// Of the fixture's particles, about their middle.
double mean_radius(void);
