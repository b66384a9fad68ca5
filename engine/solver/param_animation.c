#include "param_animation.h"

#include "param_values.h"

static bool is_animatable(const silt_param *param) {
    return param->type <= SILT_INT && !(param->flags & (SILT_PARAM_DERIVED | SILT_PARAM_SOURCE));
}

static dvec3 value_for(const silt_param *param, int dimensions, dvec3 value) {
    return param->type != SILT_VECTOR
               ? dvec3_of(param->type == SILT_INT ? round(value.x) : value.x, 0, 0)
               : dvec3_of(value.x, value.y, dimensions == 2 ? 0 : value.z);
}

bool params_animate(animator *all, const gpu_params *params, const char *solver, const char *name,
                    const silt_animation *animation, silt_error *error) {
    int index = find_param(params, name);
    if (index < 0 || !is_animatable(&params->table[index])) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "the %s solver has no parameter '%.64s' that is a number or a vector of "
                         "the group, and so can be animated",
                         solver, name);
    }
    if (!animation) {
        animator_remove(all, name);
        return true;
    }
    const silt_param *param = &params->table[index];
    track curve;
    bool sound = track_create(&curve, animation, NULL, NULL, error);
    for (uint32_t k = 0; sound && k < curve.count; k++) {
        dvec3 value = value_for(param, params->dimensions, curve.keys[k].value);
        sound = silt_param_check(param, value.at, error);
    }
    if (!sound) {
        track_free(&curve);
        return false;
    }
    return animator_put(all, (animatable){.key = name}, 0, curve, error);
}

void params_sample(const animator *all, gpu_params *params, double time) {
    EACH (animation_channel, one, all->channels) {
        int index = find_param(params, one->key);
        if (index < 0 || !is_animatable(&params->table[index])) {
            continue;
        }
        const silt_param *param = &params->table[index];
        dvec3 value = value_for(param, params->dimensions, track_at(&one->curve, time));
        if (silt_param_check(param, value.at, NULL)) {
            memcpy(params->values[index], value.at, sizeof value.at);
        }
    }
}
