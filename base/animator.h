// The tracks that animate the members of one struct.
#pragma once

#include "list.h"
#include "track.h"

typedef enum value_form {
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_PAIR,   // of floats, as are all below
    VALUE_RANGE,  // a pair, for which one number may stand
    VALUE_TRIPLE, // a colour or a rotation
    VALUE_VECTOR, // a number for each dimension
    VALUE_SCALE,  // a vector, for which one number may stand; see least_scale
} value_form;

typedef struct animatable {
    const char *key; // as a scene has it
    size_t offset;
    value_form form;
} animatable;

// A kind of struct.
typedef struct animatable_type {
    const char *noun;
    size_t size;
    const animatable *members;                                   // up to one without a key
    const char *(*fault_of)(const void *object, int dimensions); // or NULL
    const char *other_keys; // for a message: any that its owner animates by other means
} animatable_type;

typedef struct animation_channel {
    char key[2 * SILT_NAME_MAX];
    animatable member; // with that key
    int count;         // of its numbers
    track curve;
} animation_channel;

typedef struct animator {
    list channels;
} animator;

// Which one value stands for a stretch of time.
typedef enum sampling {
    SAMPLE_MIDDLE,
    SAMPLE_MEAN,
    SAMPLE_PEAK, // of each number, the furthest from 0
} sampling;

// Replaces a key's track, or with NULL removes it. It fails, and changes nothing, if any keyframe
// would give `object` a fault.
bool animator_set(animator *all, const animatable_type *type, const void *object, int dimensions,
                  const char *key, const silt_animation *animation, silt_error *error);
// The same, with no checks. It takes the track over, even if it fails.
bool animator_put(animator *all, animatable member, int count, track curve, silt_error *error);
void animator_remove(animator *all, const char *key);
// Ends the animation of each member that differs between the two.
void animator_remove_changed(animator *all, const void *before, const void *after);
void animator_free(animator *all);

const track *animator_find(const animator *all, const char *key); // or NULL
bool animator_changes(const animator *all, interval time);
void animator_sample(const animator *all, void *object, sampling how, interval time);
