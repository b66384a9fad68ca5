#include "collider_cull.h"

#include "accessors.h"
#include "gl/device/backend.h"

#include "shaders/sim/select_near.glsl.h"

// Fewer would not fill a GPU anyway, or would not repay the second compilation.
enum { LEAST_ON_HARDWARE = 20000, LEAST_IN_SOFTWARE = 5000 };
// To spare only a flight past simple shapes pays in a body of particles, few of which are near. On
// a GPU it must be this large.
enum { LEAST_FOR_SHAPES = 300000 };
enum { NODE_BUDGET = 40 }; // a particle that would visit more of a mesh's nodes counts as near

bool gpu_wants_collider_cull(const gpu_particles *particles, gpu_services services,
                             bool gathering) {
    bool hardware = gpu_acts_as_hardware(particles->gpu);
    uint32_t least = hardware ? LEAST_ON_HARDWARE : LEAST_IN_SOFTWARE;
    bool crowded = particles->neighbors.plan.layers > 0 &&
                   (!hardware || particles->columns.alive >= LEAST_FOR_SHAPES);
    bool flies_dearly =
        (services.uses & GPU_USES_FLIGHT) && ((services.features & GPU_HAS_MESHES) || crowded);
    return gpu_computes(particles->gpu) && particles->columns.alive >= least &&
           (services.features & GPU_HAS_COLLIDERS) && (gathering || flies_dearly) &&
           !(services.uses & (GPU_USES_WORKGROUP | GPU_WRITES_TALLY));
}

void gpu_select_near_colliders(gpu_particles *particles) {
    gpu_context *gpu = particles->gpu;
    gpu_collider_cull *cull = &particles->workspace.cull;
    gpu_services services = gpu_services_for(particles, GPU_USES_COLLIDERS);
    services.features &= ~(uint32_t)GPU_HAS_DEFORMING; // its boxes hold all of its motion
    gpu_pass **pass = &cull->select[(services.features & GPU_HAS_MESHES) != 0];
    if (!*pass) {
        gpu_ports ports = {{{"place", GPU_IN, GPU_VEC4},
                            {"packed_ball", GPU_IN, GPU_UVEC2},
                            {"near", GPU_SHARED, GPU_UINT},
                            {"extent", GPU_SHARED, GPU_UVEC4}}};
        text shader = {0};
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_services(services, &ports, &shader);
        gpu_declare_append(gpu, &shader);
        *pass = gpu_pass_new(gpu, "select near", &ports, &shader, &select_near_glsl);
    }
    gpu_array_reserve_zeros(gpu, &cull->extent, GPU_UVEC4, 2);
    cull->turn = 1 - cull->turn;
    gpu_columns *columns = &particles->columns;
    gpu_array *arrays[GPU_MAX_PORTS] = {&columns->at[0].front, gpu_spare_pairs(gpu, columns),
                                        gpu_spare_words(gpu, columns), &cull->extent};
    gpu_list_services(services, particles, &particles->neighbors, arrays + 4);
    gpu_pass_run(gpu, *pass, arrays, particles->columns.slots,
                 (const uint32_t[4]){NODE_BUDGET, cull->turn});
}
