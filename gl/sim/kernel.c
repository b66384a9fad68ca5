#include "kernel.h"

#include "accessors.h"
#include "collider_cull.h"
#include "peer_access.h"
#include "tally.h"

#include "shaders/kernel/kernel.glsl.h"
#include "shaders/sim/life.glsl.h"

#define FIELD(name) GPU_FIELD(GPU_FIELD_##name)

const gpu_kernel_desc gpu_advance_age = {.name = "advance_age",
                                         .source = &life_glsl,
                                         .reads = FIELD(AGE) | FIELD(LIFETIME),
                                         .writes = FIELD(AGE) | FIELD(POSITION)};

const gpu_kernel_desc gpu_follow_emitter = {.name = "follow_emitter",
                                            .source = &life_glsl,
                                            .reads = FIELD(POSITION) | FIELD(VELOCITY) |
                                                     FIELD(RADIUS) | FIELD(EMITTER),
                                            .writes = FIELD(POSITION) | FIELD(VELOCITY),
                                            .uses = GPU_USES_COLLIDERS | GPU_USES_EMITTERS,
                                            .spares_pinned = true};

const gpu_kernel_desc gpu_guide_newborn = {
    .name = "guide_newborn",
    .source = &life_glsl,
    .reads = FIELD(POSITION) | FIELD(VELOCITY) | FIELD(RADIUS) | FIELD(AGE) | FIELD(EMITTER),
    .writes = FIELD(POSITION) | FIELD(VELOCITY),
    .uses = GPU_USES_COLLIDERS | GPU_USES_FORCES | GPU_USES_EMITTERS,
    .spares_pinned = true};

const gpu_kernel_desc gpu_cull_overlaps = {.name = "cull_overlaps",
                                           .source = &life_glsl,
                                           .reads = FIELD(POSITION) | FIELD(RADIUS),
                                           .writes = FIELD(POSITION),
                                           .uses = GPU_USES_COLLIDERS};

const gpu_kernel_desc gpu_limit_speed = {.name = "limit_speed",
                                         .source = &life_glsl,
                                         .reads = FIELD(VELOCITY),
                                         .writes = FIELD(VELOCITY)};

static gpu_field_set reads_of(const gpu_particles *particles, const gpu_kernel_desc *desc) {
    return desc->reads | (particles->layout.has_links ? FIELD(ID) : 0) |
           (desc->spares_pinned ? gpu_pin_fields(&particles->layout) : 0);
}

void gpu_kernel_create(gpu_kernel *kernel, const gpu_particles *particles,
                       const gpu_kernel_desc *desc) {
    gpu_column_set read =
        gpu_columns_of(&particles->layout, reads_of(particles, desc) | FIELD(RADIUS));
    gpu_column_set written =
        gpu_columns_of(&particles->layout, desc->writes) | gpu_guard_columns(&particles->columns) |
        (desc->uses & GPU_USES_FLIGHT ? gpu_impact_columns(&particles->layout) : 0);
    *kernel = (gpu_kernel){.desc = desc, .in_place = written & particles->columns.scratch & ~read};
    kernel->swapped = written & ~kernel->in_place;
    kernel->inputs = read | kernel->swapped;
}

static gpu_services services_of(const gpu_particles *particles, const gpu_kernel_desc *desc) {
    gpu_services services = gpu_services_for(particles, desc->uses);
    services.features |= gpu_neighbor_features(&particles->neighbors, desc->uses);
    services.uses |=
        (desc->uses & GPU_USES_NEIGHBORS) && particles->layout.in_place ? GPU_USES_ORDER : 0U;
    bool gathering = (desc->uses & (GPU_USES_NEIGHBORS | GPU_USES_PEERS)) ||
                     desc->access.incident || desc->access.finds_nodes;
    services.features |=
        gpu_wants_collider_cull(particles, services, gathering) ? GPU_HAS_CULL : 0U;
    return services;
}

static gpu_services without_colliders(gpu_services services) {
    services.features &=
        ~(uint32_t)(GPU_HAS_COLLIDERS | GPU_HAS_MESHES | GPU_HAS_GROWTH | GPU_HAS_DEFORMING);
    return services;
}

static bool is_rerun(gpu_services services) {
    return (services.features & GPU_HAS_CULL) && (services.features & GPU_HAS_COLLIDERS);
}

static bool is_quoted(const char *message, const char *prefix, const char *name) {
    char word[SILT_NAME_MAX + 8];
    int length = snprintf(word, sizeof word, "%s%s", prefix, name);
    for (const char *at = message; (at = strstr(at + 1, word));) {
        if (strchr("'`\"", at[-1]) && at[length] && strchr("'\"", at[length])) {
            return true;
        }
    }
    return false;
}

