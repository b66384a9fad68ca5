#include "origins.h"

#include "gl/sim/accessors.h"

#include "shaders/spawn/origins.glsl.h"

static const gpu_field_set fields = GPU_FIELD(GPU_FIELD_ID) | GPU_FIELD(GPU_FIELD_POSITION) |
                                    GPU_FIELD(GPU_FIELD_VELOCITY) | GPU_FIELD(GPU_FIELD_AGE);

static void note(gpu_origins *origins, gpu_particles *particles, uint32_t first,
                 const uint32_t args[4]) {
    gpu_columns *columns = &particles->columns;
    gpu_column_set inputs = gpu_columns_of(&particles->layout, fields);
    if (!origins->pass) {
        gpu_ports ports = {
            {{"silt_origin0", GPU_OUT, GPU_VEC4}, {"silt_origin1", GPU_OUT, GPU_VEC4}}};
        gpu_add_columns(columns, &ports, inputs, GPU_IN);
        text shader = {0};
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_getters(particles, &shader, fields);
        origins->pass =
            gpu_pass_new(particles->gpu, "spawn origins", &ports, &shader, &origins_glsl);
    }
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_list_fronts(columns, inputs,
                    gpu_list_fronts(columns, 3 * GPU_COLUMN(origins->column), arrays));
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_pass_run_range(particles->gpu, origins->pass, arrays, first, columns->slots, args);
}

void gpu_origins_note(gpu_origins *origins, gpu_particles *particles, uint32_t first_new_id,
                      double eldest) {
    note(origins, particles, 0, (const uint32_t[4]){first_new_id, 0, gpu_float_bits(eldest)});
}

void gpu_origins_note_born(gpu_origins *origins, gpu_particles *particles, uint32_t first,
                           double now) {
    note(origins, particles, first, (const uint32_t[4]){0, gpu_float_bits(now), 0, true});
}
