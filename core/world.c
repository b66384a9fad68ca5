// Worlds, and the stepping of their groups.
#include "world.h"

#include "host.h"

#include <math.h>
#include <stdlib.h>

static bool check(const silt_world_desc *desc, silt_error *error) {
    if (desc->dimensions != 2 && desc->dimensions != 3) {
        return silt_fail(error, SILT_ERROR_INPUT, "dimensions must be 2 or 3, not %d",
                         desc->dimensions);
    }
    for (int axis = 0; axis < desc->dimensions; axis++) {
        char name = "xyz"[axis];
        if (!(desc->min[axis] < desc->max[axis]) || !isfinite(desc->max[axis] - desc->min[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "the domain must be finite with min below max, but %c is %g to %g",
                             name, desc->min[axis], desc->max[axis]);
        }
        if (desc->walls[axis] > SILT_WALL_PERIODIC || !isfinite(desc->gravity[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT, "the walls or gravity along %c are invalid",
                             name);
        }
    }
    if (desc->restitution != SILT_UNSET && !(desc->restitution >= 0 && desc->restitution <= 1)) {
        return silt_fail(error, SILT_ERROR_INPUT, "the walls' restitution must be from 0 to 1");
    }
    if (desc->friction != SILT_UNSET && !(desc->friction >= 0 && isfinite(desc->friction))) {
        return silt_fail(error, SILT_ERROR_INPUT, "the walls' friction must be 0 or more");
    }
    return true;
}

static bool read_world_desc(silt_world_desc *known, const silt_world_desc *desc,
                            silt_error *error) {
    *known = silt_world_defaults();
    if (!silt_read_desc(known, desc, "silt_world_desc", error) || !check(known, error)) {
        return false;
    }
    if (known->dimensions == 2) {
        known->min[2] = known->max[2] = known->gravity[2] = 0;
    }
    return true;
}

bool silt_world_check(const silt_world_desc *desc, silt_error *error) {
    silt_world_desc known;
    return read_world_desc(&known, desc, error);
}

silt_world *silt_world_create(silt_device *device, const silt_world_desc *desc, silt_error *error) {
    silt_world_desc known;
    if (!read_world_desc(&known, desc, error)) {
        return NULL;
    }
    silt_world *world = malloc(sizeof *world);
    if (!world) {
        silt_out_of_memory(error);
        return NULL;
    }
    *world = (silt_world){.gpu = &device->gpu, .state = {.desc = known}};
    return world;
}

void silt_world_destroy(silt_world *world) {
    if (world) {
        gpu_enter(world->gpu);
        for (size_t i = 0; i < world->group_count; i++) {
            group_destroy(world->groups[i]);
        }
        free(world->groups);
        free(world);
    }
}

double silt_world_time(const silt_world *world) {
    return world->state.time;
}

silt_group *silt_world_group(const silt_world *world, size_t index) {
    return index < world->group_count ? world->groups[index] : NULL;
}

static void step_group(silt_group *group, double seconds) {
    gpu_world *state = &group->world->state;
    double start = state->time;
    gpu_particles *particles = &group->particles;
    particles->expired = particles->scratch;
    particles->sorted = false;
    // A solver that never sorts would otherwise carry its removed particles for ever.
    if (particles->alive <= particles->slots / 2) {
        gpu_sort_run(&group->sort);
    }

    state->dt = seconds / group->substeps;
    for (uint32_t substep = 0; substep < group->substeps && gpu_ok(particles->gpu); substep++) {
        state->time = start + substep * state->dt;
        state->step = group->world->frames * SILT_MAX_SUBSTEPS + substep;
        host_step(group, seconds, substep);
    }
    state->time = start;
    gpu_summary_begin(&group->reducer);
    group->state = GROUP_MEASURING;
}

// Each frame is planned from the summary of the one before, which the GPU was asked for then.
bool silt_world_step(silt_world *world, double seconds, silt_error *error) {
    if (!(seconds > 0 && isfinite(seconds))) {
        return silt_fail(error, SILT_ERROR_INPUT, "a frame must last a positive time, not %g s",
                         seconds);
    }
    gpu_context *gpu = world->gpu;
    gpu_enter(gpu);
    for (size_t i = 0; i < world->group_count && group_settle(world->groups[i]); i++) {
        world->groups[i]->substeps = host_plan(world->groups[i], seconds);
    }
    for (size_t i = 0; i < world->group_count && gpu_ok(gpu); i++) {
        if (world->groups[i]->substeps > 0) {
            step_group(world->groups[i], seconds);
        }
    }
    if (gpu_ok(gpu)) {
        world->state.time += seconds;
        world->frames++;
    }
    return gpu_leave(gpu, error);
}
