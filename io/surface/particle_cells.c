#include "particle_cells.h"

#include "base/allocate.h"

#include <math.h>

// A key is a cell's z, y and x, and then which of its 64 parts.
enum { AXIS_BITS = 18, PART_BITS = 6, CROWD = 32 };
static const float farthest = 1.2e5F; // beyond which a float cannot hold a surface's detail

static uint64_t key_of(const float x[3]) {
    uint64_t cell = 0;
    uint64_t part = 0;
    for (int axis = 2; axis >= 0; axis--) {
        float within = fminf(fmaxf(x[axis], -2 * farthest), 2 * farthest);
        uint64_t quarters = (uint64_t)(floorf(within * (4 / CELLS_REACH)) + (2 << AXIS_BITS));
        cell = cell << AXIS_BITS | quarters / 4;
        part = part * 4 + quarters % 4;
    }
    return cell << PART_BITS | part;
}

static int compare_keys(const void *a, const void *b) {
    const cell_particle *p = a;
    const cell_particle *q = b;
    return p->key != q->key ? (p->key > q->key) - (p->key < q->key)
                            : (p->index > q->index) - (p->index < q->index);
}

static void merge_crowds(particle_cells *cells) {
    cell_particle *all = cells->particles;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < cells->count; first = end) {
        while (end < cells->count && all[end].key >> PART_BITS == all[first].key >> PART_BITS) {
            end++;
        }
        all[kept++] = all[first];
        for (size_t i = first + 1; i < end; i++) {
            cell_particle *last = &all[kept - 1];
            if (end - first <= CROWD || last->key != all[i].key) {
                all[kept++] = all[i];
                continue;
            }
            last->volume += all[i].volume;
            for (int axis = 0; axis < 3; axis++) {
                last->x[axis] += (all[i].x[axis] - last->x[axis]) * all[i].volume / last->volume;
            }
        }
    }
    cells->count = kept;
}

bool particle_cells_sort(particle_cells *cells, const silt_snapshot *snapshot, const char *name,
                         silt_error *error) {
    const float(*x)[3] = silt_snapshot_field(snapshot, "position");
    const float *radii = silt_snapshot_field(snapshot, "radius");
    *cells = (particle_cells){.count = silt_snapshot_count(snapshot)};
    cells->particles = allocate_or_fail(cells->count, sizeof *cells->particles, error);
    if (!cells->particles) {
        return false;
    }
    for (size_t i = 0; i < cells->count; i++) {
        cells->unit = fmax(cells->unit, radii[i]);
    }
    for (uint32_t i = 0; i < cells->count; i++) {
        cell_particle *made = &cells->particles[i];
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabs(x[i][axis] / cells->unit) <= farthest)) {
                return silt_fail(error, SILT_ERROR_LIMIT,
                                 "group '%s' is too far from the origin for a surface of its size",
                                 name);
            }
            made->x[axis] = (float)(x[i][axis] / cells->unit);
        }
        double side = fmax(2 * radii[i] / cells->unit, 1e-6);
        made->volume = (float)(side * side * side);
        made->key = key_of(made->x);
        made->index = i;
    }
    qsort(cells->particles, cells->count, sizeof *cells->particles, compare_keys);
    merge_crowds(cells);
    return true;
}

void particle_cells_free(particle_cells *cells) {
    free(cells->particles);
}

static const cell_particle *first_from(const particle_cells *cells, uint64_t cell) {
    const cell_particle *first = cells->particles;
    for (size_t left = cells->count; left > 0; left /= 2) {
        first += first[left / 2].key < cell << PART_BITS ? left - left / 2 : 0;
    }
    return first;
}

void particle_cells_visit(particle_cells *cells, const float x[3]) {
    const uint64_t line = 1U << AXIS_BITS;
    const cell_particle *last = cells->particles + cells->count;
    uint64_t cell = key_of(x) >> PART_BITS;
    for (unsigned row = 0; cell != cells->visited && row < CELLS_ROWS; row++) {
        uint64_t from = cell - 1 - line - line * line + line * (row % 3 + line * (row / 3));
        const cell_particle *at = cells->begin[row];
        if (cell != cells->visited + 1) {
            at = cells->end[row] = first_from(cells, from);
        }
        for (; at < last && at->key >> PART_BITS < from; at++) {
        }
        cells->begin[row] = at;
        for (at = cells->end[row]; at < last && at->key >> PART_BITS < from + 3; at++) {
        }
        cells->end[row] = at;
    }
    cells->visited = cell;
}

// Shepard's interpolation, with Franke and Nielson's weights.
static void interpolate_at(particle_cells *cells, const float *values, size_t width,
                           const float x[3], float *result) {
    particle_cells_visit(cells, x);
    memcpy(result, values, width * sizeof *result); // for a point that is near none
    float total = 0;
    for (int row = 0; row < CELLS_ROWS; row++) {
        for (const cell_particle *p = cells->begin[row]; p < cells->end[row]; p++) {
            const float d[3] = {p->x[0] - x[0], p->x[1] - x[1], p->x[2] - x[2]};
            float square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            float excess =
                square < CELLS_REACH * CELLS_REACH ? CELLS_REACH / (sqrtf(square) + 1e-6F) - 1 : 0;
            if (excess > 0) {
                total += excess * excess;
                float share = excess * excess / total;
                for (size_t k = 0; k < width; k++) {
                    float value = values[p->index * width + k];
                    result[k] = share < 1 ? result[k] + share * (value - result[k]) : value;
                }
            }
        }
    }
}

void particle_cells_interpolate(particle_cells *cells, const float *values, size_t width,
                                const float (*points)[3], size_t count, float *results) {
    for (size_t i = 0; i < count; i++) {
        float x[3];
        for (int axis = 0; axis < 3; axis++) {
            x[axis] = (float)(points[i][axis] / cells->unit);
        }
        interpolate_at(cells, values, width, x, results + i * width);
    }
}
