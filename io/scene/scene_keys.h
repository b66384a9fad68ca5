// The keys and words of a scene. The readers check against these tables, and io/schema publishes
// them. Each ends with NULL, or with a row that has no name.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_STOPS = 30, LONGEST_SHUTTER = 4, MAX_FRAMES = 100000000 };

typedef enum value_kind {
    AS_NUMBER,
    AS_RATE, // a number that grows with a benchmark
    AS_RANGE,
    AS_PAIR,
    AS_VECTOR,
    AS_DIRECTION, // three numbers, even in 2D
    AS_POINT,
    AS_ANGLES,
    AS_SCALE,
    AS_COLOR,
} value_kind;

// A key that may have keyframes.
typedef struct animated_key {
    const char *key;
    value_kind kind;
    double min, max; // of a number, or the least of a range
} animated_key;

// A word such as a collider's `shape`, which decides what other keys its map has.
typedef struct scene_kind {
    const char *word;
    int code;
    const char *const *keys;
} scene_kind;

enum { FILL_BOX, FILL_SPHERE, FILL_MESH, FILL_CYLINDER, FILL_IMAGE };
enum {
    FORCE_DRAG,
    FORCE_WIND,
    FORCE_ATTRACTOR,
    FORCE_REPELLER,
    FORCE_VORTEX,
    FORCE_TURBULENCE,
    FORCE_FIELD,
    FORCE_SURFACE,
    FORCE_HOME,
};

// The codes of the other three are those of the public enums.
extern const scene_kind fill_kinds[], force_kinds[], collider_kinds[], emitter_kinds[],
    probe_kinds[];

extern const char *const top_keys[], *const domain_keys[], *const bench_keys[];
extern const char *const floor_keys[], *const shutter_keys[], *const environment_keys[];
extern const char *const camera_keys[], *const camera_keyframe_keys[];
extern const char *const flat_camera_keys[], *const flat_camera_keyframe_keys[]; // in 2D
extern const char *const group_keys[], *const pin_keys[], *const touch_keys[];
extern const char *const style_keys[], *const life_keys[], *const flipbook_keys[];
extern const char *const mesh_keys[], *const pose_keys[], *const burst_keys[];
extern const char *const animation_keys[], *const keyframe_keys[];
// Those of any source but a generated one, and those of these two kinds.
extern const char *const source_keys[], *const file_keys[], *const generated_keys[];
enum { FILE_KEYS_NEVER_FIELDS = 4 }; // a solver's field may take the name of any after these

extern const animated_key world_animated[], picture_animated[], plain_floor_animated[],
    floor_animated[], environment_animated[], camera_animated[], style_animated[],
    motion_animated[], collider_animated[], emitter_animated[], force_animated[];

// A word's index is its value in the public enum, where there is one.
extern const char *const flag_words[]; // false and true by turns
extern const char *const wall_words[], *const ease_words[], *const projection_words[];
extern const char *const tonemap_words[]; // the last is another name for filmic
extern const char *const draw_words[], *const blend_words[], *const colormap_words[];
extern const char *const field_type_words[], *const model_words[];
extern const char *const space_words[], *const event_words[], *const vectors_words[];

// Those whose value names a file.
extern const char *const path_keys[];

bool has_key(const char *const *keys, const char *name); // which may be NULL
// Puts `more` after the first `count` of `keys`, and returns how many there are then.
size_t append_keys(const char **keys, size_t count, const char *const *more);
