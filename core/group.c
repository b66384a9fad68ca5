// A group's life and parameters.
#include "world.h"

#include <stdlib.h>
#include <string.h>

static void build(silt_group *group) {
    const silt_solver *solver = group->solver;
    silt_world *world = group->world;
    gpu_particles *particles = &group->particles;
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
    group->kernels = gpu_alloc(world->gpu, solver->kernel_count, sizeof *group->kernels);
    for (uint32_t k = 0; k < solver->kernel_count && gpu_ok(world->gpu); k++) {
        gpu_kernel_create(&group->kernels[k], particles, params, &solver->kernels[k]);
    }
}

silt_group *silt_group_create(silt_world *world, const char *name, const silt_solver *solver,
                              silt_error *error) {
    if (!name || !name[0] || !solver) {
        silt_fail(error, SILT_ERROR_INPUT, "a group needs a name and a solver");
        return NULL;
    }
    for (size_t i = 0; i < world->group_count; i++) {
        if (strcmp(world->groups[i]->name, name) == 0) {
            silt_fail(error, SILT_ERROR_INPUT, "there is already a group '%s'", name);
            return NULL;
        }
    }
    silt_group **groups = realloc(world->groups, (world->group_count + 1) * sizeof(silt_group *));
    world->groups = groups ? groups : world->groups;
    silt_group *group = calloc(1, sizeof *group);
    char *copy = strdup(name);
    if (!groups || !group || !copy) {
        free(copy);
        free(group);
        silt_out_of_memory(error);
        return NULL;
    }
    group->world = world;
    group->name = copy;
    group->solver = solver;

    gpu_enter(world->gpu);
    build(group);
    if (!gpu_leave(world->gpu, error)) {
        group_destroy(group);
        return NULL;
    }
    world->groups[world->group_count++] = group;
    return group;
}

void group_destroy(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    for (uint32_t k = 0; group->kernels && k < group->solver->kernel_count; k++) {
        gpu_pass_free(gpu, &group->kernels[k].pass);
    }
    gpu_block_free(gpu, &group->params.block);
    gpu_sprites_free(gpu, &group->sprites);
    gpu_reducer_free(&group->reducer);
    gpu_sort_free(&group->sort);
    gpu_particles_free(&group->particles);
    free(group->kernels);
    free(group->name);
    free(group);
}

const char *silt_group_name(const silt_group *group) {
    return group->name;
}

const silt_solver *silt_group_solver(const silt_group *group) {
    return group->solver;
}

bool silt_group_set_param(silt_group *group, const char *name, const double *value,
                          silt_error *error) {
    const silt_solver *solver = group->solver;
    int index = solver_find_param(solver, name);
    if (index < 0 || (solver->params[index].flags & SILT_PARAM_DERIVED)) {
        return silt_fail(error, SILT_ERROR_INPUT, "the %s solver has no parameter '%s'",
                         solver->desc.name, name);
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
