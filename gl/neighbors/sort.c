#include "sort.h"

#include "gl/sim/accessors.h"

#include "shaders/kernel/grid.glsl.h"
#include "shaders/sim/compact.glsl.h"
#include "shaders/sim/permute.glsl.h"

void gpu_sort_free(gpu_context *gpu, gpu_sort *sort) {
    for (size_t i = 0; i < SILT_COUNT(sort->steps); i++) {
        gpu_pass_delete(gpu, &sort->steps[i]);
    }
    for (size_t i = 0; i < SILT_COUNT(sort->sorting.passes); i++) {
        gpu_pass_delete(gpu, &sort->sorting.passes[i]);
        gpu_pass_delete(gpu, &sort->compacting.passes[i]);
    }
    gpu_pass_delete(gpu, &sort->indexing);
    gpu_cell_scan_free(gpu, &sort->scan);
    gpu_selection_free(gpu, &sort->movers);
    gpu_selection_free(gpu, &sort->living);
    gpu_arrays_free(gpu, sort->arrays, SILT_COUNT(sort->arrays));
    *sort = (gpu_sort){0};
}

static const gpu_sorter *sorter_of(const gpu_sortable *set) {
    return gpu_computes(set->gpu) ? &gpu_counting_sorter : &gpu_merge_sorter;
}

static void begin_step(const gpu_sortable *set, const char *name, const gpu_ports *ports,
                       text *shader) {
    text_add(shader, "#define SILT_STEP_%s\n", name);
    gpu_declare_world(set->globals, shader);
    gpu_include(shader, &grid_glsl);
    for (uint32_t i = 0; i < gpu_port_count(ports); i++) {
        if (strcmp(ports->at[i].name, "marks") == 0) {
            gpu_declare_selection(shader);
        }
    }
}

static void compile_steps(gpu_sort *sort, const gpu_sortable *set, const gpu_sorter *sorter) {
    for (uint32_t i = 0; i < sorter->step_count; i++) {
        const gpu_sort_step *step = &sorter->steps[i];
        char name[32];
        snprintf(name, sizeof name, "grid %s", step->name);
        text shader = {0};
        gpu_ports ports = step->ports;
        if (i == 0 && set->keys) {
            ports.at[0] = (gpu_port){"given_key", GPU_IN, GPU_UINT};
        }
        text_add(&shader, "#define SILT_KEY_OF(i) %s\n",
                 set->keys ? "int(given_key(i))" : "silt_sort_key(place(i))");
        begin_step(set, step->name, &ports, &shader);
        sort->steps[i] = gpu_pass_new_as(set->gpu, name, &ports, &shader, sorter->source,
                                         (gpu_pass_form){.range = step->range});
    }
}

// A way to find which particle goes to which slot.
typedef struct router {
    const char *name;
    const silt_source *source;
    const gpu_ports *ports;
} router;

static gpu_pass *compile_move(const gpu_sortable *set, const router *by, gpu_column_set columns) {
    gpu_ports ports = *by->ports;
    gpu_add_columns(set->columns, &ports, columns, GPU_IN);
    gpu_add_columns(set->columns, &ports, columns, GPU_OUT);
    text shader = {0};
    begin_step(set, "route", &ports, &shader);
    gpu_declare_load(set->columns, &shader, columns, 0);
    gpu_include(&shader, by->source);
    return gpu_pass_new(set->gpu, by->name, &ports, &shader, &permute_glsl);
}

// Carries every column but the scratch, a few in each pass.
static void move_columns(const gpu_sortable *set, gpu_moves *moves, const router *by,
                         const gpu_route *route, uint32_t count) {
    gpu_column_set carried = gpu_awake_columns(set->columns) & ~set->columns->scratch;
    gpu_array *arrays[GPU_MAX_PORTS];
    memcpy(arrays, route->arrays, sizeof route->arrays);
    gpu_pass **pass = moves->passes;
    for (gpu_column_set left = carried; left; pass++) {
        gpu_column_set columns = left;
        for (uint32_t k = 0; k < sorter_of(set)->columns_per_move; k++) {
            left &= left - 1;
        }
        columns &= ~left;
        *pass = *pass ? *pass : compile_move(set, by, columns);
        gpu_list_backs(set->gpu, set->columns, columns,
                       gpu_list_fronts(set->columns, columns, arrays + gpu_port_count(by->ports)));
        gpu_pass_run(set->gpu, *pass, arrays, count, route->args);
    }
    gpu_columns_swap(set->gpu, set->columns, carried);
}

