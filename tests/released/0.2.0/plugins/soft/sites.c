#include "sites.h"

#include <math.h>
#include <stdlib.h>

enum { AXIS_BITS = 21 };

// How far from its site a particle may be, in pitches. A text file rounds positions.
static const double tolerance = 0.05;

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The least gap between layers is too coarse a measure of the pitch to go far by, so it only
// counts the layers.
static bool find_pitch(site_map *map, int axis, double diameter, float *sorted) {
    for (uint32_t i = 0; i < map->count; i++) {
        sorted[i] = map->positions[i][axis];
    }
    qsort(sorted, map->count, sizeof *sorted, compare_floats);
    double least = INFINITY;
    for (uint32_t i = 1; i < map->count; i++) {
        double gap = (double)sorted[i] - sorted[i - 1];
        least = gap > 2 * tolerance * diameter ? fmin(least, gap) : least;
    }
    double layers = 0;
    for (uint32_t i = 1; i < map->count; i++) {
        layers += round(((double)sorted[i] - sorted[i - 1]) / least);
    }
    map->origin[axis] = sorted[0];
    map->pitch[axis] = (sorted[map->count - 1] - map->origin[axis]) / fmax(layers, 1);
    return map->pitch[axis] > (1 - tolerance) * diameter &&
           map->pitch[axis] < (2 - tolerance) * diameter && layers < (1 << AXIS_BITS) - 2;
}

// Where a key is in the table, or would go.
static uint32_t *entry_of(const site_map *map, uint64_t key) {
    uint64_t at = key * 0x9e3779b97f4a7c15U >> (64 - map->table_bits);
    while (map->table[at] && map->keys[map->table[at] - 1] != key) {
        at = (at + 1) & (((uint64_t)1 << map->table_bits) - 1);
    }
    return &map->table[at];
}

static bool enter(site_map *map, uint32_t particle) {
    for (int axis = 0; axis < map->dimensions; axis++) {
        double place = (map->positions[particle][axis] - map->origin[axis]) / map->pitch[axis];
        if (fabs(place - round(place)) > tolerance) {
            return false;
        }
        map->keys[particle] |= (uint64_t)(round(place) + 1) << (AXIS_BITS * axis);
    }
    uint32_t *entry = entry_of(map, map->keys[particle]);
    bool vacant = *entry == 0;
    *entry = particle + 1;
    return vacant;
}

site_result site_map_build(site_map *map, double diameter) {
    map->table_bits = 2 + (int)log2(map->count);
    map->keys = calloc(map->count, sizeof *map->keys);
    map->table = calloc((size_t)1 << map->table_bits, sizeof *map->table);
    float *sorted = calloc(map->count, sizeof *sorted);
    bool allocated = map->keys && map->table && sorted;
    bool regular = allocated;
    map->pitch[2] = 1;
    for (int axis = 0; regular && axis < map->dimensions; axis++) {
        regular = find_pitch(map, axis, diameter, sorted);
    }
    for (uint32_t i = 0; regular && i < map->count; i++) {
        regular = enter(map, i);
    }
    free(sorted);
    return regular ? SITES_FOUND : allocated ? SITES_IRREGULAR : SITES_OUT_OF_MEMORY;
}

void site_map_free(site_map *map) {
    free(map->keys);
    free(map->table);
}

static uint64_t key_step(unsigned corner) {
    return (corner & 1) | (uint64_t)(corner >> 1 & 1) << AXIS_BITS |
           (uint64_t)(corner >> 2) << (2 * AXIS_BITS);
}

int64_t site_at_corner(const site_map *map, uint32_t particle, unsigned from, unsigned corner) {
    return (int64_t)*entry_of(map, map->keys[particle] + key_step(corner) - key_step(from)) - 1;
}

bool site_is_odd(const site_map *map, uint32_t particle) {
    uint64_t key = map->keys[particle];
    return (key ^ key >> AXIS_BITS ^ key >> (2 * AXIS_BITS)) & 1;
}
