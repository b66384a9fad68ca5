// Entry points that give a world a period, and ask whether it repeats.
#include "engine/loop/periodicity.h"
#include "group.h"

bool silt_world_set_period(silt_world *world, double period, double start, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    if (!period_check(&(silt_world_desc){.period = period, .period_start = start}, error)) {
        return false;
    }
    world->globals.domain.period = period;
    world->globals.domain.period_start = start;
    return true;
}

bool silt_world_repeats_from(silt_world *world, double *time, silt_error *error) {
    RETURN_IF_NULL(false, error, world, time);
    periodicity found = {0};
    gpu_enter(world->gpu);
    world_sync(world);
    bool repeats = gpu_ok(world->gpu) && periodicity_begin(&found, &world->scenery, error) &&
                   periodicity_add_animations(&found, &world->animated, 0);
    EACH (silt_group, group, world->groups) {
        bool independent = group->solver.tables->desc.flags & SILT_SOLVER_INDEPENDENT;
        repeats =
            repeats && periodicity_add_animations(&found, &group->animated_style, 0) &&
            periodicity_add_group(&found, &group->particles, &group->sources, &group->solver.params,
                                  &group->animated_params, independent, group->touches.count);
    }
    repeats = periodicity_end(&found, repeats, time);
    return gpu_leave(world->gpu, error) && repeats;
}