// To a driver, a field that the kernel did not declare is only an unknown function.
static void explain_missing_accessors(silt_error *error, const gpu_layout *layout,
                                      gpu_field_set reads, gpu_field_set writes) {
    for (uint32_t i = 0; i < 2 * layout->field_count; i++) {
        const char *name = layout->fields[i / 2].desc->name;
        bool sets = i % 2;
        size_t length = strlen(error->message);
        if (!((sets ? writes : reads) & GPU_FIELD(i / 2)) &&
            is_quoted(error->message, sets ? "set_" : "", name)) {
            snprintf(error->message + length, sizeof error->message - length,
                     "\nIn the kernel's table, add %s to .%s", name, sets ? "writes" : "reads");
        }
    }
}

gpu_pass *gpu_kernel_new_pass(const gpu_kernel_desc *desc, const gpu_particles *particles,
                              const char *name, const gpu_ports *ports, text *shader,
                              const silt_source *wrapper, gpu_pass_form form) {
    silt_error *error = &particles->gpu->errors->first;
    bool sound = gpu_ok(particles->gpu);
    gpu_pass *pass = gpu_pass_new_as(particles->gpu, name, ports, shader, wrapper, form);
    if (sound && error->code == SILT_ERROR_SOLVER) {
        explain_missing_accessors(error, &particles->layout, desc->reads, desc->writes);
        for (uint32_t s = 0; s < particles->sets.desc->set_count; s++) {
            explain_missing_accessors(error, &particles->sets.at[s].layout, desc->access.reads[s],
                                      s + 1 == desc->set ? desc->set_writes : 0);
        }
    }
    return pass;
}

// A solver that has no sets and no matrix may have its own use for the word `mat`.
static bool knows_matrices(const gpu_particles *particles) {
    bool found = particles->sets.desc->set_count > 0;
    for (uint32_t f = 0; f < particles->layout.field_count; f++) {
        found |= particles->layout.fields[f].desc->type == SILT_MATRIX;
    }
    return found;
}

void gpu_kernel_begin_shader(const gpu_kernel_desc *desc, const gpu_particles *particles,
                             const gpu_params *params, text *shader) {
    text_add(shader, "#define SILT_KERNEL %s\n#define KERNEL_%s\n", desc->name, desc->name);
    if (knows_matrices(particles)) {
        text_add(shader, "#define mat mat%d\n", particles->globals->domain.dimensions);
    }
    gpu_declare_world(particles->globals, shader);
    if (params) {
        gpu_declare_params(params, shader);
    }
}

void gpu_kernel_add_sources(const gpu_kernel_desc *desc, const gpu_context *gpu, text *shader) {
    const silt_source *const sources[] = {desc->common, desc->source};
    for (size_t i = !desc->common; i < SILT_COUNT(sources); i++) {
        if (desc->uses & GPU_WRITES_TALLY) {
            gpu_tally_include(gpu, shader, sources[i]);
        } else {
            gpu_include(shader, sources[i]);
        }
    }
}

// A kernel that gathers from nodes needs more registers than a large work group leaves it. One that
// goes through lists fetches its velocities, whose port follows that of the positions.
static gpu_pass_form form_for(const gpu_kernel_desc *desc, const gpu_context *gpu,
                              gpu_services services) {
    if (is_rerun(services)) {
        return (gpu_pass_form){.range = GPU_OVER_EXTENT};
    }
    bool needs_registers = desc->access.finds_nodes && gpu_acts_as_hardware(gpu) &&
                           !(desc->uses & (GPU_USES_WORKGROUP | GPU_USES_NEIGHBORS));
    bool gathers = (services.features & GPU_HAS_LISTS) && (desc->reads & FIELD(VELOCITY));
    return (gpu_pass_form){.group = needs_registers ? gpu_min(gpu->max_group, 256) : 0,
                           .fetched = gathers ? GPU_COLUMN(1) : 0};
}

