#include "anisotropy.h"

#include "gl/sim/accessors.h"
#include "render_mesh.h"

#include "shaders/kernel/grid.glsl.h"
#include "shaders/liquid/fit_ellipsoids.glsl.h"

enum { REACH_TENTHS = 46 }; // of a radius

static void gather(gpu_anisotropy *shapes, gpu_particles *particles) {
    static const gpu_ports ports = {{{"silt_column0", GPU_IN, GPU_VEC4},
                                     {"order", GPU_IN, GPU_UINT},
                                     {"result", GPU_OUT, GPU_VEC4}}};
    if (!shapes->gather) {
        text shader = {0};
        text_add(&shader, "#define SILT_STEP_gather\n");
        shapes->gather =
            gpu_pass_new(particles->gpu, "shape liquid", &ports, &shader, &fit_ellipsoids_glsl);
    }
    gpu_pass_run(
        particles->gpu, shapes->gather,
        (gpu_array *[]){&particles->columns.at[0].front, &shapes->cells.order, &shapes->sorted},
        particles->columns.slots, NULL);
}

static void fit(gpu_anisotropy *shapes, gpu_particles *particles) {
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY);
    gpu_bound_ports used = gpu_bind_columns(particles, fields);
    gpu_add_bound_port(&used, "sorted", GPU_IN, GPU_VEC4, &shapes->sorted);
    gpu_add_bound_port(&used, "start", GPU_IN, GPU_UINT, &shapes->cells.cell_start);
    gpu_add_bound_port(&used, "centre", GPU_OUT, GPU_VEC4, &shapes->centres);
    gpu_add_bound_port(&used, "diagonal", GPU_OUT, GPU_VEC4, &shapes->diagonals);
    gpu_add_bound_port(&used, "off_diagonal", GPU_OUT, GPU_VEC4, &shapes->off_diagonals);
    if (!shapes->fit) {
        text shader = {0};
        text_add(&shader, "#define SILT_REACH (%d.0 / 10.0)\n", REACH_TENTHS);
        gpu_declare_world(particles->globals, &shader);
        gpu_include(&shader, &grid_glsl);
        gpu_declare_getters(particles, &shader, fields);
        shapes->fit = gpu_pass_new(particles->gpu, "shape liquid", &used.ports, &shader,
                                   &fit_ellipsoids_glsl);
    }
    gpu_pass_run(particles->gpu, shapes->fit, used.arrays, particles->columns.slots, NULL);
}

void gpu_anisotropy_find(gpu_anisotropy *shapes, gpu_particles *particles,
                         const silt_stats *stats) {
    gpu_context *gpu = particles->gpu;
    gpu_array *arrays[] = {&shapes->sorted, &shapes->centres, &shapes->diagonals,
                           &shapes->off_diagonals};
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        gpu_array_reserve(gpu, arrays[i], GPU_VEC4, particles->columns.capacity, 0);
    }
    shapes->cells.grid =
        gpu_grid_plan(&particles->globals->domain, stats, REACH_TENTHS / 10.0 * stats->max_radius,
                      gpu->max_length / 2);
    gpu_sort_in_place(&shapes->sort, particles, &shapes->cells);
    gather(shapes, particles);
    fit(shapes, particles);
}

void gpu_anisotropy_free(gpu_context *gpu, gpu_anisotropy *shapes) {
    gpu_array *arrays[] = {&shapes->sorted,        &shapes->centres,     &shapes->diagonals,
                           &shapes->off_diagonals, &shapes->cells.order, &shapes->cells.cell_start};
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        gpu_array_free(gpu, arrays[i]);
    }
    gpu_sort_free(gpu, &shapes->sort);
    gpu_pass_delete(gpu, &shapes->gather);
    gpu_pass_delete(gpu, &shapes->fit);
}
