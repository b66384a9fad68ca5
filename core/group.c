#include "group.h"

#include "engine/particles/diagnosis.h"
#include "host.h"

void group_select_scenery(silt_group *group) {
    binding_select(&group->binding, &group->world->scenery, &group->sources, &group->particles);
}

void group_update_scenery(silt_group *group) {
    binding_update(&group->binding, &group->world->scenery, &group->particles,
                   group->history.steps);
}

void group_build(silt_group *group, const silt_solver *solver) {
    gpu_context *gpu = group->world->gpu;
    solver_instance *own = &group->solver;
    if (silt_solver_needs_compute(solver) && !gpu_computes(gpu)) {
        sticky_fail(gpu->errors, SILT_ERROR_UNSUPPORTED,
                    "the %s solver needs the compute backend and OpenGL 4.3, but the fragment "
                    "backend is in use, because %s",
                    solver->desc.name, gpu->info.reason);
    }
    own->tables = solver_retain(solver);
    own->params = (gpu_params){.table = solver->params,
                               .count = solver->param_count,
                               .dimensions = group->world->globals.domain.dimensions};
    for (uint32_t i = 0; i < solver->param_count; i++) {
        memcpy(own->params.values[i], solver->params[i].value, sizeof own->params.values[i]);
    }
    particles_create(&group->particles, group->name, &solver->schema, gpu, &group->world->globals);
    silt_style style = silt_style_defaults();
    gpu_sprites_set_style(gpu, &group->look.sprites, &style, NULL);
    group_select_scenery(group);

    own->kernels = allocate(gpu->errors, solver->kernel_count, sizeof *own->kernels);
    for (uint32_t k = 0; k < solver->kernel_count && gpu_ok(gpu); k++) {
        const gpu_kernel_desc *desc = &solver->kernels[k];
        gpu_field_set used = desc->access.peer_reads ? 0 : desc->reads | desc->writes;
        particles_require(&group->particles, used & ~group->particles.working);
        gpu_kernel_create(&own->kernels[k], &group->particles.data, desc);
        particles_check_kernel(&group->particles, &own->kernels[k], &own->params);
    }
}

// Passes know only the columns that they were compiled for.
static void forget_passes(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    solver_instance *own = &group->solver;
    for (uint32_t k = 0; own->kernels && k < own->tables->kernel_count; k++) {
        gpu_variants_free(gpu, &own->kernels[k].variants);
        gpu_kernel_create(&own->kernels[k], &group->particles.data, &own->tables->kernels[k]);
    }
    pairs_forget_passes(&group->world->pairs, &group->particles);
    emission_forget_passes(&group->sources, gpu);
    pins_forget_passes(&group->pins, gpu);
    displacement_forget_passes(&group->displaced, gpu);
    kicks_free(&group->kicked, gpu);
    drain_free(&group->drained, gpu);
    particles_forget_sorts(&group->particles);
}

void group_unbuild(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    forget_passes(group);
    binding_free(&group->binding, gpu);
    reactions_free(&group->reactions, gpu);
    appearance_free(&group->look, gpu);
    particles_free(&group->particles);
    gpu_block_free(gpu, &group->solver.params.block);
    free(group->solver.kernels);
    solver_release(group->solver.tables);
}

silt_group *silt_group_create(silt_world *world, const char *name, const silt_solver *solver,
                              silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, name, solver);
    if (!name[0]) {
        silt_fail(error, SILT_ERROR_INPUT, "a group needs a name");
        return NULL;
    }
    EACH (silt_group, other, world->groups) {
        if (strcmp(other->name, name) == 0) {
            silt_fail(error, SILT_ERROR_INPUT, "there is already a group '%s'", name);
            return NULL;
        }
    }
    silt_group *group = calloc(1, sizeof *group);
    char *copy = strdup(name);
    if (!group || !copy || !list_add(&world->groups, group) ||
        !list_add(&world->renderer.groups, &group->look) ||
        !list_add(&world->probes.groups, &group->particles)) {
        free(copy);
        list_remove(&world->renderer.groups, group ? &group->look : NULL);
        list_delete(&world->groups, group);
        silt_out_of_memory(error);
        return NULL;
    }
    group->world = world;
    group->name = copy;
    group->look.particles = &group->particles;

    gpu_enter(world->gpu);
    group_build(group, solver_newest(solver));
    if (!gpu_poll(world->gpu)) {
        group_destroy(group);
        group = NULL;
    }
    gpu_leave(world->gpu, error);
    return group;
}

