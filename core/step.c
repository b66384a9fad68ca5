// The frame loop, in the order of docs/architecture.md.
#include "animate.h"
#include "base/period.h"
#include "couple.h"
#include "energy.h"
#include "engine/scenery/force.h"
#include "engine/scenery/influence.h"
#include "engine/scenery/kinematics.h"
#include "group.h"
#include "host.h"
#include "spawn.h"

static interval slice_of(interval whole, uint32_t index, uint32_t count) {
    double seconds = (whole.end - whole.start) / count;
    return (interval){whole.start + index * seconds,
                      index + 1 == count ? whole.end : whole.start + (index + 1) * seconds};
}

static void predict_bounds(silt_group *group, interval frame);
static void build_islands(silt_world *world, bool together);
static void step_island(silt_world *world, const silt_group *island, interval frame);
static void take_substep(silt_world *world, const silt_group *island, interval frame,
                         uint32_t substep, uint32_t substeps);
static void report_progress(silt_world *world, double share_of_island);

// A frame is one part, unless a solver's parameter changes within it.
static void step_part(silt_world *world, interval frame, bool has_bodies) {
    // 1. Widen the summaries that the last part asked for by what scenery adds.
    animate_plan(world, frame);
    watch_parents(world);
    EACH (silt_group, group, world->groups) {
        predict_bounds(group, frame);
    }

    // 2. Each solver plans its substeps and its reach, and the engine lays out its grid.
    plan_pairs(world, frame.end - frame.start);
    EACH (silt_group, group, world->groups) {
        group->plan.substeps = host_plan(group, frame.end - frame.start);
    }

    // 3. Each island of groups goes through the frame.
    build_islands(world, has_bodies);
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == group && gpu_ok(world->gpu)) {
            step_island(world, group, frame);
        }
    }
    if (world->groups.count == 0) {
        step_island(world, NULL, frame); // the colliders alone
    }

    // 4. Particles have their children, and each group asks for its next summary.
    spawn_children(world, frame);
}

static void end_part(silt_world *world, bool is_last) {
    EACH (silt_group, group, world->groups) {
        frame_plan *plan = &group->plan;
        if (is_last) {
            plan->substeps += plan->earlier;
        } else {
            plan->earlier += plan->substeps;
            reactions_take(&group->reactions, &world->scenery);
        }
    }
}

static void step_frame(silt_world *world, interval frame) {
    world_sync(world);
    if (!gpu_ok(world->gpu)) {
        return;
    }
    animate_plan(world, frame);
    bool has_bodies = colliders_begin_frame(&world->scenery, frame);
    EACH (silt_group, group, world->groups) {
        emission_begin_frame(&group->sources, frame);
        group->plan.earlier = 0;
    }
    progress_watch *watch = &world->progress;
    watch->parts = animate_count_parts(world, frame);
    for (watch->parts_done = 0; watch->parts_done < watch->parts && gpu_ok(world->gpu);
         watch->parts_done++) {
        bool is_last = watch->parts_done + 1 == watch->parts;
        interval part = slice_of(frame, watch->parts_done, watch->parts);
        world->globals.time = part.start;
        step_part(world, part, has_bodies);
        end_part(world, is_last);
        if (!is_last) {
            world_sync(world);
        }
    }
    world->globals.time = frame.start;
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
    animate_predict(group, frame);
    displacement_begin_frame(&group->displaced, &group->particles, &plan->supplied, seconds);
    plan->driven |= group->displaced.frames > 0;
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
            recollection_begin_frame(&group->look.sprites, &group->particles,
                                     frame.end - frame.start);
        }
    }
    for (uint32_t substep = 0; substep < substeps && gpu_ok(world->gpu); substep++) {
        take_substep(world, island, frame, substep, substeps);
        report_progress(world, (substep + 1.0) / substeps);
    }
    world->progress.islands_done++;
    world->globals.time = frame.start;
    animate_step(world, SAMPLE_MIDDLE, instant(frame.end)); // for the potential energy
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->plan.substeps) {
            reactions_end_frame(&group->reactions, world->gpu);
            group->plan.stepped = true;
        }
    }
}

