#include "animator.h"

#include "allocate.h"
#include "text.h"

#include <float.h>

// Nothing can be met at a scale of 0, so that stands for this share of the track's largest.
static const double least_scale = 1e-4;

static int count_of(value_form form, int dimensions) {
    return form <= VALUE_DOUBLE   ? 1
           : form <= VALUE_RANGE  ? 2
           : form == VALUE_TRIPLE ? 3
                                  : dimensions;
}

static void store(animatable member, int count, void *object, dvec3 value) {
    void *at = (char *)object + member.offset;
    for (int k = 0; k < count; k++) {
        if (member.form == VALUE_DOUBLE) {
            ((double *)at)[k] = value.at[k];
        } else {
            ((float *)at)[k] = (float)value.at[k];
        }
    }
}

typedef struct shaping {
    value_form form;
    int count;
    double least; // of a scale
} shaping;

static dvec3 shape_value(dvec3 given, const void *user) {
    const shaping *as = user;
    bool spreads = (as->form == VALUE_RANGE || as->form == VALUE_SCALE) && given.y == 0 &&
                   (as->count == 2 || given.z == 0);
    dvec3 value = {0};
    for (int k = 0; k < as->count; k++) {
        value.at[k] = given.at[spreads ? 0 : k];
        value.at[k] = value.at[k] >= 0 ? fmax(value.at[k], as->least) : value.at[k];
    }
    return value;
}

static bool make_track(track *made, shaping as, const silt_animation *animation,
                       silt_error *error) {
    if (!track_create(made, animation, shape_value, &as, error)) {
        return false;
    }
    if (as.form != VALUE_SCALE) {
        return true;
    }
    dvec3 least;
    dvec3 most;
    track_bounds(made, ALL_TIME, &least, &most);
    track_free(made);
    as.least = least_scale * fmax(fmax(most.x, most.y), most.z);
    return no_fault(fmin(fmin(least.x, least.y), least.z) < 0 || as.least == 0
                        ? "an animated scale cannot be negative, or always 0"
                        : NULL,
                    error) &&
           track_create(made, animation, shape_value, &as, error);
}

static bool refuse_key(const animatable_type *type, const char *key, silt_error *error) {
    text known = {0};
    text_add(&known, "%s", type->other_keys ? type->other_keys : "");
    for (const animatable *member = type->members; member->key; member++) {
        text_add(&known, "%s%s", known.length ? ", " : "", member->key);
    }
    silt_fail(error, SILT_ERROR_INPUT, "%s cannot animate '%.64s'; it can animate: %s", type->noun,
              key, text_get(&known));
    text_free(&known);
    return false;
}

static bool check_keys(const animatable_type *type, const void *object, int dimensions,
                       animatable member, const track *curve, silt_error *error) {
    void *trial = duplicate(object, 1, type->size);
    bool sound = trial || silt_out_of_memory(error);
    for (uint32_t k = 0; sound && k < curve->count; k++) {
        store(member, count_of(member.form, dimensions), trial, curve->keys[k].value);
        const char *fault = !(length(curve->keys[k].value) <= FLT_MAX) ? "it is too large"
                            : type->fault_of ? type->fault_of(trial, dimensions)
                                             : NULL;
        sound = !fault || silt_fail(error, SILT_ERROR_INPUT, "at the keyframe of `%s` at %g s, %s",
                                    member.key, curve->keys[k].time, fault);
    }
    free(trial);
    return sound;
}

bool animator_set(animator *all, const animatable_type *type, const void *object, int dimensions,
                  const char *key, const silt_animation *animation, silt_error *error) {
    const animatable *member = type->members;
    while (member->key && strcmp(member->key, key) != 0) {
        member++;
    }
    if (!member->key) {
        return refuse_key(type, key, error);
    }
    if (!animation) {
        animator_remove(all, key);
        return true;
    }
    track curve;
    int count = count_of(member->form, dimensions);
    if (!make_track(&curve, (shaping){member->form, count, 0}, animation, error) ||
        !check_keys(type, object, dimensions, *member, &curve, error)) {
        track_free(&curve);
        return false;
    }
    return animator_put(all, *member, count, curve, error);
}

static animation_channel *find_channel(const animator *all, const char *key) {
    EACH (animation_channel, one, all->channels) {
        if (strcmp(one->key, key) == 0) {
            return one;
        }
    }
    return NULL;
}

bool animator_put(animator *all, animatable member, int count, track curve, silt_error *error) {
    animation_channel *one = find_channel(all, member.key);
    one = one ? one : list_new(&all->channels, sizeof *one, error);
    if (!one) {
        track_free(&curve);
        return false;
    }
    track_free(&one->curve);
    *one = (animation_channel){.member = {one->key, member.offset, member.form}, count, curve};
    snprintf(one->key, sizeof one->key, "%s", member.key);
    return true;
}

static void remove_channel(animator *all, animation_channel *one) {
    track_free(&one->curve);
    list_delete(&all->channels, one);
}

void animator_remove(animator *all, const char *key) {
    animation_channel *one = find_channel(all, key);
    if (one) {
        remove_channel(all, one);
    }
}

void animator_remove_changed(animator *all, const void *before, const void *after) {
    for (size_t i = all->channels.count; i-- > 0;) {
        animation_channel *one = all->channels.items[i];
        size_t at = one->member.offset;
        size_t size = one->member.form == VALUE_DOUBLE ? sizeof(double) : sizeof(float);
        if (memcmp((const char *)before + at, (const char *)after + at,
                   (size_t)one->count * size) != 0) {
            remove_channel(all, one);
        }
    }
}

void animator_free(animator *all) {
    while (all->channels.count) {
        remove_channel(all, all->channels.items[0]);
    }
    list_free(&all->channels);
}

const track *animator_find(const animator *all, const char *key) {
    const animation_channel *one = find_channel(all, key);
    return one ? &one->curve : NULL;
}

bool animator_changes(const animator *all, interval time) {
    bool changes = false;
    EACH (animation_channel, one, all->channels) {
        changes |= track_changes(&one->curve, time);
    }
    return changes;
}

static dvec3 peak_of(const track *curve, interval time) {
    dvec3 least;
    dvec3 most;
    track_bounds(curve, time, &least, &most);
    for (int axis = 0; axis < 3; axis++) {
        most.at[axis] = -least.at[axis] > most.at[axis] ? least.at[axis] : most.at[axis];
    }
    return most;
}

void animator_sample(const animator *all, void *object, sampling how, interval time) {
    EACH (animation_channel, one, all->channels) {
        store(one->member, one->count, object,
              how == SAMPLE_PEAK   ? peak_of(&one->curve, time)
              : how == SAMPLE_MEAN ? track_mean(&one->curve, time)
                                   : track_at(&one->curve, (time.start + time.end) / 2));
    }
}
