#include "adjacency.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_position(const float p[3]) {
    float key[3] = {p[0] + 0.0F, p[1] + 0.0F, p[2] + 0.0F}; // makes -0 into 0
    unsigned char bytes[sizeof key];
    return hash_bytes(HASH_START, memcpy(bytes, key, sizeof key), sizeof key) >> 16;
}

// Numbers the distinct positions in order of first use, through a hash table with linear probing.
static bool weld(mesh_adjacency *adjacency, const silt_mesh_desc *desc, const uint32_t *indices,
                 uint32_t corner_count) {
    const float(*positions)[3] = (const float(*)[3])desc->positions;
    size_t most = desc->vertex_count < corner_count ? desc->vertex_count : corner_count;
    size_t slots = 2;
    while (slots < 2 * most) {
        slots *= 2;
    }
    // Both hold one more than the index, so that zero is none.
    uint32_t *vertex_in = calloc(slots, sizeof *vertex_in);
    uint32_t *point_at = calloc(desc->vertex_count, sizeof *point_at);
    bool ok = vertex_in && point_at;
    for (uint32_t corner = 0; ok && corner < corner_count; corner++) {
        uint32_t vertex = indices[corner];
        const float *p = positions[vertex];
        for (uint64_t slot = point_at[vertex] ? 0 : hash_position(p); !point_at[vertex]; slot++) {
            uint32_t *held = &vertex_in[slot & (slots - 1)];
            const float *q = *held ? positions[*held - 1] : NULL;
            if (!q) {
                *held = vertex + 1;
                point_at[vertex] = ++adjacency->point_count;
            } else if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2]) {
                point_at[vertex] = point_at[*held - 1];
            }
        }
        adjacency->point_of[corner] = point_at[vertex] - 1;
    }
    free(vertex_in);
    free(point_at);
    return ok;
}

// A counting sort. Filling each range from its end leaves `starts` at their beginnings.
static void sort_corners(mesh_adjacency *adjacency, uint32_t corner_count) {
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        adjacency->starts[adjacency->point_of[corner]]++;
    }
    for (uint32_t point = 0; point < adjacency->point_count; point++) {
        adjacency->starts[point + 1] += adjacency->starts[point];
    }
    for (uint32_t corner = corner_count; corner-- > 0;) {
        adjacency->corners[--adjacency->starts[adjacency->point_of[corner]]] = corner;
    }
}

// `odd` has a flag for each point, all false. Each edge from a point flips the flag at its far end.
static bool is_closed(const mesh_adjacency *adjacency, bool *odd) {
    for (uint32_t point = 0; point < adjacency->point_count; point++) {
        int open = 0;
        for (uint32_t i = adjacency->starts[point]; i < adjacency->starts[point + 1]; i++) {
            for (uint32_t steps = 1; steps < 3; steps++) {
                uint32_t end = adjacency->point_of[corner_after(adjacency->corners[i], steps)];
                odd[end] = !odd[end];
                open += odd[end] ? 1 : -1;
            }
        }
        // An edge with no length is met from both its ends, so it never counts.
        if (open > 0) {
            return false;
        }
    }
    return true;
}

bool mesh_adjacency_build(mesh_adjacency *adjacency, const silt_mesh_desc *desc,
                          const uint32_t *indices, uint32_t corner_count) {
    *adjacency = (mesh_adjacency){.point_of = calloc(corner_count, sizeof(uint32_t)),
                                  .corners = calloc(corner_count, sizeof(uint32_t))};
    if (!adjacency->point_of || !adjacency->corners ||
        !weld(adjacency, desc, indices, corner_count)) {
        return false;
    }
    adjacency->starts = calloc(adjacency->point_count + 1, sizeof *adjacency->starts);
    bool *odd = calloc(adjacency->point_count + 1, sizeof *odd);
    bool ok = adjacency->starts && odd;
    if (ok) {
        sort_corners(adjacency, corner_count);
        adjacency->closed = is_closed(adjacency, odd);
    }
    free(odd);
    return ok;
}

void mesh_adjacency_free(mesh_adjacency *adjacency) {
    free(adjacency->point_of);
    free(adjacency->corners);
    free(adjacency->starts);
}
