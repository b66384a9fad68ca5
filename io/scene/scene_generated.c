// Reading a source that the group's solver generates.
#include "scene.h"

#include <math.h>

enum { MAX_KEYS = 132 };

// Resizing a benchmark scales `count`, and the vectors that are lengths.
static void resize(const reader *in, const silt_param *param, double value[3]) {
    bool place = param->type == SILT_VECTOR && param->unit && strcmp(param->unit, "m") == 0;
    for (int axis = 0; place && axis < 3; axis++) {
        value[axis] *= in->length_scale;
    }
    if (param->type == SILT_INT && strcmp(param->name, "count") == 0) {
        value[0] = ceil(value[0] * in->count_scale);
    }
}

void read_generated(reader *in, const scene_group *group, scene_source *made) {
    const node *what = node_find(made->at, "generate");
    const char *generates = silt_solver_generates(group->solver);
    if (!generates) {
        reader_fail(in, what, "the %s solver generates nothing", silt_solver_name(group->solver));
    }
    read_word(in, what, (const char *const[]){generates, NULL}, &(int){0});

    const char *keys[MAX_KEYS] = {"generate", "seed"};
    scene_param *next = made->generated = reader_allocate(in, MAX_KEYS, sizeof *next);
    const silt_param *param = NULL;
    for (size_t i = 0, count = 2; next && (param = silt_solver_param(group->solver, i)); i++) {
        if (param->flags & SILT_PARAM_SOURCE) {
            keys[count++] = next->name = param->name;
            memcpy(next->value, param->value, sizeof next->value);
            read_param(in, node_find(made->at, param->name), param, next->value);
            resize(in, param, next++->value);
        }
    }
    read_map(in, made->at, keys);
    uint32_t seed = 0;
    read_count(in, node_find(made->at, "seed"), 0, UINT32_MAX, &seed);
    made->seed += seed;
    made->radius = group->radius[1];
}
