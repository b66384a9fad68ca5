#include "periodicity.h"

#include "base/period.h"
#include "engine/particles/diagnosis.h"
#include "engine/scenery/collider.h"
#include "engine/scenery/force.h"

#define NEVER(found, ...) silt_fail((found)->error, SILT_ERROR_UNSUPPORTED, __VA_ARGS__)

bool period_check(const silt_world_desc *world, silt_error *error) {
    return ((world->period == 0 || (world->period >= 1e-4 && world->period <= 1e6)) &&
            isfinite(world->period_start)) ||
           silt_fail(error, SILT_ERROR_INPUT,
                     "a period must be 0, or from 0.0001 to 1e6 seconds with a finite start, not "
                     "%g from %g",
                     world->period, world->period_start);
}

static bool track_repeats(periodicity *found, const track *curve, double began) {
    if (!track_changes(curve, (interval){found->world->period_start - began, INFINITY}) &&
        !curve->loop) {
        return true;
    }
    double first = curve->keys[0].time;
    found->steady = fmax(found->steady, began + first);
    return !track_changes(curve, ALL_TIME) ||
           (curve->loop &&
            period_divides_by(found->world, curve->keys[curve->count - 1].time - first));
}

bool periodicity_add_animations(periodicity *found, const animator *all, double began) {
    EACH (animation_channel, one, all->channels) {
        if (!track_repeats(found, &one->curve, began)) {
            return NEVER(found, "the keyframes of `%s` do not repeat in that time", one->key);
        }
    }
    return true;
}

static bool path_repeats(periodicity *found, const trajectory *path, bool round) {
    if (path->by_hand) {
        found->steady += path->pending ? found->world->period : 0;
        return true;
    }
    dvec3 velocity;
    dvec3 spin;
    trajectory_start_velocity(path, &velocity, &spin);
    bool returns = path->position.count ? track_repeats(found, &path->position, path->began)
                                        : length(velocity) == 0;
    bool turns_back =
        path->rotation.count
            ? track_repeats(found, &path->rotation, path->began)
            : length(spin) == 0 || period_divides_by(found->world, 2 * M_PI / length(spin));
    return returns && (round || turns_back);
}

static bool shape_repeats(periodicity *found, const pooled_mesh *pooled) {
    if (!pooled_deforms(pooled)) {
        return true;
    }
    const deformation *shape = pooled->changing;
    const silt_mesh_info *info = &shape->rest->info;
    found->steady += shape->pending ? found->world->period : 0;
    return info->pose_count == 1 ||
           (shape->rest->loops ? period_divides_by(found->world, info->duration)
                               : shape->began + info->duration <= found->world->period_start);
}

static const char *fault_of_motion(periodicity *found, const trajectory *path, bool round,
                                   const pooled_mesh *pooled) {
    return !path_repeats(found, path, round) ? "moves in a way that does not repeat in that time"
           : !shape_repeats(found, pooled)   ? "deforms in a way that does not repeat in that time"
                                             : NULL;
}

static bool forces_repeat(periodicity *found, const scenery *owner) {
    EACH (silt_force, force, owner->forces) {
        double begins = found->world->period_start - force->began;
        if (force->desc.stop <= begins) {
            continue;
        }
        if (force->desc.start > begins || force->desc.stop < silt_force_defaults().stop) {
            return NEVER(found, "the force '%s' starts or stops", force->desc.name);
        }
        if (!periodicity_add_animations(found, &force->animated, force->began)) {
            return false;
        }
    }
    return true;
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
            collider->desc.mass > 0
                ? "is dynamic"
                : fault_of_motion(found, &collider->path, collider->desc.shape == SILT_SHAPE_SPHERE,
                                  collider->pooled);
        if (fault) {
            return NEVER(found, "collider %u '%s' %s", collider->id, collider->desc.name, fault);
        }
        if (!periodicity_add_animations(found, &collider->animated, collider->path.began)) {
            return false;
        }
    }
    return forces_repeat(found, owner);
}

// One that has ended would leave a loop without the particles that those frames had.
static const char *fault_of(periodicity *found, const silt_emitter *emitter) {
    const silt_emitter_desc *desc = &emitter->desc;
    silt_emitter_desc longest = *desc;
    animator_sample(&emitter->animated, &longest, SAMPLE_PEAK, ALL_TIME);
    if (desc->lifetime[1] == 0) {
        return "gives its particles no `lifetime`";
    }
    if (is_sub_emitter(emitter)) {
        found->descent += longest.lifetime[1];
        bool steady = emitter->path.began + desc->start <= found->world->period_start &&
                      desc->stop >= silt_emitter_defaults().stop &&
                      !animator_find(&emitter->animated, "rate");
        return steady ? NULL : "is a sub-emitter that starts, stops or changes its rate";
    }
    found->lifetime = fmax(found->lifetime, longest.lifetime[1]);
    if (emitter_births_in_period(emitter) == 0 &&
        emitter->path.began + desc->start < found->world->period_start) {
        return "makes no particles in that time";
    }
    return fault_of_motion(found, &emitter->path, false, emitter->pooled);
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
                           const gpu_params *params, const animator *animated, bool independent,
                           bool touches) {
    if (!independent) {
        return NEVER(found, "the particles of group '%s' act on each other", set->name);
    }
    for (uint32_t i = 0; i < params->count; i++) {
        const silt_param *param = &params->table[i];
        if ((param->flags & SILT_PARAM_INTERACTS) &&
            (params->values[i][0] != 0 || animator_find(animated, param->name))) {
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
        if (is_sub_emitter(emitter) && !list_add(&found->sub_emitters, emitter)) {
            return silt_out_of_memory(found->error);
        }
    }
    return periodicity_add_animations(found, animated, 0) && all_are_reborn(found, set);
}

// One whose parents are no children of those that are left, or NULL.
static silt_emitter *find_eldest(const list *sub_emitters) {
    EACH (silt_emitter, emitter, *sub_emitters) {
        bool eldest = true;
        EACH (silt_emitter, other, *sub_emitters) {
            eldest &= strcmp(other->target->name, emitter->desc.from) != 0;
        }
        if (eldest) {
            return emitter;
        }
    }
    return NULL;
}

bool periodicity_end(periodicity *found, bool repeats, double *time) {
    for (silt_emitter *eldest = NULL; (eldest = find_eldest(&found->sub_emitters));) {
        list_remove(&found->sub_emitters, eldest);
    }
    const silt_emitter *left = list_at(&found->sub_emitters, 0);
    repeats = repeats && (!left || NEVER(found, "group '%s' has children from a chain with no end",
                                         left->target->name));
    list_free(&found->sub_emitters);
    *time = repeats ? found->steady + found->lifetime + found->descent : INFINITY;
    return repeats;
}