void group_destroy(silt_group *group) {
    list_remove(&group->world->groups, group);
    list_remove(&group->world->renderer.groups, &group->look);
    list_remove(&group->world->probes.groups, &group->particles);
    list *emitters = &group->sources.emitters;
    while (emitters->count) {
        silt_emitter_remove(emitters->items[emitters->count - 1]);
    }
    list_free(emitters);
    EACH (silt_group, other, group->world->groups) {
        silt_group_set_touch_as(group, other, NULL, NULL);
    }
    list_free(&group->touches);
    pins_free(&group->pins);
    animator_free(&group->animated_params);
    animator_free(&group->animated_style);
    group_unbuild(group);
    free((void *)group->look.sprites.style.texture);
    silt_mesh_destroy(group->look.sprites.style.mesh);
    free(group->name);
    free(group);
}

void group_watch_hits(silt_group *group, float least_speed) {
    gpu_particles *data = &group->particles.data;
    data->uniforms.least_impact = least_speed;
    if (data->layout.impact_column < 0) {
        gpu_particles_add_impacts(data);
        forget_passes(group);
    }
}

// Shows the solver the particles that were added.
static void start_solver(silt_group *group) {
    particle_set *set = &group->particles;
    particles_measure(set);
    particles_collect_summary(set);
    group->plan.expected = set->summary.stats;
    group->plan.least_substeps = group->plan.births = 0;
    if (particles_are_sound(set) && group->solver.tables->desc.start && host_plan(group, 0) > 0) {
        group_select_scenery(group);
        group_update_scenery(group);
        group->binding.revision = 0;
        set->data.columns.expired = set->data.columns.scratch;
        gpu_sets_expire(&set->data.sets);
        host_start(group);
        particles_measure(set);
    }
    if (!sticky_ok(set->errors)) {
        set->state = PARTICLES_ADDED;
    }
}

bool group_sync(silt_group *group) {
    particle_set *set = &group->particles;
    if (set->state == PARTICLES_ADDED) {
        start_solver(group);
    }
    if (set->state == PARTICLES_MEASURING) {
        particles_collect_summary(set);
    }
    set->summary.stats.substeps = group->plan.substeps;
    set->summary.stats.capacity = set->data.columns.capacity;
    return particles_are_sound(set);
}

void world_sync(silt_world *world) {
    EACH (silt_group, group, world->groups) {
        if (group_sync(group) && world->globals.frames == 0 && group->history.steps == 0) {
            group->history.initial_count = (double)group->particles.next_id;
            group->history.initial_radius = group->particles.summary.stats.max_radius;
        }
    }
}

bool silt_group_compile(silt_group *group, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    solver_instance *own = &group->solver;
    gpu_enter(group->world->gpu);
    group_select_scenery(group);
    for (uint32_t k = 0; k < own->tables->kernel_count && gpu_ok(group->world->gpu); k++) {
        particles_link_kernel(&group->particles, &own->kernels[k], &own->params);
    }
    return gpu_leave(group->world->gpu, error);
}

const char *silt_group_name(const silt_group *group) {
    RETURN_IF_NULL(NULL, NULL, group);
    return group->name;
}

const silt_solver *silt_group_solver(const silt_group *group) {
    RETURN_IF_NULL(NULL, NULL, group);
    return group->solver.tables;
}

// Returns -1 on failure.
static int find_public_param(const silt_solver *solver, const char *name, silt_error *error) {
    int index = solver_find_param(solver, name);
    if (index < 0 || (solver->params[index].flags & SILT_PARAM_DERIVED)) {
        silt_fail(error, SILT_ERROR_INPUT, "the %s solver has no parameter '%s'", solver->desc.name,
                  name);
        return -1;
    }
    return index;
}

bool silt_group_get_param(const silt_group *group, const char *name, double value[3],
                          silt_error *error) {
    RETURN_IF_NULL(false, error, group, name, value);
    int index = find_public_param(group->solver.tables, name, error);
    if (index >= 0) {
        memcpy(value, group->solver.params.values[index],
               sizeof group->solver.params.values[index]);
    }
    return index >= 0;
}

bool silt_group_set_param(silt_group *group, const char *name, const double *value,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, group, name, value);
    const silt_solver *solver = group->solver.tables;
    int index = find_public_param(solver, name, error);
    if (index < 0) {
        return false;
    }
    const silt_param *param = &solver->params[index];
    double given[3] = {0};
    memcpy(given, value,
           (param->type == SILT_VECTOR ? (size_t)group->solver.params.dimensions : 1) *
               sizeof *value);
    if (!silt_param_check(param, given, error)) {
        return false;
    }
    double *own = group->solver.params.values[index];
    if (own[0] != given[0] || own[1] != given[1] || own[2] != given[2]) {
        animator_remove(&group->animated_params, name);
        if (group->history.steps > 0) {
            budget_excuse(&group->energy);
        }
    }
    memcpy(own, given, sizeof given);
    return true;
}
