#include "animate.h"

#include "engine/scenery/force.h"
#include "engine/solver/param_animation.h"

// A solver derives its constants and its step from its parameters when it plans. So while one
// changes, it plans this often. The usual frame rates divide this, and so share their parts.
static const double plans_a_second = 120, most_parts = 1000;

void animate_step(silt_world *world, sampling how, interval time) {
    animator_sample(&world->animated, &world->globals.domain, how, time);
    forces_sample(&world->scenery, how, time);
    EACH (silt_group, group, world->groups) {
        emission_sample(&group->sources, how, time);
    }
}

static void animate_all(silt_world *world, sampling how, interval time) {
    animate_step(world, how, time);
    EACH (silt_collider, collider, world->scenery.colliders) {
        collider_sample(collider, how, time);
    }
    EACH (silt_group, group, world->groups) {
        params_sample(&group->animated_params, &group->solver.params, (time.start + time.end) / 2);
    }
}

void animate_plan(silt_world *world, interval part) {
    animate_all(world, SAMPLE_PEAK, part);
}

void animate_settle(silt_world *world) {
    animate_all(world, SAMPLE_MIDDLE, instant(world->globals.time));
    EACH (silt_group, group, world->groups) {
        appearance_sample(&group->look, &group->animated_style, world->globals.time);
    }
}

uint32_t animate_count_parts(const silt_world *world, interval frame) {
    bool changes = false;
    EACH (silt_group, group, world->groups) {
        changes |=
            !group->particles.schema->follows && animator_changes(&group->animated_params, frame);
    }
    double parts = ceil((frame.end - frame.start) * plans_a_second - 1e-6);
    return changes ? (uint32_t)fmin(fmax(parts, 1), most_parts) : 1;
}

// A step in a value may fall between two parts, so the one before counts too. Gravity that changes
// can do work without end, as shaking does, and so is supplied as a force is.
void animate_predict(silt_group *group, interval part) {
    const silt_world *world = group->world;
    frame_plan *plan = &group->plan;
    interval lately = {2 * part.start - part.end, part.end};
    bool shakes = animator_changes(&world->animated, lately);
    plan->varies = shakes || forces_change(&world->scenery, group->name, lately);
    plan->changed |= plan->varies;
    plan->driven |= shakes;
    plan->supplied.acceleration += shakes ? length(from_floats(world->globals.domain.gravity)) : 0;
    if (animator_changes(&group->animated_params, lately)) {
        budget_excuse(&group->energy);
    }
}

bool silt_world_animate(silt_world *world, const char *key, const silt_animation *animation,
                        silt_error *error) {
    RETURN_IF_NULL(false, error, world, key);
    static const animatable members[] = {
        {"gravity", offsetof(silt_world_desc, gravity), VALUE_VECTOR}, {0}};
    static const animatable_type type = {"a world", sizeof(silt_world_desc), members, NULL, NULL};
    silt_world_desc *domain = &world->globals.domain;
    if (!animator_set(&world->animated, &type, domain, domain->dimensions, key, animation, error)) {
        return false;
    }
    animator_sample(&world->animated, domain, SAMPLE_MIDDLE, instant(world->globals.time));
    world->scenery.revision++;
    return true;
}

static const char *param_named_by(const char *key) {
    static const char prefix[] = "params.";
    return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

bool silt_group_animate(silt_group *group, const char *key, const silt_animation *animation,
                        silt_error *error) {
    RETURN_IF_NULL(false, error, group, key);
    const char *param = param_named_by(key);
    if (!(param
              ? params_animate(&group->animated_params, &group->solver.params,
                               group->solver.tables->desc.name, param, animation, error)
              : appearance_animate(&group->look, &group->animated_style, key, animation, error))) {
        return false;
    }
    if (param && group->history.steps > 0) {
        budget_excuse(&group->energy);
    }
    gpu_enter(group->world->gpu);
    animate_settle(group->world);
    return gpu_leave(group->world->gpu, error);
}

bool silt_group_is_animated(const silt_group *group, const char *key) {
    RETURN_IF_NULL(false, NULL, group, key);
    const char *param = param_named_by(key);
    return param ? animator_find(&group->animated_params, param)
                 : animator_find(&group->animated_style, key);
}
