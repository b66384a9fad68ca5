// The frame loop, in the order of docs/architecture.md.
#include "base/period.h"
#include "couple.h"
#include "energy.h"
#include "engine/scenery/force.h"
#include "engine/scenery/influence.h"
#include "engine/scenery/kinematics.h"
#include "group.h"
#include "host.h"

static void predict_bounds(silt_group *group, interval frame);
static void build_islands(silt_world *world, bool together);
static void step_island(silt_world *world, const silt_group *island, interval frame);
static void take_substep(silt_world *world, const silt_group *island, interval frame,
                         uint32_t substep, uint32_t substeps);
static void report_progress(silt_world *world, double share_of_island);

static void step_frame(silt_world *world, interval frame) {
    // 1. Collect the summaries that the last frame asked for, and widen them by what scenery adds.
    world_sync(world);
    if (!gpu_ok(world->gpu)) {
        return;
    }
    bool has_bodies = colliders_begin_frame(&world->scenery, frame);
    EACH (silt_group, group, world->groups) {
        predict_bounds(group, frame);
    }

    // 2. Each solver plans its substeps and its reach, and the engine lays out its grid.
    plan_pairs(world, frame.end - frame.start);
    EACH (silt_group, group, world->groups) {
        group->plan.substeps = host_plan(group, frame.end - frame.start);
    }

    // 3. Each island of groups goes through the frame, and asks for its next summaries.
    build_islands(world, has_bodies);
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == group && gpu_ok(world->gpu)) {
            step_island(world, group, frame);
        }
    }
    if (world->groups.count == 0) {
        step_island(world, NULL, frame); // the colliders alone
    }
    colliders_end_frame(&world->scenery, frame);
}

static void predict_bounds(silt_group *group, interval frame) {
    const scenery *props = &group->world->scenery;
    frame_plan *plan = &group->plan;
    double seconds = frame.end - frame.start;
    if (group->binding.revision != props->revision || group->sources.emitters.count) {
        group_select_scenery(group);
    }
    reactions_begin_frame(&group->reactions, &group->binding.colliders);
    predict_supply(group, frame, host_hooks(group));
    displacement_begin_frame(&group->displaced, &group->particles, &plan->supplied, seconds);
    if (plan->expected.count > 0) {
        double for_forces = forces_predict(props, group->name, &plan->expected, seconds);
        if (pins_predict(&group->pins, props, frame, &plan->expected)) {
            plan->driven = plan->changed = true;
        }
        collider_influence near = colliders_predict(props, group->name, &plan->expected, seconds);
        plan->least_substeps = fmax(plan->least_substeps, fmax(for_forces, near.substeps));
        plan->body_pressure = near.body_pressure;
    }
}

// Groups form an island if they touch, or if a dynamic collider ties all of them together.
static void build_islands(silt_world *world, bool together) {
    EACH (silt_group, group, world->groups) {
        group->plan.island = together ? world->groups.items[0] : group;
    }
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            silt_group *joining = other->plan.island;
            silt_group *joined = group->plan.island;
            EACH (silt_group, any, world->groups) {
                any->plan.island = any->plan.island == joining ? joined : any->plan.island;
            }
        }
    }
    world->progress.islands = world->progress.islands_done = 0;
    EACH (silt_group, group, world->groups) {
        world->progress.islands += group->plan.island == group;
    }
}

// Its groups all take as many substeps as the one that needs most.
static void step_island(silt_world *world, const silt_group *island, interval frame) {
    uint32_t substeps = 1;
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->plan.substeps > substeps) {
            substeps = group->plan.substeps;
        }
    }
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island) {
            group->plan.substeps = group->plan.substeps ? substeps : 0;
            group->binding.frame_is_new = true;
            particles_begin_frame(&group->particles, group->plan.substeps > 0);
        }
    }
    for (uint32_t substep = 0; substep < substeps && gpu_ok(world->gpu); substep++) {
        take_substep(world, island, frame, substep, substeps);
        report_progress(world, (substep + 1.0) / substeps);
    }
    world->progress.islands_done++;
    world->globals.time = frame.start;
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->plan.substeps) {
            reactions_end_frame(&group->reactions, world->gpu);
            particles_measure(&group->particles);
        }
    }
}

static void take_substep(silt_world *world, const silt_group *island, interval frame,
                         uint32_t substep, uint32_t substeps) {
    gpu_globals *globals = &world->globals;
    double seconds = frame.end - frame.start;
    double dt = seconds / substeps;
    interval step = {frame.start + substep * dt,
                     substep + 1 == substeps ? frame.end : frame.start + (substep + 1) * dt};
    globals->dt = dt;
    globals->time = step.start;
    uint32_t in_period = (uint32_t)llround(period_phase(&globals->domain, frame.start) / seconds);
    globals->step =
        (globals->domain.period > 0 ? in_period : globals->frames) * SILT_MAX_SUBSTEPS + substep;

    colliders_begin_step(&world->scenery, step);
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island) {
            group_update_scenery(group);
            emission_show_inlets(&group->sources, &group->particles, step);
        }
    }
    step_pairs(world, island, seconds, substep);
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->plan.substeps) {
            host_step(group, seconds, substep);
            pins_end_step(&group->pins, &group->particles, &world->scenery, step, substep == 0);
            displacement_end_step(&group->displaced, &group->particles);
            group->history.steps++;
            particles_age(&group->particles);
        }
        if (group->plan.island == island && group->sources.emitters.count) {
            emission_step(&group->sources, &group->particles, step);
        }
    }
    reactions_end_step(&world->scenery);
    colliders_end_step(&world->scenery);
}

static void report_progress(silt_world *world, double share_of_island) {
    progress_watch *watch = &world->progress;
    double share = (watch->islands_done + share_of_island) / fmax(watch->islands, 1);
    if (watch->report && gpu_ok(world->gpu) && gpu_throttle_step(world->gpu, &watch->throttle) &&
        share < 1 && !watch->report(watch->user, share)) {
        sticky_fail(world->gpu->errors, SILT_ERROR_STOPPED,
                    "stopped %.0f%% of the way through frame %u", 100 * share,
                    world->globals.frames + 1);
    }
}

bool silt_world_step(silt_world *world, double seconds, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    interval frame = {world->globals.time, world->globals.time + seconds};
    if (!(frame.end > frame.start && isfinite(seconds))) {
        return silt_fail(error, SILT_ERROR_INPUT, "a frame must last a positive time, not %g s",
                         seconds);
    }
    gpu_enter(world->gpu);
    step_frame(world, frame);
    if (gpu_ok(world->gpu)) {
        world->globals.time = frame.end;
        world->globals.frames++;
        gpu_fence_set(world->gpu, &world->stepped);
    }
    return gpu_leave(world->gpu, error);
}
