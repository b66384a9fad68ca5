#include "reshape.h"

#include "gl/sim/accessors.h"

#include <math.h>
#include <stdlib.h>

#include "shaders/sim/reshape.glsl.h"

static gpu_field_set fields_read(const gpu_particles *particles) {
    return GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS) |
           gpu_pin_fields(&particles->layout);
}

static gpu_column_set columns_written(const gpu_particles *particles) {
    return gpu_columns_of(&particles->layout, GPU_FIELD(GPU_FIELD_POSITION)) |
           gpu_guard_columns(&particles->columns);
}

static gpu_column_set columns_read(const gpu_particles *particles) {
    return gpu_columns_of(&particles->layout, fields_read(particles)) | columns_written(particles);
}

static gpu_pass *compile(gpu_particles *particles, gpu_services services) {
    gpu_ports ports = {{{"silt_before", GPU_IN, GPU_UVEC4}, {"silt_moved", GPU_OUT, GPU_FLOAT}}};
    gpu_add_columns(&particles->columns, &ports, columns_read(particles), GPU_IN);
    gpu_add_columns(&particles->columns, &ports, columns_written(particles), GPU_OUT);
    text shader = {0};
    text_add(&shader, "#define SILT_MOVES\n");
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_load(&particles->columns, &shader, columns_written(particles), 0);
    gpu_declare_services(services, &ports, &shader);
    gpu_declare_getters(particles, &shader, fields_read(particles));
    gpu_declare_pinned(particles, &shader);
    gpu_declare_setters(particles, &shader, GPU_FIELD(GPU_FIELD_POSITION));
    return gpu_pass_new(particles->gpu, "reshape", &ports, &shader, &reshape_glsl);
}

static float largest(gpu_context *gpu, gpu_array *array, uint32_t count) {
    float *values = allocate(gpu->errors, count, sizeof *values);
    float most = 0;
    gpu_array_read(gpu, array, count, values);
    for (uint32_t i = 0; values && gpu_ok(gpu) && i < count; i++) {
        most = fmaxf(most, values[i]);
    }
    free(values);
    return most;
}

float gpu_reshape(gpu_variants *variants, gpu_particles *particles, uint32_t row,
                  const gpu_collider *before, float reach) {
    gpu_context *gpu = particles->gpu;
    gpu_services services = gpu_services_for(particles, GPU_USES_COLLIDERS);
    services.features &= ~(uint32_t)GPU_HAS_DEFORMING; // between frames, its corners are right
    services.features |= before->shape == GPU_SHAPE_MESH ? GPU_HAS_MESHES : 0U;
    gpu_pass **pass = &variants->of[services.features];
    *pass = *pass ? *pass : compile(particles, services);

    gpu_array shape = {0};
    gpu_array moved = {0};
    gpu_geometry_upload(gpu, &shape, 0, (const char *)before + offsetof(gpu_collider, size), 2);
    gpu_array_reserve(gpu, &moved, GPU_FLOAT, particles->columns.capacity, 0);
    gpu_array *arrays[GPU_MAX_PORTS] = {&shape, &moved};
    gpu_array **next = gpu_list_fronts(&particles->columns, columns_read(particles), arrays + 2);
    next = gpu_list_backs(gpu, &particles->columns, columns_written(particles), next);
    gpu_list_services(services, particles, &particles->neighbors, next);
    gpu_bind_world(particles, &particles->neighbors.grid);
    uint32_t args[4] = {row};
    memcpy(&args[1], &reach, sizeof reach);
    gpu_pass_run(gpu, *pass, arrays, particles->columns.slots, args);
    gpu_swap_columns(particles, columns_written(particles));

    float furthest = largest(gpu, &moved, particles->columns.slots);
    gpu_array_free(gpu, &shape);
    gpu_array_free(gpu, &moved);
    return furthest;
}
