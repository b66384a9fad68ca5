#include "refit.h"

#include "gl/device/backend.h"

#include "shaders/sim/refit_mesh.glsl.h"

enum { FAN = 32 };

void gpu_deforming_mesh_create(gpu_context *gpu, gpu_deforming_mesh *mesh, uint32_t triangles,
                               uint32_t vertex_count, const void *plan) {
    *mesh = (gpu_deforming_mesh){.triangles = triangles, .vertex_count = vertex_count};
    gpu_array_reserve(gpu, &mesh->plan, GPU_UVEC4, gpu_plan_texels(triangles), 0);
    gpu_array_reserve(gpu, &mesh->from, GPU_VEC4, vertex_count, 0);
    gpu_array_reserve(gpu, &mesh->to, GPU_VEC4, vertex_count, 0);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &mesh->plan, 0, gpu_plan_texels(triangles), plan);
    }
}

void gpu_deforming_mesh_advance(gpu_context *gpu, gpu_deforming_mesh *mesh,
                                const float (*vertices)[4]) {
    if (gpu_ok(gpu)) {
        gpu_array_swap(&mesh->from, &mesh->to);
        gpu->backend->upload(gpu, &mesh->to, 0, mesh->vertex_count, vertices);
    }
}

void gpu_deforming_mesh_free(gpu_context *gpu, gpu_deforming_mesh *mesh) {
    gpu_array_free(gpu, &mesh->plan);
    gpu_array_free(gpu, &mesh->from);
    gpu_array_free(gpu, &mesh->to);
}

static void compile(gpu_context *gpu, gpu_pass **pass, const char *name, const gpu_ports *ports) {
    if (!*pass) {
        text shader = {0};
        text_add(&shader, "#define PASS_%s\n#define FAN %d\n", name, FAN);
        *pass = gpu_pass_new(gpu, name, ports, &shader, &refit_mesh_glsl);
    }
}

static void compile_passes(gpu_context *gpu, gpu_refitter *refitter) {
    static const gpu_ports leaves = {{{"plan", GPU_IN, GPU_UVEC4},
                                      {"start", GPU_IN, GPU_VEC4},
                                      {"finish", GPU_IN, GPU_VEC4},
                                      {"bound", GPU_OUT, GPU_VEC4}}};
    static const gpu_ports join = {{{"finer", GPU_IN, GPU_VEC4}, {"bound", GPU_OUT, GPU_VEC4}}};
    static const gpu_ports write = {{{"plan", GPU_IN, GPU_UVEC4},
                                     {"start", GPU_IN, GPU_VEC4},
                                     {"finish", GPU_IN, GPU_VEC4},
                                     {"level0", GPU_IN, GPU_VEC4},
                                     {"level1", GPU_IN, GPU_VEC4},
                                     {"level2", GPU_IN, GPU_VEC4},
                                     {"texel", GPU_OUT, GPU_UVEC4}}};
    compile(gpu, &refitter->bound_leaves, "bound_leaves", &leaves);
    compile(gpu, &refitter->join_boxes, "join_boxes", &join);
    compile(gpu, &refitter->write_mesh, "write_mesh", &write);
}

void gpu_refit(gpu_context *gpu, gpu_refitter *refitter, gpu_refit_job job) {
    gpu_deforming_mesh *mesh = job.mesh;
    gpu_array *levels = refitter->levels;
    gpu_array *start = job.rate > 0 ? &mesh->from : &mesh->to;
    uint32_t args[4] = {mesh->triangles, 0, job.shaded, 0};
    memcpy(&args[1], &job.rate, sizeof job.rate);
    compile_passes(gpu, refitter);

    uint32_t boxes = mesh->triangles;
    gpu_array_reserve(gpu, &levels[0], GPU_VEC4, 2 * boxes, 0);
    gpu_pass_run(gpu, refitter->bound_leaves,
                 (gpu_array *[]){&mesh->plan, start, &mesh->to, &levels[0]}, 2 * boxes, args);
    for (size_t k = 1; k < SILT_COUNT(refitter->levels); k++) {
        const uint32_t finer[4] = {boxes};
        boxes = gpu_blocks(boxes, FAN);
        gpu_array_reserve(gpu, &levels[k], GPU_VEC4, 2 * boxes, 0);
        gpu_pass_run(gpu, refitter->join_boxes, (gpu_array *[]){&levels[k - 1], &levels[k]},
                     2 * boxes, finer);
    }
    gpu_pass_run_range(gpu, refitter->write_mesh,
                       (gpu_array *[]){&mesh->plan, start, &mesh->to, &levels[0], &levels[1],
                                       &levels[2], job.geometry},
                       job.at, job.at + gpu_deforming_texels(mesh->triangles), args);
}

void gpu_refitter_free(gpu_context *gpu, gpu_refitter *refitter) {
    gpu_pass_delete(gpu, &refitter->bound_leaves);
    gpu_pass_delete(gpu, &refitter->join_boxes);
    gpu_pass_delete(gpu, &refitter->write_mesh);
    gpu_arrays_free(gpu, refitter->levels, SILT_COUNT(refitter->levels));
}
