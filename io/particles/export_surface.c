// A liquid's surface as an OBJ mesh. Each particle spreads the volume of its cube through a kernel,
// and the surface is where space is half full. Marching tetrahedra have no ambiguous case, so it is
// closed.
#include "export_elements.h"

#include "base/vector.h"
#include "voxels.h"

#include <stdlib.h>

static const float half_full = 0.5F;
static const double support = 3.4; // in radii: smooth, but narrow enough that a lone drop shows
static const double spacing = 1.2; // of the lattice, in the largest radii

typedef struct surface {
    FILE *stream;
    voxels field;
    double cell;
    uint32_t vertices; // written so far, of all groups
    bool out_of_memory;
} surface;

// Also makes the block below each node that it touches, from which that node's cubes are marched.
static void splat(surface *mesh, const float x[3], double radius) {
    double reach = fmax(support * radius / mesh->cell, 1.5); // in cells, as all below is
    double peak = 21 / (2 * M_PI) * pow(2 * radius / mesh->cell / reach, 3); // Wendland's C2
    dvec3 centre;
    int32_t low[3];
    int32_t high[3];
    for (int axis = 0; axis < 3; axis++) {
        centre.at[axis] = x[axis] / mesh->cell;
        low[axis] = (int32_t)floor(centre.at[axis] - reach);
        high[axis] = (int32_t)floor(centre.at[axis] + reach);
    }
    int32_t at[3];
    for (at[2] = low[2]; at[2] <= high[2]; at[2]++) {
        for (at[1] = low[1]; at[1] <= high[1]; at[1]++) {
            for (at[0] = low[0]; at[0] <= high[0] && !mesh->out_of_memory; at[0]++) {
                double u = fmax(1 - length(vsub(dvec3_of(at[0], at[1], at[2]), centre)) / reach, 0);
                voxel_block *block = voxels_block(&mesh->field, at, true);
                mesh->out_of_memory = !block;
                if (block) {
                    block->values[voxel_index(at)] += (float)(peak * u * u * u * u * (5 - 4 * u));
                }
            }
        }
    }
}

// Its corners are numbered by bits for x, y and z.
typedef struct cube {
    int32_t nodes[8][3];
    float values[8];
} cube;

// In the six tetrahedra below, one end of an edge has all the bits of the other.
static uint32_t vertex_between(surface *mesh, const cube *cell, int a, int b) {
    int from = a & b;
    int to = a | b;
    voxel_block *block = voxels_block(&mesh->field, cell->nodes[from], true);
    if (!block ||
        (!block->vertices && !(block->vertices = calloc(VOXELS, sizeof *block->vertices)))) {
        mesh->out_of_memory = true;
        return 0;
    }
    uint32_t *vertex = &block->vertices[voxel_index(cell->nodes[from])][(a ^ b) - 1];
    if (!*vertex) {
        double share = (half_full - cell->values[from]) / (cell->values[to] - cell->values[from]);
        share = fmin(fmax(share, 0.02), 0.98); // so that no two vertices coincide
        fputc('v', mesh->stream);
        for (int axis = 0; axis < 3; axis++) {
            fprintf(mesh->stream, " %.7g",
                    mesh->cell * (cell->nodes[from][axis] + share * ((a ^ b) >> axis & 1)));
        }
        fputc('\n', mesh->stream);
        *vertex = ++mesh->vertices;
    }
    return *vertex;
}

// The corners must be right-handed. They are put with the full ones first, and each swap flips
// that.
static void march_tetrahedron(surface *mesh, const cube *cell, const int corners[4]) {
    int c[4] = {corners[0], corners[1], corners[2], corners[3]};
    int full = 0;
    bool flipped = false;
    for (int k = 0; k < 4; k++) {
        if (cell->values[c[k]] > half_full) {
            int held = c[k];
            flipped ^= k != full;
            c[k] = c[full];
            c[full++] = held;
        }
    }
    // The edges that the surface cuts, anticlockwise as seen from outside.
    static const int cuts[4][4][2] = {[1] = {{0, 1}, {0, 2}, {0, 3}},
                                      [2] = {{0, 2}, {0, 3}, {1, 3}, {1, 2}},
                                      [3] = {{0, 3}, {1, 3}, {2, 3}}};
    int sides = full % 4 == 0 ? 0 : full == 2 ? 4 : 3;
    uint32_t v[4];
    for (int k = 0; k < sides; k++) {
        v[k] = vertex_between(mesh, cell, c[cuts[full][k][0]], c[cuts[full][k][1]]);
    }
    for (int k = 2; k < sides; k++) {
        fprintf(mesh->stream, "f %u %u %u\n", v[0], v[k - !flipped], v[k - flipped]);
    }
}

