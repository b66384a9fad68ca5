#include "births.h"

#include "gl/sim/accessors.h"

#include "shaders/sim/birth.glsl.h"
#include "shaders/sim/draws.glsl.h"
#include "shaders/sim/paint.glsl.h"

gpu_services gpu_birth_services(const gpu_particles *particles) {
    gpu_services services = gpu_services_for(particles, GPU_USES_COLLIDERS | GPU_USES_FLIGHT |
                                                            GPU_USES_FORCES | GPU_USES_EMITTERS);
    services.features &= ~(uint32_t)GPU_HAS_MEASURED; // a first flight ends before it hits
    return services;
}

void gpu_declare_birth(const gpu_particles *particles, gpu_ports *ports, text *shader) {
    text_add(shader, "#define SILT_BIRTH\n");
    gpu_declare_world(particles->globals, shader);
    gpu_declare_services(gpu_birth_services(particles), ports, shader);
    gpu_declare_setters(particles, shader, GPU_FIELD(GPU_ENGINE_FIELDS) - 1);
    gpu_declare_start_values(&particles->columns, shader);
    gpu_include(shader, &draws_glsl);
}

static gpu_pass *compile(gpu_particles *particles) {
    gpu_ports ports = {0};
    gpu_add_columns(&particles->columns, &ports, gpu_awake_columns(&particles->columns), GPU_OUT);
    text shader = {0};
    text_add(&shader, "#define SILT_MOVES\n");
    gpu_declare_birth(particles, &ports, &shader);
    gpu_field_set color = gpu_color_fields(particles);
    if (color && (particles->scenery.features & GPU_HAS_MESHES) &&
        particles->globals->domain.dimensions == 3) {
        gpu_declare_setters(particles, &shader, color);
        text_add(&shader, "#define SILT_SET_COLOR set_%s\n",
                 particles->layout.fields[particles->layout.color_field].desc->name);
        gpu_include(&shader, &paint_glsl);
    }
    return gpu_pass_new(particles->gpu, "births", &ports, &shader, &birth_glsl);
}

void gpu_spawn(gpu_variants *variants, gpu_particles *particles, uint32_t batches, uint32_t count,
               uint32_t first_id) {
    if (count == 0) {
        return;
    }
    gpu_services services = gpu_birth_services(particles);
    if (particles->workspace.born != gpu_awake_columns(&particles->columns)) {
        particles->workspace.born = gpu_awake_columns(&particles->columns);
        gpu_variants_free(particles->gpu, variants);
    }
    gpu_pass **pass = &variants->of[services.features];
    *pass = *pass ? *pass : compile(particles);

    uint32_t first = particles->columns.slots;
    gpu_particles_reserve(particles, first + count);
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_list_services(
        services, particles, &particles->neighbors,
        gpu_list_fronts(&particles->columns, gpu_awake_columns(&particles->columns), arrays));
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_pass_run_range(particles->gpu, *pass, arrays, first, first + count,
                       (const uint32_t[4]){first_id, batches});
    gpu_particles_count_in(particles, count);
}
