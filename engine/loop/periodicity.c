#include "periodicity.h"

#include "base/period.h"
#include "engine/particles/diagnosis.h"
#include "engine/scenery/collider.h"

#define NEVER(found, ...) silt_fail((found)->error, SILT_ERROR_UNSUPPORTED, __VA_ARGS__)

bool period_check(const silt_world_desc *world, silt_error *error) {
    return ((world->period == 0 || (world->period >= 1e-4 && world->period <= 1e6)) &&
            isfinite(world->period_start)) ||
           silt_fail(error, SILT_ERROR_INPUT,
                     "a period must be 0, or from 0.0001 to 1e6 seconds with a finite start, not "
                     "%g from %g",
                     world->period, world->period_start);
}

static bool path_repeats(periodicity *found, const trajectory *path, bool round) {
    const silt_motion *motion = &path->motion;
    if (path->by_hand) {
        found->steady += path->pending ? found->world->period : 0;
        return true;
    }
    double speed = 0;
    double spin = 0;
    trajectory_limits(path, (interval){found->world->period_start, 1e18}, &speed, &spin);
    if (speed == 0 && (spin == 0 || round)) {
        return true;
    }
    if (!motion->keyframe_count) {
        return speed == 0 && period_divides_by(found->world, 2 * M_PI / spin);
    }
    double first = motion->keyframes[0].time;
    found->steady = fmax(found->steady, path->began + first);
    return motion->loop &&
           period_divides_by(found->world,
                             motion->keyframes[motion->keyframe_count - 1].time - first);
}

bool periodicity_begin(periodicity *found, const scenery *owner, silt_error *error) {
    const silt_world_desc *world = &owner->globals->domain;
    *found = (periodicity){.world = world, .error = error};
    if (world->period == 0) {
        return NEVER(found, "the world has no period");
    }
    double now = owner->globals->time;
    double next = period_began(world, now) + (period_phase(world, now) > 0 ? world->period : 0);
    found->steady = fmax(next, world->period_start);
    EACH (silt_collider, collider, owner->colliders) {
        const char *fault =
            collider->desc.mass > 0 ? "is dynamic"
            : !path_repeats(found, &collider->path, collider->desc.shape == SILT_SHAPE_SPHERE)
                ? "moves in a way that does not repeat in that time"
                : NULL;
        if (fault) {
            return NEVER(found, "collider %u '%s' %s", collider->id, collider->desc.name, fault);
        }
    }
    return true;
}

// One that has ended would leave a loop without the particles that those frames had.
static const char *fault_of(periodicity *found, const silt_emitter *emitter) {
    const silt_emitter_desc *desc = &emitter->desc;
    found->lifetime = fmax(found->lifetime, desc->lifetime[1]);
    if (desc->lifetime[1] == 0) {
        return "gives its particles no `lifetime`";
    }
    if (emitter_births_in_period(emitter) == 0 &&
        emitter->path.began + desc->start < found->world->period_start) {
        return "makes no particles in that time";
    }
    return path_repeats(found, &emitter->path, false)
               ? NULL
               : "moves in a way that does not repeat in that time";
}

// No period brings back what no emitter made.
static bool all_are_reborn(periodicity *found, particle_set *set) {
    if (set->summary.stats.count == 0) {
        return true;
    }
    if (!gpu_has_field(&set->data, GPU_FIELD_EMITTER) ||
        particles_reduce(set, "emitter", SILT_MIN) == 0 ||
        particles_reduce(set, "lifetime", SILT_MIN) == 0) {
        return NEVER(found,
                     "group '%s' has particles that are not from an emitter with a `lifetime`",
                     set->name);
    }
    found->lifetime = fmax(found->lifetime, particles_reduce(set, "lifetime", SILT_MAX));
    return true;
}

bool periodicity_add_group(periodicity *found, particle_set *set, const emission *sources,
                           const gpu_params *params, bool independent, bool touches) {
    if (!independent) {
        return NEVER(found, "the particles of group '%s' act on each other", set->name);
    }
    for (uint32_t i = 0; i < params->count; i++) {
        const silt_param *param = &params->table[i];
        if ((param->flags & SILT_PARAM_INTERACTS) && params->values[i][0] != 0) {
            return NEVER(found, "the particles of group '%s' act on each other, through `%s`",
                         set->name, param->name);
        }
    }
    if (touches) {
        return NEVER(found, "group '%s' touches another", set->name);
    }
    EACH (silt_emitter, emitter, sources->emitters) {
        const char *fault = fault_of(found, emitter);
        if (fault) {
            return NEVER(found, "an emitter of group '%s' %s", set->name, fault);
        }
    }
    return all_are_reborn(found, set);
}
