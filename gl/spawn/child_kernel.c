#include "child_kernel.h"

#include "gl/sim/peer_access.h"

#include "shaders/spawn/child_kernel.glsl.h"

static gpu_column_set inputs_of(const gpu_kernel_desc *desc, const gpu_particles *particles) {
    return gpu_columns_of(&particles->layout, desc->reads) | GPU_COLUMN(0) | GPU_COLUMN(1);
}

static void declare_start(const gpu_kernel_desc *desc, const gpu_particles *particles,
                          text *shader) {
    const gpu_layout *layout = &particles->layout;
    const char *parents = desc->access.spawns_from_peers ? "silt_peer" : "silt_column";
    gpu_field_set links = 0;
    text_add(shader, "uint child_id;\n#define SILT_PARENT_PLACE %s0\n", parents);
    text_add(shader, "#define SILT_PARENT_MOTION %s1\n#define SILT_CLEAR_LINKS", parents);
    for (uint32_t f = 0; f < layout->field_count; f++) {
        if (layout->fields[f].desc->flags & SILT_FIELD_LINK) {
            links |= GPU_FIELD(f);
            text_add(shader, " set_%s(-1);", layout->fields[f].desc->name);
        }
    }
    text_add(shader, "\n");
    gpu_declare_setters(particles, shader, desc->writes | links);
    gpu_column_set awake = gpu_awake_columns(&particles->columns);
    gpu_declare_load_from(&particles->columns, shader, 0, awake, "");
    gpu_declare_loop_guard(&particles->columns, shader, awake);
}

static gpu_pass *compile(const gpu_kernel_desc *desc, const gpu_particles *particles,
                         const gpu_params *params, gpu_services services) {
    gpu_ports ports;
    text shader = {0};
    gpu_kernel_begin_shader(desc, particles, params, &shader);
    gpu_declare_brood(particles, &ports, &shader);
    gpu_add_columns(&particles->columns, &ports, inputs_of(desc, particles), GPU_IN);
    gpu_declare_set_access(particles, &desc->access, &ports, &shader);
    gpu_declare_services(services, &ports, &shader);
    gpu_declare_getters(particles, &shader, desc->reads);
    declare_start(desc, particles, &shader);
    gpu_kernel_add_sources(desc, particles->gpu, &shader);
    return gpu_kernel_new_pass(desc, particles, desc->name, &ports, &shader, &child_kernel_glsl,
                               (gpu_pass_form){.range = GPU_OVER_EXTENT});
}

static const gpu_pass *link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params,
                            gpu_services services) {
    if (kernel->swapped != gpu_awake_columns(&particles->columns)) {
        kernel->swapped = gpu_awake_columns(&particles->columns); // it writes them all
        gpu_variants_free(particles->gpu, &kernel->variants);
    }
    gpu_pass **pass = &kernel->variants.of[services.features];
    *pass = *pass ? *pass : compile(kernel->desc, particles, params, services);
    return *pass;
}

void gpu_child_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params) {
    link(kernel, particles, params, gpu_services_for(particles, kernel->desc->uses));
}

void gpu_child_kernel_count(const gpu_kernel *kernel, gpu_particles *particles, gpu_brood *brood) {
    const gpu_kernel_desc *desc = kernel->desc;
    gpu_set *set = desc->counted_in ? &particles->sets.at[desc->counted_in - 1] : NULL;
    gpu_columns *columns = set ? set->levels : &particles->columns;
    const gpu_field *field = &(set ? &set->layout : &particles->layout)->fields[desc->counts];
    if (columns->expired & GPU_COLUMN(field->column)) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_SOLVER,
                    "%s spawns by '%s', which no kernel has written in this call of `spawn`",
                    desc->name, field->desc->name);
    }
    gpu_brood_take_counts(particles->gpu, brood, columns, field);
}

void gpu_child_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params,
                          gpu_brood *brood, uint32_t first_id) {
    const gpu_kernel_desc *desc = kernel->desc;
    gpu_services services = gpu_services_for(particles, desc->uses);
    gpu_neighbors *searched = gpu_searched_by(particles, &desc->access);
    gpu_require_fresh(particles, desc->reads, desc->name);
    const gpu_pass *pass = link(kernel, particles, params, services);
    gpu_array *arrays[GPU_MAX_PORTS];
    gpu_array **next = gpu_list_brood(brood, particles, arrays);
    next = gpu_list_fronts(&particles->columns, inputs_of(desc, particles), next);
    next = gpu_list_set_access(particles, &desc->access, (gpu_span){.level = -1}, desc->name, next);
    gpu_list_services(services, particles, searched, next);
    gpu_bind_world(particles, &searched->grid);
    gpu_bind_params(particles->gpu, params);
    gpu_brood_make(brood, particles, pass, arrays, first_id);
    kernel->has_run = true;
}
