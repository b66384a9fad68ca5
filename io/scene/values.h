// Typed reading of a scene's values.
//
// The first failure sticks, and later calls do nothing. Each function takes the value's node, which
// may be NULL or null: then the result keeps its default. They return whether they set it.
#pragma once

#include "base/error.h"
#include "io/yaml/yaml_tree.h"
#include "scene_keys.h"

#include <silt/io.h>

typedef struct reader {
    const silt_scene_desc *desc;
    sticky_error errors;
    int dimensions;
    double count_scale, length_scale; // 1, unless a benchmark is being resized
    tree *document;
    list *inputs;                // every path read so far
    double particles, triangles; // counted so far
    double preroll;              // s
    const silt_world *extended;  // or NULL: the world that this adds to
} reader;

static inline bool reader_ok(const reader *in) {
    return sticky_ok(&in->errors);
}

// Fails at a node, unless there is an earlier failure. Returns false.
#define reader_fail(in, at, ...) node_fail(at, sticky_slot(&(in)->errors), __VA_ARGS__)

// Zeroed memory that lasts as long as the scene. NULL after any failure.
void *reader_allocate(reader *in, size_t count, size_t size);
bool is_given(const reader *in, const node *value);
// Puts the node's place before an error that came from elsewhere.
void reader_fail_from(reader *in, const node *value, const silt_error *cause);
SILT_PRINTF(3) void reader_warn(const reader *in, const node *value, const char *format, ...);

// Checks that this is a map with no keys but `keys`, a list that ends with NULL. If `keys` is NULL,
// any will do.
bool read_map(reader *in, const node *value, const char *const *keys);
// A list, of things that go by this name. Returns room for `size` bytes of each, or NULL.
void *read_items(reader *in, const node *value, const char *name, size_t size);
// Likewise, a map of named things or a list of nameless ones.
void *read_collection(reader *in, const node *value, size_t size);
bool is_flag(const node *value);
bool read_flag(reader *in, const node *value, bool *result);
bool read_text(reader *in, const node *value, const char **result);
// One of `words`, a list that ends with NULL, in any letter case.
bool read_word(reader *in, const node *value, const char *const *words, int *index);
// The kind that the map's `key` names. Without one it fails with `missing`, and gives the first.
const scene_kind *read_kind(reader *in, const node *map, const char *key, const scene_kind *kinds,
                            const char *missing);
bool read_number(reader *in, const node *value, double min, double max, double *result);
bool read_float(reader *in, const node *value, double min, double max, float *result);
// A number of 0 or more, or else `true` for the usual amount and `false` for none.
void read_amount(reader *in, const node *value, float usual, float *result);
bool read_whole(reader *in, const node *value, double min, double max, double *result);
bool read_count(reader *in, const node *value, uint32_t min, uint32_t max, uint32_t *result);
bool read_floats(reader *in, const node *value, int count, float *result);
// A number, or a fraction such as 30000/1001.
void read_rate(reader *in, const node *value, double *fps);
// A keyframe's `time`, which must be later than `*time`.
void read_next_time(reader *in, const node *keyframe, double *time);
// As many numbers as the scene has dimensions.
bool read_vector(reader *in, const node *value, float result[3]);
// A vector that is a place, and so moves when a benchmark is resized.
bool read_point(reader *in, const node *value, float result[3]);
// In 2D, one number: the turn about z.
void read_angles(reader *in, const node *value, float degrees[3]);
// One number for every axis, or one each. A benchmark's resizing applies to it.
void read_scale(reader *in, const node *value, float scale[3]);
// A number, or [min, max].
bool read_range(reader *in, const node *value, double least, float result[2]);
bool read_positive_range(reader *in, const node *value, float result[2]);
// "#rrggbb", or three numbers from 0 to 1.
bool read_color(reader *in, const node *value, float result[3]);
bool read_param(reader *in, const node *value, const silt_param *param, double result[3]);
// A path relative to the scene's file, or to the current directory if it came from an override.
const char *read_path(reader *in, const node *value);                    // or NULL
bool is_provided(const reader *in, const char *path, silt_error *cause); // by `on_input`
const char *add_input(reader *in, const char *path); // returns the scene's own copy, or NULL

// A name from a scene, in the lower case that solvers and fields have.
const char *lower_name(const char *name, char lowered[2 * SILT_NAME_MAX]);
