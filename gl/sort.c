#include "sort.h"

#include "vocabulary.h"

SILT_GLSL(sort_grid_glsl, "grid.glsl");
SILT_GLSL(sort_move_glsl, "sort_move.glsl");

void gpu_sort_create(gpu_sort *sort, gpu_particles *particles) {
    *sort = (gpu_sort){.particles = particles};
}

void gpu_sort_free(gpu_sort *sort) {
    gpu_context *gpu = sort->particles->gpu;
    for (size_t i = 0; i < SILT_COUNT(sort->steps); i++) {
        gpu_pass_free(gpu, &sort->steps[i]);
    }
    for (size_t i = 0; i < SILT_COUNT(sort->moves); i++) {
        gpu_pass_free(gpu, &sort->moves[i]);
    }
    for (size_t i = 0; i < SILT_COUNT(sort->arrays); i++) {
        gpu_array_free(gpu, &sort->arrays[i]);
    }
    gpu_sort_create(sort, sort->particles);
}

static void begin_step(const gpu_sort *sort, const char *name, text *shader) {
    text_add(shader, "#define SILT_STEP_%s\n", name);
    gpu_declare_world(sort->particles, shader);
    gpu_include(shader, &sort_grid_glsl);
}

static void compile_move(gpu_sort *sort, gpu_pass *pass, gpu_column_set columns) {
    gpu_particles *particles = sort->particles;
    const gpu_sorter *sorter = particles->gpu->backend->sorter;
    gpu_ports ports = sorter->route_ports;
    gpu_add_columns(particles, &ports, columns, GPU_IN);
    gpu_add_columns(particles, &ports, columns, GPU_OUT);
    text shader = {0};
    begin_step(sort, "route", &shader);
    gpu_declare_load(particles, &shader, columns, 0);
    gpu_include(&shader, sorter->source);
    gpu_pass_create(particles->gpu, pass, "grid move", &ports, &shader, &sort_move_glsl);
    text_free(&shader);
}

static void compile(gpu_sort *sort) {
    gpu_particles *particles = sort->particles;
    const gpu_sorter *sorter = particles->gpu->backend->sorter;
    for (uint32_t i = 0; i < sorter->step_count; i++) {
        const gpu_sort_step *step = &sorter->steps[i];
        char name[32];
        snprintf(name, sizeof name, "grid %s", step->name);
        text shader = {0};
        begin_step(sort, step->name, &shader);
        gpu_pass_create(particles->gpu, &sort->steps[i], name, &step->ports, &shader,
                        sorter->source);
        text_free(&shader);
    }

    uint32_t carried = 0;
    for (uint32_t c = 0; c < particles->column_count; c++) {
        if (!(particles->scratch & GPU_COLUMN(c))) {
            sort->moved[carried++ / GPU_COLUMNS_PER_MOVE] |= GPU_COLUMN(c);
        }
    }
    sort->move_count = gpu_blocks(carried, GPU_COLUMNS_PER_MOVE);
    for (uint32_t i = 0; i < sort->move_count; i++) {
        compile_move(sort, &sort->moves[i], sort->moved[i]);
    }
}

static void move_columns(gpu_sort *sort, const gpu_route *route) {
    gpu_particles *particles = sort->particles;
    gpu_array *arrays[GPU_MAX_PORTS];
    uint32_t route_count = gpu_port_count(&particles->gpu->backend->sorter->route_ports);
    for (uint32_t i = 0; i < route_count; i++) {
        arrays[i] = route->arrays[i];
    }
    gpu_column_set all = 0;
    for (uint32_t i = 0; i < sort->move_count; i++) {
        gpu_array **next = gpu_list_fronts(particles, sort->moved[i], arrays + route_count);
        gpu_list_backs(particles, sort->moved[i], next);
        gpu_pass_run(particles->gpu, &sort->moves[i], arrays, particles->slots, route->args);
        all |= sort->moved[i];
    }
    gpu_swap_columns(particles, all);
}

void gpu_sort_run(gpu_sort *sort) {
    gpu_particles *particles = sort->particles;
    gpu_context *gpu = particles->gpu;
    if (particles->slots == 0 || !gpu_ok(gpu)) {
        return;
    }
    if (sort->move_count == 0) {
        compile(sort);
    }
    gpu_bind_world(particles);
    gpu_route route = {0};
    if (gpu->backend->sorter->find_order(sort, &route)) {
        move_columns(sort, &route);
    }
    if (!gpu_ok(gpu)) {
        gpu_sort_free(sort); // nothing half-built may be trusted by the next sort
        return;
    }
    sort->table_size = particles->grid.size;
    particles->slots = gpu_min(particles->slots, particles->alive);
    particles->expired = particles->scratch;
    particles->sorted = true;
}
