#include "tetrahedra.h"

#include "ringing.h"
#include "skin.h"

#include <math.h>
#include <stdlib.h>

// The matrix whose columns are the edges from a simplex's first corner. In 2D its third is z.
typedef struct edge_matrix {
    double determinant;
    double inverse[3][3]; // by rows; zeros if the simplex is flat
} edge_matrix;

static edge_matrix edges_of(const float (*points)[3], const uint32_t *corners, int dimensions) {
    double edges[3][3] = {[2][2] = 1};
    for (int k = 0; k < dimensions; k++) {
        for (int axis = 0; axis < dimensions; axis++) {
            edges[k][axis] = (double)points[corners[k + 1]][axis] - points[corners[0]][axis];
        }
    }
    edge_matrix m = {0};
    for (int k = 0; k < 3; k++) {
        const double *a = edges[(k + 1) % 3];
        const double *b = edges[(k + 2) % 3];
        for (int axis = 0; axis < 3; axis++) {
            m.inverse[k][axis] =
                a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
        }
        m.determinant += edges[k][0] * m.inverse[k][0];
    }
    for (int k = 0; k < 9; k++) {
        m.inverse[k / 3][k % 3] *= m.determinant != 0 ? 1 / m.determinant : 0;
    }
    return m;
}

static double size_of(const edge_matrix *edges, int dimensions) {
    return fabs(edges->determinant) / (dimensions == 2 ? 2 : 6);
}

// How the hull of those corners of a cell that have particles is cut up.
typedef struct cell_pattern {
    bool known;
    uint32_t count;
    silt_corners simplices[6];
    double share; // of the cell, that each of those corners has
} cell_pattern;