static void march_block(surface *mesh, const voxel_block *block) {
    static const int tetrahedra[6][4] = {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7},
                                         {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}};
    for (int i = 0; i < VOXELS; i++) {
        const int32_t within[3] = {i % VOXEL_SIDE, i / VOXEL_SIDE % VOXEL_SIDE,
                                   i / VOXEL_SIDE / VOXEL_SIDE};
        cube cell;
        int full = 0;
        for (int corner = 0; corner < 8; corner++) {
            int32_t *node = cell.nodes[corner];
            for (int axis = 0; axis < 3; axis++) {
                node[axis] = block->origin[axis] + within[axis] + (corner >> axis & 1);
            }
            const voxel_block *holder = voxels_block(&mesh->field, node, false);
            cell.values[corner] = holder ? holder->values[voxel_index(node)] : 0;
            full += cell.values[corner] > half_full;
        }
        for (size_t t = 0; full % 8 != 0 && t < SILT_COUNT(tetrahedra); t++) {
            march_tetrahedron(mesh, &cell, tetrahedra[t]);
        }
    }
}

static bool write_group(surface *mesh, const export_group *source, silt_error *error) {
    const silt_stats *stats = silt_group_stats(source->group, error);
    if (!stats || stats->count == 0) {
        return stats != NULL;
    }
    mesh->cell = spacing * stats->max_radius;
    for (int axis = 0; axis < 3; axis++) {
        if (fmax(stats->max_position[axis], -stats->min_position[axis]) > 1e5 * mesh->cell) {
            return silt_fail(error, SILT_ERROR_LIMIT,
                             "group '%s' is too far from the origin for a surface of its size",
                             silt_group_name(source->group));
        }
    }
    const float(*x)[3] = silt_snapshot_field(source->snapshot, "position");
    const float *radii = silt_snapshot_field(source->snapshot, "radius");
    mesh->field = (voxels){0};
    for (size_t i = 0; i < stats->count; i++) {
        splat(mesh, x[i], radii[i]);
    }
    fputs("o ", mesh->stream);
    export_write_word(mesh->stream, silt_group_name(source->group));
    fputs("\ns 1\n", mesh->stream);
    for (size_t b = 0; b < mesh->field.blocks.count && !mesh->out_of_memory; b++) {
        march_block(mesh, mesh->field.blocks.items[b]);
    }
    voxels_free(&mesh->field);
    return !mesh->out_of_memory || silt_out_of_memory(error);
}

static bool is_liquid(const export_group *source) {
    return silt_group_get_style(source->group)->draw == SILT_DRAW_SURFACE;
}

static bool has_elements(const export_group *source) {
    const silt_solver *solver = silt_group_solver(source->group);
    return !is_liquid(source) && (silt_solver_draws(solver, 2) || silt_solver_draws(solver, 3) ||
                                  silt_solver_draws(solver, 4));
}

// Elements go first, so that their vertices have the same numbers in every frame.
bool export_obj(FILE *stream, const export_table *table, silt_error *error) {
    bool any_surface = false;
    bool written = true;
    obj_counts counts = {0};
    for (size_t g = 0; written && g < table->group_count; g++) {
        const export_group *source = &table->groups[g];
        any_surface |= is_liquid(source) || has_elements(source);
        written = !has_elements(source) || export_elements(stream, source->group, &counts, error);
    }
    surface mesh = {.stream = stream, .vertices = counts.vertices};
    for (size_t g = 0; written && g < table->group_count; g++) {
        written = (any_surface && !is_liquid(&table->groups[g])) ||
                  write_group(&mesh, &table->groups[g], error);
    }
    return written;
}
