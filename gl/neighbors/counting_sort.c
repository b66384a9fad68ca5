// The compute backend's sort. The method is told in counting_sort.glsl.
#include "sorter.h"

#include "shaders/sim/counting_sort.glsl.h"

enum { STEP_COUNT, STEP_PLACE, STEP_LINE_UP }; // the last is compiled only if it is needed

static const gpu_sort_step steps[] = {
    [STEP_COUNT] = {.name = "count",
                    .ports = {{{"place", GPU_IN, GPU_VEC4},
                               {"counts", GPU_SHARED, GPU_UINT},
                               {"ticket", GPU_OUT, GPU_UVEC2}}}},
    [STEP_PLACE] = {.name = "place",
                    .ports = {{{"ticket", GPU_IN, GPU_UVEC2},
                               {"start", GPU_IN, GPU_UINT},
                               {"order", GPU_OUT, GPU_UINT}}}},
};

static void line_up_removed(gpu_sort *sort, const gpu_sortable *set, gpu_array *tickets) {
    static const gpu_ports ports = {{{GPU_MARKS_IN}, {"ticket", GPU_SHARED, GPU_UVEC2}}};
    gpu_pass **pass = &sort->steps[STEP_LINE_UP];
    if (!*pass) {
        text shader = {0};
        text_add(&shader, "#define SILT_STEP_line_up\n");
        gpu_declare_bits(&shader);
        *pass = gpu_pass_new(set->gpu, "grid line_up", &ports, &shader, &counting_sort_glsl);
    }
    gpu_select(set->gpu, &sort->living, GPU_SELECT_LIVING, &set->columns->at[0].front,
               set->columns->slots);
    gpu_pass_run(set->gpu, *pass, (gpu_array *[]){&sort->living.marks, tickets},
                 set->columns->slots, NULL);
}

static void find_order(gpu_sort *sort, const gpu_sortable *set, gpu_route *route) {
    gpu_context *gpu = set->gpu;
    gpu_array *starts = &set->neighbors->cell_start;
    uint32_t cells = set->neighbors->grid.size;
    uint32_t slots = set->columns->slots;

    gpu_array *counts = gpu_cell_scan_begin(gpu, &sort->scan, cells);
    gpu_array *tickets = gpu_spare_pairs(gpu, set->columns);
    gpu_array *order = gpu_spare_words(gpu, set->columns);

    gpu_pass_run(gpu, sort->steps[STEP_COUNT],
                 (gpu_array *[]){gpu_sort_input(set), counts, tickets}, slots, NULL);
    gpu_cell_scan_end(gpu, &sort->scan, cells, starts);
    if (set->columns->keeps_removed && !route->skips_removed) {
        line_up_removed(sort, set, tickets);
    }
    gpu_pass_run(gpu, sort->steps[STEP_PLACE], (gpu_array *[]){tickets, starts, order}, slots,
                 NULL);
    *route = (gpu_route){.arrays = {tickets, starts, order}};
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