static const float unit_cell[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                      {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};

// Odd sites are lifted by about 1, unevenly so that there are no ties.
static double lift_of(uint32_t corner, bool odd_cell) {
    return ((corner ^ corner >> 1 ^ corner >> 2 ^ odd_cell) & 1) + 1e-5 * exp(corner);
}

static bool is_on_lower_hull(const uint32_t *simplex, const edge_matrix *edges, unsigned present,
                             bool odd_cell, int dimensions) {
    double base = lift_of(simplex[0], odd_cell);
    bool lowest = edges->determinant != 0;
    for (uint32_t corner = 0; lowest && corner < 8; corner++) {
        double plane = base;
        for (int k = 0; k < dimensions; k++) {
            for (int axis = 0; axis < 3; axis++) {
                plane += (lift_of(simplex[k + 1], odd_cell) - base) * edges->inverse[k][axis] *
                         (unit_cell[corner][axis] - unit_cell[simplex[0]][axis]);
            }
        }
        lowest = !(present >> corner & 1) || lift_of(corner, odd_cell) > plane - 1e-9;
    }
    return lowest;
}

// A regular triangulation: the lower hull of the lifted corners. It cuts every square between its
// even sites, so cells agree across their faces, and it cuts a whole cube into five.
static cell_pattern pattern_of(unsigned present, bool odd_cell, int dimensions) {
    cell_pattern pattern = {.known = true};
    double size = 0;
    int most = 0;
    for (unsigned chosen = present; chosen; chosen = (chosen - 1) & present) {
        uint32_t simplex[8] = {0};
        int count = 0;
        for (uint32_t corner = 0; corner < 8; corner++) {
            simplex[count] = corner;
            count += (int)(chosen >> corner & 1);
        }
        most = count > most ? count : most;
        edge_matrix edges = edges_of(unit_cell, simplex, dimensions);
        if (count == dimensions + 1 &&
            is_on_lower_hull(simplex, &edges, present, odd_cell, dimensions)) {
            for (int k = 0; k < count; k++) { // mirrored ones have two corners exchanged
                pattern.simplices[pattern.count][k] = simplex[k ^ (k < 2 && edges.determinant < 0)];
            }
            pattern.count++;
            size += size_of(&edges, dimensions);
        }
    }
    pattern.share = size / fmax(most, 1);
    return pattern;
}

typedef struct joined_site {
    double cover;      // how much of a cell round it the tetrahedra fill
    double taken;      // the volume that inner tetrahedra hand on through it
    uint32_t carriers; // the tetrahedra at the surface that it is in
} joined_site;

typedef struct joiner {
    const site_map *map;
    cell_pattern patterns[2][256];
    uint32_t count;
    silt_corners *made; // NULL while they are only counted
    joined_site *sites;
} joiner;

// Each cell is left to the particle at its first corner that has one.
static void join_cell(joiner *join, uint32_t particle, unsigned first) {
    int dimensions = join->map->dimensions;
    int64_t at[8] = {0};
    unsigned present = 0;
    for (unsigned corner = 0; corner < 1U << dimensions; corner++) {
        at[corner] = site_at_corner(join->map, particle, first, corner);
        if (at[corner] >= 0 && corner < first) {
            return;
        }
        present |= (unsigned)(at[corner] >= 0) << corner;
    }
    bool odd = (site_is_odd(join->map, particle) ^ first ^ first >> 1 ^ first >> 2) & 1;
    cell_pattern *pattern = &join->patterns[odd][present];
    if (!pattern->known) {
        *pattern = pattern_of(present, odd, dimensions);
    }
    for (uint32_t s = 0; join->made && s < pattern->count; s++) {
        for (int k = 0; k <= dimensions; k++) {
            join->made[join->count + s][k] = (uint32_t)at[pattern->simplices[s][k]];
        }
    }
    for (unsigned corner = 0; join->made && corner < 8; corner++) {
        if (present >> corner & 1) {
            join->sites[at[corner]].cover += pattern->share;
        }
    }
    join->count += pattern->count;
}

static void join_cells(joiner *join) {
    join->count = 0;
    for (uint32_t i = 0; i < join->map->count; i++) {
        for (unsigned first = 0; first < 1U << join->map->dimensions; first++) {
            join_cell(join, i, first);
        }
    }
}

static bool is_outer(const joined_site *site) {
    return site->cover < 0.99;
}

static int outer_corners(const joiner *join, uint32_t e) {
    int outer = 0;
    for (int k = 0; k <= join->map->dimensions; k++) {
        outer += is_outer(&join->sites[join->made[e][k]]);
    }
    return outer;
}

// The tetrahedra end at the outer particles' centres, and the body half a pitch further out. That
// rind matters most of all in bending, so the tetrahedra under it stand for its volume too. Its
// middle is a quarter of a pitch out, so to keep the moment they take a part of those behind.
static void weigh_elements(const joiner *join, const float *volumes, float *weights) {
    const site_map *map = join->map;
    double cell = map->pitch[0] * map->pitch[1] * map->pitch[2];
    for (uint32_t e = 0; e < join->count; e++) {
        int outer = outer_corners(join, e);
        bool carries = outer >= map->dimensions;
        float given = carries || outer == 0 ? 0 : weights[e] * (float)map->dimensions / 8;
        weights[e] -= given;
        for (int k = 0; k <= map->dimensions; k++) {
            joined_site *site = &join->sites[join->made[e][k]];
            site->carriers += carries;
            site->taken += is_outer(site) ? (double)given / outer : 0;
        }
    }
    for (uint32_t e = 0; e < join->count; e++) {
        bool carries = outer_corners(join, e) >= map->dimensions;
        double weight = weights[e];
        double scale = 0;
        for (int k = 0; k <= map->dimensions; k++) {
            const joined_site *site = &join->sites[join->made[e][k]];
            weight += carries ? (cell * (1 - site->cover) + site->taken) / site->carriers : 0;
            scale += volumes[join->made[e][k]] / cell / (map->dimensions + 1);
        }
        weights[e] = (float)(weight * scale);
    }
}

static void describe_elements(const joiner *join, silt_batch *batch) {
    int dimensions = join->map->dimensions;
    float(*inverses)[9] = batch->element_field(batch, "rest_inverse");
    float *sizes = batch->element_field(batch, "rest_volume");
    float *weights = batch->element_field(batch, "weight");
    const float *volumes = batch->field(batch, "volume");
    for (uint32_t e = 0; volumes && e < join->count; e++) {
        edge_matrix edges = edges_of(join->map->positions, join->made[e], dimensions);
        for (int k = 0; k < dimensions * dimensions; k++) {
            inverses[e][k] = (float)edges.inverse[k % dimensions][k / dimensions];
        }
        sizes[e] = weights[e] = (float)size_of(&edges, dimensions);
    }
    if (volumes) {
        weigh_elements(join, volumes, weights);
    }
}

static void describe_particles(const joiner *join, silt_batch *batch) {
    const uint32_t *ids = batch->field(batch, "id");
    uint32_t *bodies = batch->field(batch, "body");
    float(*rest)[3] = batch->field(batch, "rest_position");
    float *flatness = batch->field(batch, "flatness");
    for (uint32_t i = 0; flatness && i < batch->count; i++) {
        double cover = join->sites[i].cover; // a half on a face, and a quarter on an edge
        bodies[i] = cover > 0 ? ids[0] + 1 : 0;
        flatness[i] = (float)fmin(fmax(4 * cover - 1, 0), 1);
        for (int axis = 0; axis < 3; axis++) {
            rest[i][axis] = join->map->positions[i][axis];
        }
    }
}

// Inner elements are alike, and less stiff than those that bear the rind.
static bool describe_stiffness(const joiner *join, silt_batch *batch) {
    uint32_t *chosen = calloc(join->count, sizeof *chosen);
    rest_elements elements = {.dimensions = join->map->dimensions,
                              .particle_count = batch->count,
                              .corners = (const silt_corners *)join->made,
                              .inverses = batch->element_field(batch, "rest_inverse"),
                              .weights = batch->element_field(batch, "weight"),
                              .volumes = batch->element_field(batch, "rest_volume"),
                              .chosen = chosen};
    for (uint32_t e = 0; chosen && e < join->count; e++) {
        chosen[elements.chosen_count] = e;
        elements.chosen_count += outer_corners(join, e) > 0;
    }
    static const char *const names[TERMS] = {"shear_ringing", "bulk_ringing", "own_bulk_ringing"};
    double highest = chosen ? 0 : -1;
    for (stiffness_term term = 0; highest >= 0 && term < TERMS; term++) {
        float *values = batch->field(batch, names[term]);
        highest = values ? highest_stiffness(&elements, term) : -1;
        for (uint32_t i = 0; values && i < batch->count; i++) {
            values[i] = (float)highest;
        }
    }
    free(chosen);
    return highest >= 0;
}

bool join_sites(const site_map *map, silt_batch *batch) {
    joiner *join = calloc(1, sizeof *join);
    joined_site *sites = calloc(map->count, sizeof *sites);
    bool allocated = join && sites;
    if (allocated) {
        join->map = map;
        join->sites = sites;
        join_cells(join);
        join->made = join->count ? batch->elements(batch, "tetrahedra", join->count) : NULL;
    }
    if (allocated && join->made) {
        join_cells(join);
        describe_elements(join, batch);
        describe_particles(join, batch);
        allocated =
            describe_stiffness(join, batch) &&
            find_skin(batch, (const silt_corners *)join->made, join->count, map->dimensions);
    }
    free(join);
    free(sites);
    return allocated;
}
