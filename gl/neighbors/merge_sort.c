// The fragment backend's sort. The method is told in merge_sort.glsl.
#include "sorter.h"

#include "shaders/sim/merge_sort.glsl.h"

enum { STEP_KEY, STEP_PICK, STEP_MERGE, STEP_LAND, STEP_HINT, STEP_START };
enum { KEYS, MOVERS, MOVERS_BACK, LANDINGS, HINTS, STARTS_BACK };
enum { WORD = 32, MERGE_RADIX = 4 };

#define KEYS_IN "keys", GPU_IN, GPU_UINT

#define MOVERS_IN "movers", GPU_IN, GPU_UVEC2
#define LANDINGS_IN "landings", GPU_IN, GPU_UINT
#define HINTS_IN "hints", GPU_IN, GPU_UVEC4
#define STARTS_IN "old_start", GPU_IN, GPU_UINT

static const gpu_sort_step steps[] = {
    [STEP_KEY] =
        {.name = "key",
         .ports = {{{"place", GPU_IN, GPU_VEC4}, {STARTS_IN}, {"result", GPU_OUT, GPU_UINT}}}},
    [STEP_PICK] = {.name = "pick",
                   .range = GPU_OVER_MARKED,
                   .ports = {{{KEYS_IN}, {GPU_MARKS_IN}, {"result", GPU_OUT, GPU_UVEC2}}}},
    [STEP_MERGE] = {.name = "merge",
                    .range = GPU_OVER_MARKED,
                    .ports = {{{MOVERS_IN}, {GPU_MARKS_IN}, {"result", GPU_OUT, GPU_UVEC2}}}},
    [STEP_LAND] =
        {.name = "land",
         .range = GPU_OVER_MARKED,
         .ports = {{{MOVERS_IN}, {GPU_MARKS_IN}, {STARTS_IN}, {"result", GPU_OUT, GPU_UINT}}}},
    [STEP_HINT] =
        {.name = "hint",
         .ports = {{{MOVERS_IN}, {GPU_MARKS_IN}, {LANDINGS_IN}, {"result", GPU_OUT, GPU_UVEC4}}}},
    [STEP_START] = {.name = "start",
                    .ports = {{{MOVERS_IN},
                               {GPU_MARKS_IN},
                               {STARTS_IN},
                               {HINTS_IN},
                               {"result", GPU_OUT, GPU_UINT}}}},
};

// silt_args, as the shader names them.
enum { ARG_SLOTS, ARG_HAS_OLD_GRID, ARG_RUN, ARG_SKIPS_REMOVED };

static void run(gpu_sort *sort, const gpu_sortable *set, int step, uint32_t count,
                const uint32_t *args, gpu_array *const *arrays) {
    gpu_pass_run(set->gpu, sort->steps[step], arrays, count, args);
}

static void mark_movers(gpu_sort *sort, const gpu_sortable *set, const uint32_t *args) {
    gpu_array *keys = &sort->arrays[KEYS];
    gpu_array_reserve(set->gpu, keys, GPU_UINT, set->columns->capacity, 0);
    run(sort, set, STEP_KEY, set->columns->slots, args,
        (gpu_array *[]){gpu_sort_input(set), &set->neighbors->cell_start, keys});
    gpu_select(set->gpu, &sort->movers, GPU_SELECT_MOVERS, keys, set->columns->slots);
}

static void sort_movers(gpu_sort *sort, const gpu_sortable *set, uint32_t *args) {
    gpu_array *own = sort->arrays;
    uint32_t slots = set->columns->slots;
    gpu_array_reserve(set->gpu, &own[MOVERS], GPU_UVEC2, set->columns->capacity, 0);
    gpu_array_reserve(set->gpu, &own[MOVERS_BACK], GPU_UVEC2, set->columns->capacity, 0);

    run(sort, set, STEP_PICK, slots, args,
        (gpu_array *[]){&own[KEYS], &sort->movers.marks, &own[MOVERS]});
    for (args[ARG_RUN] = 1; args[ARG_RUN] < slots; args[ARG_RUN] *= MERGE_RADIX) {
        run(sort, set, STEP_MERGE, slots, args,
            (gpu_array *[]){&own[MOVERS], &sort->movers.marks, &own[MOVERS_BACK]});
        gpu_array_swap(&own[MOVERS], &own[MOVERS_BACK]);
    }
}

static void find_order(gpu_sort *sort, const gpu_sortable *set, gpu_route *route) {
    gpu_context *gpu = set->gpu;
    gpu_array *own = sort->arrays;
    gpu_array *starts = &set->neighbors->cell_start;
    uint32_t cells = set->neighbors->grid.size;
    *route = (gpu_route){.arrays = {&own[MOVERS], &sort->movers.marks, &own[LANDINGS], &own[HINTS]},
                         .args = {[ARG_SLOTS] = set->columns->slots,
                                  [ARG_HAS_OLD_GRID] = sort->table_size == cells,
                                  [ARG_SKIPS_REMOVED] = route->skips_removed}};
    uint32_t *args = route->args;

    gpu_array_reserve(gpu, starts, GPU_UINT, cells + 1, 0);
    mark_movers(sort, set, args);
    sort_movers(sort, set, args);

    uint32_t hints = (cells > set->columns->slots ? cells : set->columns->slots) / WORD + 2;
    gpu_array_reserve(gpu, &own[LANDINGS], GPU_UINT, set->columns->capacity, 0);
    gpu_array_reserve(gpu, &own[HINTS], GPU_UVEC4, hints, 0);
    gpu_array_reserve(gpu, &own[STARTS_BACK], GPU_UINT, cells + 1, 0);
    run(sort, set, STEP_LAND, set->columns->slots, args,
        (gpu_array *[]){&own[MOVERS], &sort->movers.marks, starts, &own[LANDINGS]});
    run(sort, set, STEP_HINT, hints, args,
        (gpu_array *[]){&own[MOVERS], &sort->movers.marks, &own[LANDINGS], &own[HINTS]});
    run(sort, set, STEP_START, cells + 1, args,
        (gpu_array *[]){&own[MOVERS], &sort->movers.marks, starts, &own[HINTS], &own[STARTS_BACK]});
    gpu_array_swap(starts, &own[STARTS_BACK]);
}

const gpu_sorter gpu_merge_sorter = {
    .source = &merge_sort_glsl,
    .steps = steps,
    .step_count = SILT_COUNT(steps),
    .route_ports = {{{MOVERS_IN}, {GPU_MARKS_IN}, {LANDINGS_IN}, {HINTS_IN}}},
    .columns_per_move = GPU_COLUMNS_PER_MOVE,
    .find_order = find_order,
};
