// A group's life and parameters.
#include "engine/scenery/broad_phase.h"

#include <silt/scenery.h>

#include <stdlib.h>
#include <string.h>

void group_build(silt_group *group, const silt_solver *solver) {
    silt_world *world = group->world;
    gpu_particles *particles = &group->particles;
    group->solver = solver_retain(solver);
    if (silt_solver_needs_compute(solver) && world->gpu->info.backend != SILT_BACKEND_COMPUTE) {
        sticky_fail(world->gpu->errors, SILT_ERROR_UNSUPPORTED,
                    "the %s solver needs the compute backend and OpenGL 4.3, but the fragment "
                    "backend is in use, because %s",
                    solver->desc.name, world->gpu->info.reason);
    }
    gpu_particles_create(particles, world->gpu, &world->state, solver->fields, solver->writers,
                         solver->field_count);
    for (const char *c = group->name; *c; c++) {
        particles->stream = (particles->stream ^ (unsigned char)*c) * 16777619U; // as in FNV-1a
    }
    gpu_sort_create(&group->sort, particles);
    gpu_reducer_create(&group->reducer, particles);
    silt_style style = silt_style_defaults();
    gpu_sprites_set_style(world->gpu, &group->sprites, &style, NULL);

    gpu_params *params = &group->params;
    params->table = solver->params;
    params->count = solver->param_count;
    params->dimensions = world->state.desc.dimensions;
    for (uint32_t i = 0; i < params->count; i++) {
        memcpy(params->values[i], solver->params[i].value, sizeof params->values[i]);
    }
    group->touch.particles = group->touch.searched = particles;
    gpu_kernel_create(&group->grow_older, particles, &gpu_grow_older);
    gpu_kernel_create(&group->follow_emitter, particles, &gpu_follow_emitter);
    gpu_kernel_create(&group->make_room, particles, &gpu_make_room);
    stage_features(group);
    group->kernels = allocate(world->gpu->errors, solver->kernel_count, sizeof *group->kernels);
    for (uint32_t k = 0; k < solver->kernel_count && gpu_ok(world->gpu); k++) {
        group_need(group, solver->kernels[k].reads | solver->kernels[k].writes);
        gpu_kernel_create(&group->kernels[k], particles, &solver->kernels[k]);
        gpu_kernel_check(&group->kernels[k], particles, params);
    }
}

void group_forget_passes(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    for (uint32_t k = 0; group->kernels && k < group->solver->kernel_count; k++) {
        gpu_variants_free(gpu, &group->kernels[k].variants);
        gpu_kernel_create(&group->kernels[k], &group->particles, &group->solver->kernels[k]);
    }
    gpu_variants_free(gpu, &group->births);
    gpu_sort_free(&group->sort);
}

void group_unbuild(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    group_forget_passes(group);
    list_free(&group->colliders);
    gpu_variants_free(gpu, &group->grow_older.variants);
    gpu_variants_free(gpu, &group->follow_emitter.variants);
    gpu_variants_free(gpu, &group->make_room.variants);
    gpu_pass_delete(gpu, &group->removal);
    gpu_touch_free(&group->touch);
    gpu_hits_free(gpu, &group->hits);
    gpu_impulses_free(gpu, &group->deferred.sums);
    gpu_block_free(gpu, &group->params.block);
    gpu_sprites_free(gpu, &group->sprites);
    gpu_reducer_free(&group->reducer);
    gpu_particles_free(&group->particles);
    free(group->kernels);
    solver_release(group->solver);
}

silt_group *silt_group_create(silt_world *world, const char *name, const silt_solver *solver,
                              silt_error *error) {
    if (!name || !name[0] || !solver) {
        silt_fail(error, SILT_ERROR_INPUT, "a group needs a name and a solver");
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
    if (!group || !copy || !list_add(&world->groups, group)) {
        free(copy);
        free(group);
        silt_out_of_memory(error);
        return NULL;
    }
    group->world = world;
    group->name = copy;

    gpu_enter(world->gpu);
    group_build(group, solver_newest(solver));
    if (!gpu_poll(world->gpu)) {
        list_remove(&world->groups, group);
        group_destroy(group);
        group = NULL;
    }
    gpu_leave(world->gpu, error);
    return group;
}

void group_destroy(silt_group *group) {
    while (group->emitters.count) {
        silt_emitter_remove(group->emitters.items[group->emitters.count - 1]);
    }
    list_free(&group->emitters);
    list_free(&group->touches);
    group_unbuild(group);
    free((void *)group->sprites.style.texture);
    free(group->name);
    free(group);
}

bool silt_group_compile(silt_group *group, silt_error *error) {
    gpu_enter(group->world->gpu);
    stage_features(group);
    for (uint32_t k = 0; k < group->solver->kernel_count && gpu_ok(group->world->gpu); k++) {
        gpu_kernel_link(&group->kernels[k], &group->particles, &group->params);
    }
    return gpu_leave(group->world->gpu, error);
}

void group_need(silt_group *group, gpu_field_set fields) {
    if ((fields & GPU_LIFE_FIELDS) && !group->particles.has_life) {
        gpu_particles_wake(&group->particles);
        gpu_sort_free(&group->sort); // it has one more column to carry
    }
}

bool silt_group_has_field(const silt_group *group, const char *field) {
    int index = solver_find_field(group->solver, field);
    return index >= 0 && (group->particles.has_life || !(GPU_FIELD(index) & GPU_LIFE_FIELDS));
}

bool silt_group_set_touch(silt_group *a, silt_group *b, bool touch, silt_error *error) {
    if (a == b || a->world != b->world) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "only two different groups of one world can touch");
    }
    bool set = !touch || list_has(&a->touches, b) ||
               (list_add(&a->touches, b) && list_add(&b->touches, a));
    if (!touch || !set) {
        list_remove(&a->touches, b);
        list_remove(&b->touches, a);
    }
    return set || silt_out_of_memory(error);
}

const char *silt_group_name(const silt_group *group) {
    return group->name;
}

const silt_solver *silt_group_solver(const silt_group *group) {
    return group->solver;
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
    int index = find_public_param(group->solver, name, error);
    if (index >= 0) {
        memcpy(value, group->params.values[index], sizeof group->params.values[index]);
    }
    return index >= 0;
}

bool silt_group_set_param(silt_group *group, const char *name, const double *value,
                          silt_error *error) {
    const silt_solver *solver = group->solver;
    int index = find_public_param(solver, name, error);
    if (index < 0) {
        return false;
    }
    const silt_param *param = &solver->params[index];
    double given[3] = {0};
    memcpy(given, value,
           (param->type == SILT_VECTOR ? (size_t)group->params.dimensions : 1) * sizeof *value);
    if (!silt_param_check(param, given, error)) {
        return false;
    }
    memcpy(group->params.values[index], given, sizeof given);
    return true;
}
