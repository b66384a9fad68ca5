// The compute backend's sort. The method is told in counting_sort.glsl.
#include "sorter.h"

#include "shaders/sim/counting_sort.glsl.h"

enum { STEP_COUNT, STEP_TOTAL, STEP_SCAN, STEP_PLACE };
enum { COUNTS, TICKETS, TOTALS, ORDER };
enum { CELLS_PER_THREAD = 16, CELLS_PER_GROUP = 4096 };
_Static_assert(GPU_MIN_TABLE % CELLS_PER_GROUP == 0, "the scan runs over whole groups");

static const gpu_sort_step steps[] = {
    [STEP_COUNT] = {.name = "count",
                    .ports = {{{"place", GPU_IN, GPU_VEC4},
                               {"counts", GPU_SHARED, GPU_UINT},
                               {"ticket", GPU_OUT, GPU_UVEC2}}}},
    [STEP_TOTAL] = {.name = "total",
                    .ports = {{{"counts", GPU_SHARED, GPU_UVEC4},
                               {"totals", GPU_SHARED, GPU_UINT}}}},
    [STEP_SCAN] = {.name = "scan",
                   .ports = {{{"counts", GPU_SHARED, GPU_UVEC4},
                              {"totals", GPU_IN, GPU_UINT},
                              {"starts", GPU_SHARED, GPU_UVEC4}}}},
    [STEP_PLACE] = {.name = "place",
                    .ports = {{{"ticket", GPU_IN, GPU_UVEC2},
                               {"start", GPU_IN, GPU_UINT},
                               {"order", GPU_OUT, GPU_UINT}}}},
};

static void find_order(gpu_sort *sort, const gpu_sortable *set, gpu_route *route) {
    gpu_context *gpu = set->gpu;
    gpu_array *own = sort->arrays;
    gpu_array *starts = &set->neighbors->cell_start;
    uint32_t cells = set->neighbors->grid.size;
    uint32_t slots = set->columns->slots;

    // The scan leaves the counts at zero, so only a new array needs clearing.
    if (gpu_array_reserve(gpu, &own[COUNTS], GPU_UINT, cells + 4, 0)) {
        gpu->backend->clear(gpu, &own[COUNTS]);
    }
    gpu_array_reserve(gpu, starts, GPU_UINT, cells + 4, 0);
    gpu_array_reserve(gpu, &own[TOTALS], GPU_UINT, cells / CELLS_PER_GROUP, 0);
    gpu_array_reserve(gpu, &own[TICKETS], GPU_UVEC2, set->columns->capacity, 0);
    gpu_array_reserve(gpu, &own[ORDER], GPU_UINT, set->columns->capacity, 0);

    gpu_pass_run(gpu, sort->steps[STEP_COUNT],
                 (gpu_array *[]){gpu_sort_input(set), &own[COUNTS], &own[TICKETS]}, slots, NULL);
    gpu_pass_run(gpu, sort->steps[STEP_TOTAL], (gpu_array *[]){&own[COUNTS], &own[TOTALS]},
                 cells / CELLS_PER_THREAD, NULL);
    gpu_pass_run(gpu, sort->steps[STEP_SCAN], (gpu_array *[]){&own[COUNTS], &own[TOTALS], starts},
                 cells / CELLS_PER_THREAD, NULL);
    gpu_pass_run(gpu, sort->steps[STEP_PLACE], (gpu_array *[]){&own[TICKETS], starts, &own[ORDER]},
                 slots, NULL);
    *route = (gpu_route){.arrays = {&own[TICKETS], starts, &own[ORDER]}};
}

const gpu_sorter gpu_counting_sorter = {
    .source = &counting_sort_glsl,
    .steps = steps,
    .step_count = SILT_COUNT(steps),
    .route_ports = {{{"ticket", GPU_IN, GPU_UVEC2},
                     {"start", GPU_IN, GPU_UINT},
                     {"order", GPU_IN, GPU_UINT}}},
    .columns_per_move = 8, // each pass finds the route again
    .find_order = find_order,
};
