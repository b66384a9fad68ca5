// The rectangular lattice that a fill's particles lie on, found again from their positions.
#pragma once

#include <silt/plugin.h>

typedef struct site_map {
    int dimensions;
    uint32_t count;
    const float (*positions)[3];
    double origin[3], pitch[3];
    uint64_t *keys;  // of each particle: its place along each axis, in 21 bits
    uint32_t *table; // by the hash of a key: 1 + its particle, or 0
    int table_bits;
} site_map;

typedef enum site_result { SITES_FOUND, SITES_IRREGULAR, SITES_OUT_OF_MEMORY } site_result;

// Finds the rest from the first three members. The pitch along each axis must be from about one
// diameter to two, and no site may have two particles. Free the map whatever the result.
site_result site_map_build(site_map *map, double diameter);
void site_map_free(site_map *map);

// The particle at a corner of the cell that has `particle` at the corner `from`, or -1. A corner
// has a bit for each axis.
int64_t site_at_corner(const site_map *map, uint32_t particle, unsigned from, unsigned corner);
// Sites are even and odd, as the squares of a chessboard are black and white.
bool site_is_odd(const site_map *map, uint32_t particle);