void gpu_sort_columns(gpu_sort *sort, const gpu_sortable *set) {
    gpu_context *gpu = set->gpu;
    const gpu_sorter *sorter = sorter_of(set);
    if (set->columns->slots == 0 || !gpu_ok(gpu)) {
        return;
    }
    if (!sort->steps[0]) {
        compile_steps(sort, set, sorter);
    }
    if (set->columns->slots < sort->slots) { // another sort has dropped some
        sort->table_size = 0;
    }
    gpu_route route = {0};
    sorter->find_order(sort, set, &route);
    router by = {"grid move", sorter->source, &sorter->route_ports};
    move_columns(set, &sort->sorting, &by, &route, set->columns->slots);
    if (!gpu_ok(gpu)) {
        gpu_sort_free(gpu, sort); // nothing half-built may be trusted by the next sort
        return;
    }
    sort->table_size = set->neighbors->grid.size;
    sort->runs++;
    set->columns->slots = gpu_min(set->columns->slots, set->columns->alive);
    sort->slots = set->columns->slots;
    set->columns->expired = set->columns->scratch;
    gpu_forget_order(set->neighbors);
    set->neighbors->sorted = true;
}

void gpu_sort_indices(gpu_sort *sort, const gpu_sortable *set, gpu_array *order) {
    const gpu_sorter *sorter = sorter_of(set);
    if (!sort->steps[0]) {
        compile_steps(sort, set, sorter);
    }
    gpu_ports ports = sorter->route_ports;
    uint32_t output = gpu_port_count(&ports);
    if (!sort->indexing) {
        text shader = {0};
        gpu_add_port(&ports, "result", -1, GPU_OUT, GPU_UINT);
        begin_step(set, "route", &ports, &shader);
        text_add(&shader, "#define silt_load(j) result = uint(j)\n#define SILT_GUARD_LOOPS\n");
        gpu_include(&shader, sorter->source);
        sort->indexing = gpu_pass_new(set->gpu, "grid index", &ports, &shader, &permute_glsl);
    }
    gpu_route route = {.skips_removed = true};
    sorter->find_order(sort, set, &route);
    route.arrays[output] = order;
    gpu_pass_run(set->gpu, sort->indexing, route.arrays, set->columns->slots, route.args);
    if (!gpu_ok(set->gpu)) {
        gpu_sort_free(set->gpu, sort);
    }
}

void gpu_sort_in_place(gpu_sort *sort, gpu_particles *particles, gpu_neighbors *cells) {
    if (particles->columns.slots == 0 || !gpu_ok(particles->gpu)) {
        return;
    }
    gpu_array_reserve(particles->gpu, &cells->order, GPU_UINT, particles->columns.capacity, 0);
    gpu_bind_world(particles, &cells->grid);
    gpu_sort_indices(
        sort, &(gpu_sortable){particles->gpu, particles->globals, &particles->columns, cells, NULL},
        &cells->order);
    cells->sorted = gpu_ok(particles->gpu);
    cells->noted = false;
}

static gpu_sortable bind_sortable(gpu_particles *particles) {
    gpu_bind_world(particles, &particles->neighbors.grid);
    return (gpu_sortable){particles->gpu, particles->globals, &particles->columns,
                          &particles->neighbors, NULL};
}

void gpu_sort_run(gpu_sort *sort, gpu_particles *particles) {
    gpu_sortable set = bind_sortable(particles);
    gpu_sort_columns(sort, &set);
}

void gpu_sort_compact(gpu_sort *sort, gpu_particles *particles) {
    static const gpu_ports ports = {{{GPU_MARKS_IN}}};
    static const router by = {"compact", &compact_glsl, &ports};
    uint32_t living = particles->columns.alive;
    gpu_select(particles->gpu, &sort->living, GPU_SELECT_LIVING, &particles->columns.at[0].front,
               particles->columns.slots);
    gpu_route route = {.arrays = {&sort->living.marks}, .args = {particles->columns.slots}};
    gpu_sortable set = bind_sortable(particles);
    move_columns(&set, &sort->compacting, &by, &route, living);
    gpu_forget_order(&particles->neighbors);
    if (gpu_ok(particles->gpu)) {
        sort->table_size = 0;
        particles->columns.slots = living;
        particles->columns.expired = particles->columns.scratch;
    }
}
