#include "debug_draw.h"

#include "engine/particles/snapshot.h"
#include "engine/rigid/features.h"
#include "engine/scenery/collider.h"

enum { CIRCLE_SIDES = 48, PLANE_LINES = 10 };

// Draws in the frame of one thing.
typedef struct pen {
    gpu_lines *lines;
    int dimensions;
    pose at;
    uint32_t color;
} pen;

static void put(const pen *with, bool filled, dvec3 p) {
    float point[3];
    to_floats(vadd(with->at.position, rotate(with->at.rotation, p)), point);
    gpu_lines_add(with->lines, filled, point, with->color);
}

static void draw_line(const pen *with, dvec3 a, dvec3 b) {
    put(with, false, a);
    put(with, false, b);
}

static dvec3 box_corner(dvec3 min, dvec3 max, int corner) {
    return dvec3_of(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y,
                    corner & 4 ? max.z : min.z);
}

static void draw_box(const pen *with, dvec3 min, dvec3 max) {
    for (int corner = 0; corner < 1 << with->dimensions; corner++) {
        for (int bit = 1; bit < 1 << with->dimensions; bit *= 2) {
            if (!(corner & bit)) {
                draw_line(with, box_corner(min, max, corner), box_corner(min, max, corner | bit));
            }
        }
    }
}

// A circle in the plane of two axes, whose upper and lower halves are `rise` from the middle.
static void draw_loop(const pen *with, int across, int up, double radius, double rise, double y) {
    dvec3 last = {0};
    for (int k = 0; k <= CIRCLE_SIDES + 2; k++) {
        int half = k > CIRCLE_SIDES + 1 ? 2 : k > CIRCLE_SIDES / 2;
        double angle = 2 * M_PI * (k - half) / CIRCLE_SIDES;
        dvec3 p = dvec3_of(0, y, 0);
        p.at[across] += radius * cos(angle);
        p.at[up] += radius * sin(angle) + (half == 1 ? -rise : rise);
        if (k > 0) {
            draw_line(with, last, p);
        }
        last = p;
    }
}

static void draw_plane(const pen *with, double reach) {
    int last = with->dimensions == 3 ? PLANE_LINES : 0;
    for (int k = -last; k <= last; k++) {
        double at = reach * k / PLANE_LINES;
        draw_line(with, dvec3_of(-reach, 0, at), dvec3_of(reach, 0, at));
        if (last) {
            draw_line(with, dvec3_of(at, 0, -reach), dvec3_of(at, 0, reach));
        }
    }
    draw_line(with, dvec3_of(0, 0, 0), dvec3_of(0, reach / PLANE_LINES, 0));
}

static void draw_shape(const pen *with, const silt_collider *collider) {
    const body *solid = &collider->solid;
    if (solid->mesh) {
        const gpu_corner *corners = solid->mesh->corners;
        for (uint32_t k = 0; k < solid->mesh->info.triangles; k++, corners += 3) {
            for (int edge = 0; edge < (with->dimensions == 2 ? 1 : 3); edge++) {
                draw_line(with, vmul(solid->size, from_floats(corners[edge].position)),
                          vmul(solid->size, from_floats(corners[(edge + 1) % 3].position)));
            }
        }
    } else if (solid->shape == GPU_SHAPE_PLANE) {
        draw_plane(with, collider->reach / 2);
    } else if (solid->shape == GPU_SHAPE_CYLINDER) {
        draw_loop(with, 0, 2, solid->size.x, 0, solid->size.y);
        draw_loop(with, 0, 2, solid->size.x, 0, -solid->size.y);
        for (int k = 0; k < 4; k++) {
            draw_line(with, rim_point(solid, -1, AXES[0], k, 4),
                      rim_point(solid, 1, AXES[0], k, 4));
        }
    } else if (solid->rounding == 0) {
        draw_box(with, vscale(solid->size, -1), solid->size);
    } else {
        draw_loop(with, 0, 1, solid->rounding, solid->size.y, 0);
        if (with->dimensions == 3) {
            draw_loop(with, 2, 1, solid->rounding, solid->size.y, 0);
            draw_loop(with, 0, 2, solid->rounding, 0, solid->size.y);
            draw_loop(with, 0, 2, solid->rounding, 0, -solid->size.y);
        }
    }
}

// A leaf above the level is drawn too, so that the boxes always cover the mesh.
static void draw_level(const pen *with, const body *solid, uint32_t index, uint32_t level) {
    const gpu_node *nodes = solid->mesh->nodes;
    if (level == 0 || nodes[index].item >= 0) {
        draw_box(with, vmul(solid->size, from_floats(nodes[index].min)),
                 vmul(solid->size, from_floats(nodes[index].max)));
    } else {
        draw_level(with, solid, index + 1, level - 1);
        draw_level(with, solid, nodes[index + 1].skip, level - 1);
    }
}

