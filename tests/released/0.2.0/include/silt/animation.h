// Values that change with time. See docs/animation.md.
#ifndef SILT_ANIMATION_H
#define SILT_ANIMATION_H

#include "scenery.h"

typedef enum silt_ease {
    SILT_EASE_LINEAR,
    SILT_EASE_SMOOTH, // a cubic that starts and ends at rest, and never overshoots
    SILT_EASE_STEP,   // each value holds until the next keyframe
} silt_ease;

// A number uses the first of `value`. For a range or a scale, that alone stands for all.
typedef struct silt_value_keyframe {
    double time;
    double value[3];
} silt_value_keyframe;

// The first value holds before the first keyframe. The last holds after the last, unless it loops.
typedef struct silt_animation {
    uint32_t size;
    silt_ease ease;
    const silt_value_keyframe *keyframes; // in order of time; copied
    uint32_t keyframe_count;
    uint32_t loop; // if not 0, the keyframes repeat
} silt_animation;

static inline silt_animation silt_animation_defaults(void) {
    silt_animation animation = {sizeof animation, SILT_EASE_LINEAR, NULL, 0, 0};
    return animation;
}

// Each of these animates the value that a scene calls `key`. A call that fails changes nothing, and
// lists the keys if that is not one. With NULL for the animation, the value stays as it is now.
// Setting it to anything else ends its animation too. Descriptors read as they are at the world's
// time.

// "gravity", in the world's time.
SILT_API bool silt_world_animate(silt_world *world, const char *key,
                                 const silt_animation *animation, silt_error *error);
// "params.NAME" or "style.NAME", in the world's time.
SILT_API bool silt_group_animate(silt_group *group, const char *key,
                                 const silt_animation *animation, silt_error *error);
SILT_API bool silt_group_is_animated(const silt_group *group, const char *key);
// For these three, times count from when the thing was added.
SILT_API bool silt_collider_animate(silt_collider *collider, const char *key,
                                    const silt_animation *animation, silt_error *error);
SILT_API bool silt_emitter_animate(silt_emitter *emitter, const char *key,
                                   const silt_animation *animation, silt_error *error);
SILT_API bool silt_force_animate(silt_force *force, const char *key,
                                 const silt_animation *animation, silt_error *error);

// Sets the clock of a new, empty world to `-seconds`. The times of what is added before time 0
// still count from 0, so an emitter needs a negative `start` to run before then.
SILT_API bool silt_world_set_preroll(silt_world *world, double seconds, silt_error *error);
// Steps it up to time 0, in equal frames of at most `seconds`. It is then at frame 0.
SILT_API bool silt_world_run_preroll(silt_world *world, double seconds, silt_error *error);

#endif