static void take_substep(silt_world *world, const silt_group *island, interval frame,
                         uint32_t substep, uint32_t substeps) {
    gpu_globals *globals = &world->globals;
    double seconds = frame.end - frame.start;
    interval step = slice_of(frame, substep, substeps);
    globals->dt = seconds / substeps;
    globals->time = step.start;
    uint32_t in_period = (uint32_t)llround(period_phase(&globals->domain, frame.start) / seconds);
    globals->step =
        (globals->domain.period > 0 ? in_period : gpu_frame_number(globals)) * SILT_MAX_SUBSTEPS +
        substep + world->progress.parts_done * 0x9e3779b9U; // far from any other's

    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->binding.has_kicks && substep == 0) {
            kicks_apply(&group->kicked, &group->particles, &world->scenery, frame, step.start);
        }
    }
    animate_step(world, SAMPLE_MEAN, step);
    colliders_begin_step(&world->scenery, step);
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island) {
            group_update_scenery(group);
            drain_before_step(&group->drained, &group->binding, &group->particles, &world->scenery,
                              substep);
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
        if (group->plan.island == island) {
            drain_after_step(&group->drained, &group->binding, &group->particles);
        }
    }
    EACH (silt_group, group, world->groups) {
        if (group->plan.island == island && group->binding.has_kicks) {
            kicks_apply(&group->kicked, &group->particles, &world->scenery, frame, step.end);
        }
    }
    reactions_end_step(&world->scenery);
    colliders_end_step(&world->scenery);
}

static void report_progress(silt_world *world, double share_of_island) {
    progress_watch *watch = &world->progress;
    double share = (watch->islands_done + share_of_island) / fmax(watch->islands, 1);
    share = (watch->parts_done + share) / watch->parts;
    if (watch->report && gpu_ok(world->gpu) && gpu_throttle_step(world->gpu, &watch->throttle) &&
        share < 1 && !watch->report(watch->user, share)) {
        sticky_fail(world->gpu->errors, SILT_ERROR_STOPPED,
                    "stopped %.0f%% of the way through frame %u", 100 * share,
                    world->globals.frames + 1);
    }
}

static void advance(silt_world *world, interval frame) {
    step_frame(world, frame);
    if (gpu_ok(world->gpu)) {
        world->globals.time = frame.end;
        world->globals.frames++;
        gpu_fence_set(world->gpu, &world->stepped);
    }
    animate_settle(world);
}

bool silt_world_step(silt_world *world, double seconds, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    interval frame = {world->globals.time, world->globals.time + seconds};
    if (!(frame.end > frame.start && isfinite(seconds))) {
        return silt_fail(error, SILT_ERROR_INPUT, "a frame must last a positive time, not %g s",
                         seconds);
    }
    if (frame.start < 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the world's preroll has yet to be run");
    }
    gpu_enter(world->gpu);
    advance(world, frame);
    return gpu_leave(world->gpu, error);
}

bool silt_world_set_preroll(silt_world *world, double seconds, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    if (world->globals.frames || world->groups.count || world->scenery.colliders.count ||
        world->scenery.forces.count || !(seconds >= 0 && isfinite(seconds))) {
        return no_fault("a preroll must be of 0 s or more, and be given to a new, empty world",
                        error);
    }
    world->globals.time = 0 - seconds;
    animate_step(world, SAMPLE_MIDDLE, instant(-seconds));
    return true;
}

bool silt_world_run_preroll(silt_world *world, double seconds, silt_error *error) {
    RETURN_IF_NULL(false, error, world);
    gpu_globals *globals = &world->globals;
    interval whole = {globals->time, 0};
    double frames = whole.start < 0 ? fmax(ceil(-whole.start / seconds - 1e-6), 1) : 0;
    if (!(seconds > 0 && frames <= INT32_MAX)) {
        return silt_fail(error, SILT_ERROR_INPUT, "a preroll cannot be run in frames of %g s",
                         seconds);
    }
    if (frames == 0) {
        return true;
    }
    gpu_enter(world->gpu);
    globals->early = (uint32_t)frames;
    for (globals->frames = 0; globals->frames < globals->early && gpu_ok(world->gpu);) {
        advance(world, slice_of(whole, globals->frames, globals->early));
    }
    world_sync(world);
    globals->frames = globals->early = 0;
    silt_error cause;
    return gpu_leave(world->gpu, &cause) ||
           silt_fail(error, cause.code, "in the preroll, %s", cause.message);
}
