// Reading `{keyframes, ease, loop}` in place of a value, and giving it to a world.
#pragma once

#include "values.h"

#include <float.h>

typedef struct scene_animation scene_animation;
struct scene_animation {
    const node *at;
    char key[2 * SILT_NAME_MAX]; // as the world knows it
    silt_animation desc;
    silt_value_keyframe *keyframes; // the descriptor's
    scene_animation *next;
};

// Reads those of `keys`, up to one without a name, that the map animates, and adds them to `all`
// under their names after `prefix`. From then on, each reads as its first keyframe's value.
void read_animations(reader *in, const node *map, const char *prefix, const animated_key *keys,
                     scene_animation **all);
// The same for one value, which may be NULL, with a reader of the caller's for its keyframes.
typedef void value_read_fn(reader *in, const node *value, const void *how, double result[3]);
void read_animation(reader *in, node *map, const char *prefix, value_read_fn *read, const void *how,
                    scene_animation **all);
// An animation with room for this many keyframes, and the `ease` and `loop` of the map. NULL after
// a failure.
scene_animation *add_animation(reader *in, const node *map, const char *key, size_t count,
                               silt_ease ease, scene_animation **all);
scene_animation *find_animation(scene_animation *all, const char *key); // or NULL
void drop_animation(scene_animation **all, const char *key);

// Calls one of the silt_..._animate functions for each, and names the line of any that fails.
#define APPLY_ANIMATIONS(in, all, animate, thing)                                                  \
    for (const scene_animation *one = (all); one && reader_ok(in); one = one->next) {              \
        silt_error refusal;                                                                        \
        if (!animate(thing, one->key, &one->desc, &refusal)) {                                     \
            reader_fail_from(in, one->at, &refusal);                                               \
        }                                                                                          \
    }