static const gpu_pass *link_variant(gpu_kernel *kernel, gpu_particles *particles,
                                    const gpu_params *params, gpu_services services) {
    const gpu_kernel_desc *desc = kernel->desc;
    gpu_pass **pass = &kernel->variants.of[services.features];
    if (*pass) {
        return *pass;
    }
    gpu_ports ports = is_rerun(services) ? (gpu_ports){{{GPU_EXTENTS_IN}}} : (gpu_ports){0};
    gpu_add_columns(&particles->columns, &ports, kernel->inputs, GPU_IN);
    gpu_add_columns(&particles->columns, &ports, kernel->swapped, GPU_OUT);
    gpu_add_columns(&particles->columns, &ports, kernel->in_place, GPU_OUT);

    text shader = {0};
    if (desc->writes & FIELD(POSITION)) {
        text_add(&shader, "#define SILT_MOVES\n");
    }
    if (desc->uses & GPU_USES_WORKGROUP) {
        text_add(&shader, "#define SILT_WHOLE_GROUPS\n");
    }
    if (kernel->swapped & gpu_impact_columns(&particles->layout)) {
        text_add(&shader,
                 "#define SILT_IMPACT_PLACE silt_out%d\n#define SILT_IMPACT_REST silt_out%d\n",
                 particles->layout.impact_column, particles->layout.impact_column + 1);
    }
    gpu_kernel_begin_shader(desc, particles, params, &shader);
    gpu_declare_set_access(particles, &desc->access, &ports, &shader);
    gpu_declare_load(&particles->columns, &shader, kernel->swapped, kernel->in_place);
    gpu_declare_services(services, &ports, &shader);
    if (particles->layout.has_links) {
        gpu_declare_find(&shader);
    }
    gpu_declare_getters(particles, &shader, reads_of(particles, desc));
    if (desc->spares_pinned) {
        gpu_declare_pinned(particles, &shader);
    }
    gpu_declare_setters(particles, &shader, desc->writes);
    gpu_kernel_add_sources(desc, particles->gpu, &shader);
    char name[SILT_NAME_MAX + 16];
    snprintf(name, sizeof name, "%s%s", desc->name, is_rerun(services) ? ", near" : "");
    *pass = gpu_kernel_new_pass(desc, particles, name, &ports, &shader, &kernel_glsl,
                                form_for(desc, particles->gpu, services));
    if (*pass && (*pass)->shares && (*pass)->part_count > 1) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_LIMIT,
                    "'%s' has too many outputs: it writes %u arrays beside the tally, which cannot "
                    "be split into passes, and this device has %d storage blocks",
                    desc->name, (*pass)->parts[(*pass)->part_count - 1].end_output,
                    particles->gpu->info.storage_blocks);
        gpu_pass_delete(particles->gpu, pass);
    }
    return *pass;
}

void gpu_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params) {
    gpu_services services = services_of(particles, kernel->desc);
    if (is_rerun(services)) {
        link_variant(kernel, particles, params, without_colliders(services));
    }
    link_variant(kernel, particles, params, services);
}

static void run_variant(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params,
                        gpu_services services) {
    const gpu_kernel_desc *desc = kernel->desc;
    const gpu_pass *pass = link_variant(kernel, particles, params, services);
    gpu_array *arrays[GPU_MAX_PORTS] = {&particles->workspace.cull.extent};
    gpu_array **next =
        gpu_list_fronts(&particles->columns, kernel->inputs, arrays + is_rerun(services));
    next = gpu_list_backs(particles->gpu, &particles->columns, kernel->swapped, next);
    next = gpu_list_fronts(&particles->columns, kernel->in_place, next);
    gpu_span room = {particles->columns.capacity, -1, particles->columns.slots};
    next = gpu_list_set_access(particles, &desc->access, room, desc->name, next);
    gpu_list_services(services, particles, gpu_searched_by(particles, &desc->access), next);

    uint32_t count = particles->columns.slots;
    if (desc->uses & GPU_USES_WORKGROUP) {
        kernel->args[0] = count;
        count = gpu_whole_rows(count);
    }
    if (is_rerun(services)) {
        kernel->args[2] = particles->workspace.cull.turn;
    }
    kernel->args[1] = gpu_tally_size(particles);
    if (desc->access.scalars_read) {
        kernel->args[3] = particles->sets.scalars.turns;
    }
    gpu_pass_run(particles->gpu, pass, arrays, count, kernel->args);
}

bool gpu_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params) {
    gpu_context *gpu = particles->gpu;
    const gpu_kernel_desc *desc = kernel->desc;
    gpu_require_fresh(particles, desc->reads, desc->name);
    particles->columns.expired &= ~kernel->in_place;
    if (particles->columns.slots == 0) {
        return false;
    }
    if ((desc->uses & GPU_USES_NEIGHBORS) && !particles->neighbors.sorted) {
        sticky_fail(
            gpu->errors, SILT_ERROR_SOLVER,
            "%s reads the neighbours, but the particles have not been sorted since the frame "
            "began or some were born",
            desc->name);
    }
    particles->neighbors.noted |= (desc->uses & GPU_TAKES_NOTES) != 0;
    if ((desc->uses & GPU_USES_NOTES) && !particles->neighbors.noted) {
        sticky_fail(gpu->errors, SILT_ERROR_SOLVER,
                    "%s reads neighbor_notes, which no kernel has written since the particles were "
                    "sorted or moved",
                    desc->name);
    }
    gpu_services services = services_of(particles, desc);
    uint32_t slots = particles->workspace.reacting = particles->columns.slots;
    gpu_bind_world(particles, &gpu_searched_by(particles, &desc->access)->grid);
    if (params) {
        gpu_bind_params(gpu, params);
    }
    if (is_rerun(services)) {
        run_variant(kernel, particles, params, without_colliders(services));
        gpu_select_near_colliders(particles);
    }
    run_variant(kernel, particles, params, services);
    gpu_scalars_reduce(gpu, &particles->sets, desc->access.scalars_written,
                       (gpu_span){slots, -1, slots});
    if (desc->uses & GPU_WRITES_TALLY) {
        gpu_tally_check(particles, desc->name);
    }
    kernel->has_run = true;
    gpu_swap_columns(particles, kernel->swapped);
    return services.features & GPU_HAS_MEASURED;
}
