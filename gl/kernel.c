#include "kernel.h"

#include "vocabulary.h"

SILT_GLSL(grid_glsl, "grid.glsl");
SILT_GLSL(neighbors_glsl, "neighbors.glsl");
SILT_GLSL(walls_glsl, "walls.glsl");
SILT_GLSL(random_glsl, "random.glsl");
SILT_GLSL(kernel_glsl, "kernel.glsl");

static void assemble(const gpu_kernel *kernel, const gpu_particles *particles,
                     const gpu_params *params, text *shader) {
    const gpu_kernel_desc *desc = kernel->desc;
    text_add(shader, "#define SILT_KERNEL %s\n", desc->name);
    if (desc->writes & GPU_FIELD(GPU_FIELD_POSITION)) {
        text_add(shader, "#define SILT_MOVES\n");
    }
    gpu_declare_world(particles, shader);
    gpu_declare_params(params, shader);
    gpu_declare_getters(particles, shader, desc->reads);
    gpu_declare_setters(particles, shader, desc->writes);
    gpu_declare_load(particles, shader, kernel->swapped, kernel->in_place);
    gpu_include(shader, &random_glsl);
    gpu_include(shader, &walls_glsl);
    if (desc->neighbors) {
        gpu_include(shader, &grid_glsl);
        gpu_include(shader, &neighbors_glsl);
    }
    if (desc->common) {
        gpu_include(shader, desc->common);
    }
    gpu_include(shader, desc->source);
}

void gpu_kernel_create(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params,
                       const gpu_kernel_desc *desc) {
    gpu_column_set read = gpu_columns_of(particles, desc->reads | GPU_FIELD(GPU_FIELD_RADIUS));
    gpu_column_set written = gpu_columns_of(particles, desc->writes) | gpu_cut_columns(particles);
    kernel->desc = desc;
    kernel->in_place = written & particles->scratch & ~read;
    kernel->swapped = written & ~kernel->in_place;
    kernel->inputs = read | kernel->swapped;

    gpu_ports ports = {0};
    gpu_add_columns(particles, &ports, kernel->inputs, GPU_IN);
    gpu_add_columns(particles, &ports, kernel->swapped, GPU_OUT);
    gpu_add_columns(particles, &ports, kernel->in_place, GPU_OUT);
    if (desc->neighbors) {
        gpu_add_port(&ports, "silt_cell_start", -1, GPU_IN, GPU_UINT);
    }
    text shader = {0};
    assemble(kernel, particles, params, &shader);
    gpu_pass_create(particles->gpu, &kernel->pass, desc->name, &ports, &shader, &kernel_glsl);
    text_free(&shader);
}

void gpu_kernel_run(const gpu_kernel *kernel, gpu_particles *particles, gpu_params *params) {
    gpu_context *gpu = particles->gpu;
    if (particles->slots == 0) {
        return;
    }
    gpu_require_fresh(particles, kernel->desc->reads, kernel->desc->name);
    if (kernel->desc->neighbors && !particles->sorted) {
        silt_fail(gpu_error(gpu), SILT_ERROR_SOLVER,
                  "%s reads the neighbours, but the particles have not been sorted in this frame",
                  kernel->desc->name);
    }
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_array **next = gpu_list_fronts(particles, kernel->inputs, arrays);
    next = gpu_list_backs(particles, kernel->swapped, next);
    next = gpu_list_fronts(particles, kernel->in_place, next);
    *next = &particles->cell_start;

    gpu_bind_world(particles);
    gpu_bind_params(gpu, params);
    gpu_pass_run(gpu, &kernel->pass, arrays, particles->slots, NULL);
    gpu_swap_columns(particles, kernel->swapped);
    particles->expired &= ~kernel->in_place;
}
