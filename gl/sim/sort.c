#include "sort.h"

#include "accessors.h"

#include "shaders/device/merge.glsl.h"
#include "shaders/kernel/grid.glsl.h"
#include "shaders/sim/compact.glsl.h"
#include "shaders/sim/permute.glsl.h"

void gpu_sort_create(gpu_sort *sort, gpu_particles *particles) {
    *sort = (gpu_sort){.particles = particles};
}

void gpu_sort_free(gpu_sort *sort) {
    gpu_context *gpu = sort->particles->gpu;
    for (size_t i = 0; i < SILT_COUNT(sort->steps); i++) {
        gpu_pass_delete(gpu, &sort->steps[i]);
    }
    for (size_t i = 0; i < SILT_COUNT(sort->sorting.passes); i++) {
        gpu_pass_delete(gpu, &sort->sorting.passes[i]);
        gpu_pass_delete(gpu, &sort->compacting.passes[i]);
    }
    gpu_selection_free(gpu, &sort->movers);
    gpu_selection_free(gpu, &sort->living);
    for (size_t i = 0; i < SILT_COUNT(sort->arrays); i++) {
        gpu_array_free(gpu, &sort->arrays[i]);
    }
    gpu_sort_create(sort, sort->particles);
}

static void begin_step(const gpu_sort *sort, const char *name, const gpu_ports *ports,
                       text *shader) {
    text_add(shader, "#define SILT_STEP_%s\n", name);
    gpu_declare_world(sort->particles->world, shader);
    gpu_include(shader, &grid_glsl);
    for (uint32_t i = 0; i < gpu_port_count(ports); i++) {
        if (strcmp(ports->at[i].name, "marks") == 0) {
            gpu_declare_selection(shader);
        } else if (strcmp(ports->at[i].name, "movers") == 0) {
            gpu_include(shader, &merge_glsl);
        }
    }
}

static void compile_steps(gpu_sort *sort, const gpu_sorter *sorter) {
    for (uint32_t i = 0; i < sorter->step_count; i++) {
        const gpu_sort_step *step = &sorter->steps[i];
        char name[32];
        snprintf(name, sizeof name, "grid %s", step->name);
        text shader = {0};
        begin_step(sort, step->name, &step->ports, &shader);
        sort->steps[i] =
            gpu_pass_new(sort->particles->gpu, name, &step->ports, &shader, sorter->source);
        text_free(&shader);
    }
}

// A way to find which particle goes to which slot.
typedef struct router {
    const char *name;
    const silt_source *source;
    const gpu_ports *ports;
} router;

static gpu_pass *compile_move(gpu_sort *sort, const router *by, gpu_column_set columns) {
    gpu_particles *particles = sort->particles;
    gpu_ports ports = *by->ports;
    gpu_add_columns(particles, &ports, columns, GPU_IN);
    gpu_add_columns(particles, &ports, columns, GPU_OUT);
    text shader = {0};
    begin_step(sort, "route", &ports, &shader);
    gpu_declare_load(particles, &shader, columns, 0);
    gpu_include(&shader, by->source);
    gpu_pass *pass = gpu_pass_new(particles->gpu, by->name, &ports, &shader, &permute_glsl);
    text_free(&shader);
    return pass;
}

// Carries every column but the scratch, a few in each pass.
static void move_columns(gpu_sort *sort, gpu_moves *moves, const router *by, const gpu_route *route,
                         uint32_t count) {
    gpu_particles *particles = sort->particles;
    gpu_column_set carried = gpu_awake_columns(particles) & ~particles->scratch;
    gpu_array *arrays[GPU_MAX_PORTS];
    memcpy(arrays, route->arrays, sizeof route->arrays);
    gpu_pass **pass = moves->passes;
    for (gpu_column_set left = carried; left; pass++) {
        gpu_column_set columns = left;
        for (uint32_t k = 0; k < particles->gpu->backend->sorter->columns_per_move; k++) {
            left &= left - 1;
        }
        columns &= ~left;
        *pass = *pass ? *pass : compile_move(sort, by, columns);
        gpu_list_backs(particles, columns,
                       gpu_list_fronts(particles, columns, arrays + gpu_port_count(by->ports)));
        gpu_pass_run(particles->gpu, *pass, arrays, count, route->args);
    }
    gpu_swap_columns(particles, carried);
}

void gpu_sort_run(gpu_sort *sort) {
    gpu_particles *particles = sort->particles;
    gpu_context *gpu = particles->gpu;
    const gpu_sorter *sorter = gpu->backend->sorter;
    if (particles->slots == 0 || !gpu_ok(gpu)) {
        return;
    }
    if (!sort->steps[0]) {
        compile_steps(sort, sorter);
    }
    gpu_bind_world(particles, &particles->grid);
    gpu_route route = {0};
    if (sorter->find_order(sort, &route)) {
        router by = {"grid move", sorter->source, &sorter->route_ports};
        move_columns(sort, &sort->sorting, &by, &route, particles->slots);
    }
    if (!gpu_ok(gpu)) {
        gpu_sort_free(sort); // nothing half-built may be trusted by the next sort
        return;
    }
    sort->table_size = particles->grid.size;
    sort->runs++;
    particles->slots = gpu_min(particles->slots, particles->alive);
    particles->expired = particles->scratch;
    particles->sorted = true;
    particles->noted = false;
}

void gpu_sort_compact(gpu_sort *sort) {
    static const gpu_ports ports = {{{GPU_MARKS_IN}}};
    static const router by = {"compact", &compact_glsl, &ports};
    gpu_particles *particles = sort->particles;
    uint32_t living = gpu_select(particles->gpu, &sort->living, GPU_SELECT_LIVING,
                                 &particles->columns[0].front, particles->slots);
    gpu_route route = {.arrays = {&sort->living.marks}, .args = {particles->slots}};
    gpu_bind_world(particles, &particles->grid);
    move_columns(sort, &sort->compacting, &by, &route, living);
    if (gpu_ok(particles->gpu)) {
        sort->table_size = 0;
        particles->slots = particles->alive = living;
        particles->expired = particles->scratch;
        particles->sorted = false;
    }
}
