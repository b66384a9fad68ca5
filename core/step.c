// A frame: planning it, and taking the groups through its steps.
#include "engine/scenery/broad_phase.h"
#include "engine/scenery/emitter.h"
#include "engine/scenery/force.h"
#include "engine/scenery/kinematics.h"
#include "engine/scenery/reactions.h"
#include "host.h"

#include "gl/sim/touch.h"

// A frame is planned from the summary of the one before, which the GPU was asked for then, and from
// what the scenery is known to add.
static void foresee(silt_group *group, span frame) {
    double seconds = frame.end - frame.start;
    if (group->staged != group->world->revision || group->emitters.count) {
        stage_features(group);
    }
    impulses_begin_frame(group);
    group->expected = group->summary.stats;
    group->least_substeps = emitters_begin_frame(group, frame);
    if (group->expected.count > 0) {
        group->least_substeps = fmax(group->least_substeps, forces_foresee(group, seconds));
        group->least_substeps = fmax(group->least_substeps, colliders_foresee(group, seconds));
    }
}

// Groups go through a frame together if they touch, or if a dynamic collider ties all of them. Each
// such party is known by its first group.
static void form_parties(silt_world *world, bool together) {
    EACH (silt_group, group, world->groups) {
        group->party = together ? world->groups.items[0] : group;
    }
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            silt_group *joining = other->party;
            silt_group *joined = group->party;
            EACH (silt_group, any, world->groups) {
                any->party = any->party == joining ? joined : any->party;
            }
        }
    }
}

static void begin_frame(silt_group *group, uint32_t substeps) {
    gpu_particles *particles = &group->particles;
    group->substeps = group->substeps ? substeps : 0;
    if (group->substeps == 0) {
        particles->slots = 0;
    } else if (group->sort.runs == group->sorts_seen &&
               particles->alive < particles->slots / 4 * 3) {
        // A solver that does not sort would carry its removed particles for ever.
        gpu_sort_compact(&group->sort);
    }
    if (gpu_particles_trim(particles)) {
        gpu_sort_free(&group->sort);
    }
    group->sorts_seen = group->sort.runs;
    group->frame_is_new = true;
    particles->expired = group->substeps ? particles->scratch : particles->expired;
    particles->sorted = false;
}

static void touch_others(silt_world *world, const silt_group *party) {
    EACH (silt_group, group, world->groups) {
        if (group->party == party && group->substeps && group->touches.count) {
            gpu_touch_sort(&group->touch, &group->sort);
        }
    }
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            if (group->party == party && strcmp(group->name, other->name) < 0) {
                gpu_touch_run(&group->touch, &other->touch);
            }
        }
    }
}

static void step_group(silt_group *group, double seconds, uint32_t substep, span step) {
    gpu_particles *particles = &group->particles;
    if (group->substeps) {
        host_step(group, seconds, substep);
        group->steps++;
        if (particles->has_life) {
            gpu_kernel_run(&group->grow_older, particles, &group->params);
        }
    }
    if (group->emitters.count) {
        emitters_step(group, step);
    }
}

// `party` may be NULL, to move the colliders alone.
static void step_party(silt_world *world, const silt_group *party, span frame, uint32_t substeps) {
    gpu_world *state = &world->state;
    double seconds = frame.end - frame.start;
    state->dt = seconds / substeps;
    for (uint32_t substep = 0; substep < substeps && gpu_ok(world->gpu); substep++) {
        span step = {frame.start + substep * state->dt,
                     substep + 1 == substeps ? frame.end : frame.start + (substep + 1) * state->dt};
        state->time = step.start;
        state->step = world->state.frames * SILT_MAX_SUBSTEPS + substep;
        colliders_begin_step(world, step);
        EACH (silt_group, group, world->groups) {
            if (group->party == party) {
                stage_scenery(group);
            }
        }
        touch_others(world, party);
        EACH (silt_group, group, world->groups) {
            if (group->party == party) {
                step_group(group, seconds, substep, step);
            }
        }
        colliders_end_step(world);
    }
    state->time = frame.start;
}

static void play_party(silt_world *world, const silt_group *party, span frame, uint32_t least) {
    uint32_t substeps = least;
    EACH (silt_group, group, world->groups) {
        substeps = group->party == party && group->substeps > substeps ? group->substeps : substeps;
    }
    EACH (silt_group, group, world->groups) {
        if (group->party == party) {
            begin_frame(group, substeps);
        }
    }
    step_party(world, party, frame, substeps);
    EACH (silt_group, group, world->groups) {
        if (group->party == party && group->substeps) {
            impulses_end_frame(group);
            group_measure(group);
        }
    }
}

static void play(silt_world *world, span frame) {
    double for_bodies = colliders_begin_frame(world, frame);
    EACH (silt_group, group, world->groups) {
        foresee(group, frame);
    }
    EACH (silt_group, group, world->groups) {
        group->substeps = host_plan(group, frame.end - frame.start);
    }
    form_parties(world, for_bodies > 0);
    uint32_t least = (uint32_t)fmin(fmax(ceil(for_bodies), 1), SILT_MAX_SUBSTEPS);
    EACH (silt_group, group, world->groups) {
        if (group->party == group && gpu_ok(world->gpu)) {
            play_party(world, group, frame, least);
        }
    }
    if (world->groups.count == 0) {
        step_party(world, NULL, frame, least);
    }
    colliders_end_frame(world, frame);
}

bool silt_world_step(silt_world *world, double seconds, silt_error *error) {
    span frame = {world->state.time, world->state.time + seconds};
    if (!(frame.end > frame.start && isfinite(seconds))) {
        return silt_fail(error, SILT_ERROR_INPUT, "a frame must last a positive time, not %g s",
                         seconds);
    }
    gpu_enter(world->gpu);
    world_settle(world);
    if (gpu_ok(world->gpu)) {
        play(world, frame);
    }
    if (gpu_ok(world->gpu)) {
        world->state.time = frame.end;
        world->state.frames++;
        gpu_fence_set(world->gpu, &world->stepped);
    }
    return gpu_leave(world->gpu, error);
}