static void draw_collider(pen with, const silt_collider *collider, uint32_t what, uint32_t level) {
    if ((what & SILT_DEBUG_BVH) && collider->solid.shape != GPU_SHAPE_PLANE) {
        dvec3 middle;
        dvec3 half;
        body_bounds(&collider->solid, collider->step.end, &middle, &half);
        with.color = 0xff6fb5c0;
        draw_box(&with, vsub(middle, half), vadd(middle, half));
    }
    with.at = collider->solid.at;
    if (what & (SILT_DEBUG_BVH | SILT_DEBUG_COLLIDERS)) {
        mesh_pool_refit(collider->pooled);
    }
    if ((what & SILT_DEBUG_BVH) && collider->solid.mesh) {
        with.color = 0xffc83cd0;
        draw_level(&with, &collider->solid, 0, level);
    }
    if (what & SILT_DEBUG_COLLIDERS) {
        with.color = 0x50ff8ce0;
        draw_shape(&with, collider);
    }
}

typedef struct cell {
    int32_t at[3];
} cell;

static int compare_cells(const void *a, const void *b) {
    return memcmp(a, b, sizeof(cell));
}

static uint32_t run_at(const cell *cells, uint32_t first, uint32_t count) {
    uint32_t end = first + 1;
    while (end < count && compare_cells(&cells[first], &cells[end]) == 0) {
        end++;
    }
    return end - first;
}

// From blue through green to red.
static uint32_t heat(double share) {
    uint32_t red = (uint32_t)(40 + 215 * fmin(fmax(2 * share - 0.5, 0), 1));
    uint32_t green = (uint32_t)(70 + 160 * sin(M_PI * share));
    uint32_t blue = (uint32_t)(40 + 215 * fmax(1 - 2 * share, 0));
    return red << 24 | green << 16 | blue << 8;
}

static void draw_cell(pen with, const particle_set *set, cell which, double share) {
    static const int quad[] = {0, 1, 2, 2, 1, 3};
    const float *origin = set->data.globals->domain.min;
    dvec3 min = {0};
    dvec3 max = {0};
    double inset = with.dimensions == 2 ? 0.04 : 0;
    for (int axis = 0; axis < with.dimensions; axis++) {
        double scale = set->data.neighbors.grid.scale[axis];
        min.at[axis] = origin[axis] + (which.at[axis] + inset) / scale;
        max.at[axis] = origin[axis] + (which.at[axis] + 1 - inset) / scale;
    }
    with.color = heat(share) | (with.dimensions == 2 ? 0xa0 : 0x50);
    if (with.dimensions == 3) {
        draw_box(&with, min, max);
    }
    for (size_t k = 0; with.dimensions == 2 && k < SILT_COUNT(quad); k++) {
        put(&with, true, box_corner(min, max, quad[k]));
    }
}

static void draw_grid(const pen *with, particle_set *set) {
    const gpu_grid *grid = &set->data.neighbors.grid;
    if (set->sort.runs == 0 || !(grid->scale[0] > 0)) {
        return; // its solver looks for no neighbours
    }
    silt_snapshot *living = snapshot_take(set, GPU_FIELD(GPU_FIELD_POSITION));
    uint32_t count = living ? silt_snapshot_count(living) : 0;
    cell *cells = count ? allocate(set->errors, count, sizeof *cells) : NULL;
    if (cells) {
        const float(*positions)[3] = (const float(*)[3])silt_snapshot_field(living, "position");
        for (uint32_t i = 0; i < count; i++) {
            for (int axis = 0; axis < with->dimensions; axis++) {
                double x = positions[i][axis] - set->data.globals->domain.min[axis];
                cells[i].at[axis] =
                    (int32_t)fmin(fmax(x * grid->scale[axis], 0), grid->cells[axis] - 1);
            }
        }
        qsort(cells, count, sizeof *cells, compare_cells);
        double fullest = 2;
        for (uint32_t i = 0, run = 0; i < count; i += run) {
            run = run_at(cells, i, count);
            fullest = fmax(fullest, run);
        }
        for (uint32_t i = 0, run = 0; i < count; i += run) {
            run = run_at(cells, i, count);
            draw_cell(*with, set, cells[i], (run - 1) / (fullest - 1));
        }
    }
    free(cells);
    silt_snapshot_destroy(living);
}

void debug_draw(gpu_lines *lines, const scenery *props, list groups, uint32_t what,
                uint32_t level) {
    const silt_world_desc *domain = &props->globals->domain;
    pen with = {lines, domain->dimensions, {.rotation.w = 1}, 0xffffff60};
    if (what & SILT_DEBUG_GRID) {
        EACH (appearance, group, groups) {
            draw_grid(&with, group->particles);
        }
    }
    if (what & SILT_DEBUG_COLLIDERS) {
        draw_box(&with, from_floats(domain->min), from_floats(domain->max));
    }
    EACH (silt_collider, collider, props->colliders) {
        draw_collider(with, collider, what, level);
    }
    gpu_lines_flush(lines);
}
