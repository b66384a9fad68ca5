#include "thread_order.h"

#include "accessors.h"
#include "gl/device/backend.h"

#include "shaders/sim/thread_order.glsl.h"

enum { LEAST_SLOTS = 20000 }; // fewer would not fill a GPU anyway
enum { NODE_BUDGET = 40 };    // the nodes that a quick particle visits at most

static const gpu_field_set motion =
    GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) | GPU_FIELD(GPU_FIELD_RADIUS);

// A kernel that walks the grid has its particles in order of place already.
bool gpu_wants_thread_order(const gpu_particles *particles, gpu_services services) {
    return particles->gpu->info.backend == SILT_BACKEND_COMPUTE &&
           gpu_acts_as_hardware(particles->gpu) && particles->columns.slots >= LEAST_SLOTS &&
           (services.features & GPU_HAS_MESHES) && (services.features & GPU_HAS_COLLIDERS) &&
           (services.uses & GPU_USES_FLIGHT) && !particles->layout.has_links &&
           !particles->neighbors.sorted && !(services.uses & GPU_USES_WORKGROUP);
}

void gpu_order_threads(gpu_particles *particles) {
    gpu_pass **pass = &particles->workspace.order_threads;
    gpu_context *gpu = particles->gpu;
    gpu_services services = {GPU_USES_COLLIDERS, GPU_HAS_COLLIDERS | GPU_HAS_MESHES};
    gpu_column_set columns = gpu_columns_of(&particles->layout, motion);
    if (!*pass) {
        gpu_ports ports = {{{"order", GPU_SHARED, GPU_UINT}, {"taken", GPU_SHARED, GPU_UINT}}};
        gpu_add_columns(&particles->columns, &ports, columns, GPU_IN);
        text shader = {0};
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_services(services, &ports, &shader);
        gpu_declare_getters(particles, &shader, motion);
        *pass = gpu_pass_new(gpu, "order threads", &ports, &shader, &thread_order_glsl);
    }
    gpu_array_reserve(gpu, &particles->workspace.thread_order, GPU_UINT,
                      particles->columns.capacity, 0);
    gpu_array_reserve(gpu, &particles->workspace.order_counts, GPU_UINT, 2, 0);
    if (gpu_ok(gpu)) {
        gpu->backend->clear(gpu, &particles->workspace.order_counts);
    }
    gpu_array *arrays[GPU_MAX_PORTS] = {&particles->workspace.thread_order,
                                        &particles->workspace.order_counts};
    gpu_list_services(services, particles, &particles->neighbors,
                      gpu_list_fronts(&particles->columns, columns, arrays + 2));
    gpu_pass_run(gpu, *pass, arrays, gpu_whole_rows(particles->columns.slots),
                 (const uint32_t[4]){particles->columns.slots, NODE_BUDGET});
}
