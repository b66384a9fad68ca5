#include "strays.h"

#include "gl/sim/accessors.h"

#include "shaders/kernel/grid.glsl.h"
#include "shaders/sim/strays.glsl.h"

enum { MARK, PLACE, RANK };

#define PLACING                                                                                    \
    {GPU_EXTENTS_IN}, {"ticket", GPU_IN, GPU_UVEC4}, {"start", GPU_IN, GPU_UINT}, {                \
        "result", GPU_OUT, GPU_UINT                                                                \
    }

static const gpu_sort_step fragment_mark = {.name = "mark",
                                            .ports = {{{"silt_column0", GPU_IN, GPU_VEC4},
                                                       {"old_anchor", GPU_IN, GPU_VEC4},
                                                       {"anchor", GPU_OUT, GPU_VEC4},
                                                       {"key", GPU_OUT, GPU_UINT}}}};
static const gpu_sort_step compute_steps[] = {
    [MARK] = {.name = "mark",
              .ports = {{{"silt_column0", GPU_IN, GPU_VEC4},
                         {"anchors", GPU_SHARED, GPU_VEC4},
                         {"counts", GPU_SHARED, GPU_UINT},
                         {"tickets", GPU_SHARED, GPU_UVEC4},
                         {"strays_extent", GPU_SHARED, GPU_UVEC4},
                         {"disturbed_extent", GPU_SHARED, GPU_UVEC4}}}},
    [PLACE] = {"place", {{PLACING}}, GPU_OVER_EXTENT},
    [RANK] = {"rank", {{PLACING, {"placed", GPU_IN, GPU_UINT}}}, GPU_OVER_EXTENT},
};

void gpu_strays_free(gpu_context *gpu, gpu_strays *strays) {
    for (size_t i = 0; i < SILT_COUNT(strays->steps); i++) {
        gpu_pass_delete(gpu, &strays->steps[i]);
    }
    gpu_sort_free(gpu, &strays->sort);
    gpu_cell_scan_free(gpu, &strays->scan);
    gpu_array_free(gpu, &strays->spare_anchors);
    gpu_array_free(gpu, &strays->tickets);
    gpu_array_free(gpu, &strays->placed);
    gpu_array_free(gpu, &strays->extent);
    gpu_array_free(gpu, &strays->disturbed_extent);
}

void gpu_drop_anchors(gpu_strays *strays, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_neighbors *neighbors = &particles->neighbors;
    gpu_columns *columns = &particles->columns;
    gpu_array_reserve(gpu, &neighbors->anchors, GPU_VEC4, columns->capacity, 0);
    gpu_array_reserve(gpu, &neighbors->stray_start, GPU_UINT, 1, 0);
    gpu_array_reserve(gpu, &neighbors->stray_order, GPU_UINT, 1, 0);
    if (gpu_ok(gpu) && columns->slots) {
        gpu->backend->copy(gpu, &columns->at[0].front, &neighbors->anchors, columns->slots);
        neighbors->anchored = true;
    }
    neighbors->has_strays = false;
    strays->anchored = columns->slots;
}

static void run(gpu_strays *strays, gpu_particles *particles, int index, gpu_array *const *arrays) {
    gpu_context *gpu = particles->gpu;
    if (!strays->steps[index]) {
        const gpu_sort_step *step = gpu_computes(gpu) ? &compute_steps[index] : &fragment_mark;
        char name[32];
        snprintf(name, sizeof name, "%s strays", step->name);
        text shader = {0};
        text_add(&shader, "#define SILT_STEP_%s\n", step->name);
        gpu_declare_world(particles->globals, &shader);
        gpu_include(&shader, &grid_glsl);
        gpu_declare_append(gpu, &shader);
        strays->steps[index] = gpu_pass_new_as(gpu, name, &step->ports, &shader, &strays_glsl,
                                               (gpu_pass_form){.range = step->range});
    }
    gpu_pass_run(gpu, strays->steps[index], arrays, particles->columns.slots,
                 (const uint32_t[4]){strays->anchored, 0, strays->turn});
}

static void count_and_place(gpu_strays *strays, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_neighbors *neighbors = &particles->neighbors;
    uint32_t capacity = particles->columns.capacity;
    gpu_array_reserve(gpu, &neighbors->anchors, GPU_VEC4, capacity, strays->anchored);
    gpu_array_reserve(gpu, &strays->tickets, GPU_UVEC4, capacity, 0);
    gpu_array_reserve(gpu, &strays->placed, GPU_UINT, capacity, 0);
    gpu_array_reserve_zeros(gpu, &strays->extent, GPU_UVEC4, 2);
    gpu_array_reserve(gpu, &strays->disturbed_extent, GPU_UVEC4, 1, 0);
    strays->turn = 1 - strays->turn;

    run(strays, particles, MARK,
        (gpu_array *[]){&particles->columns.at[0].front, &neighbors->anchors,
                        gpu_cell_scan_begin(gpu, &strays->scan, neighbors->grid.size),
                        &strays->tickets, &strays->extent, &strays->disturbed_extent});
    gpu_cell_scan_end(gpu, &strays->scan, neighbors->grid.size, &neighbors->stray_start);
    run(strays, particles, PLACE,
        (gpu_array *[]){&strays->extent, &strays->tickets, &neighbors->stray_start,
                        &strays->placed});
    run(strays, particles, RANK,
        (gpu_array *[]){&strays->extent, &strays->tickets, &neighbors->stray_start,
                        &neighbors->stray_order, &strays->placed});
}

static void merge(gpu_strays *strays, gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_neighbors *neighbors = &particles->neighbors;
    gpu_columns *columns = &particles->columns;
    gpu_array_reserve(gpu, &strays->spare_anchors, GPU_VEC4, columns->capacity, 0);
    run(strays, particles, MARK,
        (gpu_array *[]){&columns->at[0].front, &neighbors->anchors, &strays->spare_anchors,
                        &neighbors->stray_order});
    gpu_array_swap(&neighbors->anchors, &strays->spare_anchors);

    gpu_neighbors cells = {.grid = neighbors->grid, .cell_start = neighbors->stray_start};
    gpu_sort_indices(
        &strays->sort,
        &(gpu_sortable){gpu, particles->globals, columns, &cells, &neighbors->stray_order},
        &neighbors->stray_order);
    neighbors->stray_start = cells.cell_start;
}

void gpu_sort_strays(gpu_strays *strays, gpu_particles *particles) {
    gpu_neighbors *neighbors = &particles->neighbors;
    gpu_array_reserve(particles->gpu, &neighbors->stray_order, GPU_UINT,
                      particles->columns.capacity, 0);
    neighbors->has_strays = true;
    gpu_bind_world(particles, &neighbors->grid);
    (gpu_computes(particles->gpu) ? count_and_place : merge)(strays, particles);
    strays->anchored = particles->columns.slots;
    if (!gpu_ok(particles->gpu)) {
        gpu_strays_free(particles->gpu, strays); // nothing half-counted may be trusted later
    }
}
