// Reading a source that the group's solver generates.
#include "scene_shapes.h"

#include "base/text.h"

#include <math.h>

enum { MAX_KEYS = 136 };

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

// A vector may have a shorter form, by its flags.
static void read_key(reader *in, const node *value, const silt_param *param, double result[3]) {
    bool is_list = value && value->kind == NODE_LIST;
    bool flat = in->dimensions == 2;
    uint32_t forms = SILT_PARAM_UNIFORM | SILT_PARAM_LEVEL | (flat ? SILT_PARAM_ANGLES : 0U);
    bool has_forms = param->type == SILT_VECTOR && (param->flags & forms) && is_given(in, value);
    if (has_forms && (!is_list || (param->flags & SILT_PARAM_ANGLES))) {
        read_number(in, value, param->min, param->max, result);
        result[1] = param->flags & SILT_PARAM_UNIFORM ? result[0] : 0;
        result[2] = flat ? 0 : result[0];
    } else if (has_forms && is_list && (param->flags & SILT_PARAM_LEVEL) &&
               value->count + 1 == (size_t)in->dimensions) {
        result[1] = result[2] = 0;
        for (const node *item = value->first; item; item = item->next) {
            read_number(in, item, param->min, param->max, &result[item == value->first ? 0 : 2]);
        }
    } else {
        read_param(in, value, param, result);
    }
}

static const silt_generator *read_generator(reader *in, const silt_solver *solver,
                                            const node *what) {
    const char *names[MAX_KEYS] = {0};
    for (size_t i = 0; silt_solver_generator(solver, i); i++) {
        names[i] = silt_solver_generator(solver, i)->name;
    }
    if (!names[0]) {
        reader_fail(in, what, "the %s solver generates nothing", silt_solver_name(solver));
    }
    int index = 0;
    return read_word(in, what, names, &index) ? silt_solver_generator(solver, (size_t)index) : NULL;
}

void read_generated(reader *in, silt_scene *scene, const scene_group *group, scene_source *made) {
    made->generator = read_generator(in, group->solver, node_find(made->at, "generate"));
    if (!made->generator) {
        return;
    }
    bool takes_mesh = made->generator->flags & SILT_GENERATOR_TAKES_MESH;
    const char *keys[MAX_KEYS] = {0};
    size_t count = append_keys(keys, 0, generated_keys);
    count = takes_mesh ? append_keys(keys, count, mesh_keys) : count;
    scene_param *next = made->generated = reader_allocate(in, MAX_KEYS, sizeof *next);
    const silt_param *param = NULL;
    for (size_t i = 0; next && (param = silt_solver_param(group->solver, i)); i++) {
        if ((param->flags & SILT_PARAM_SOURCE) &&
            (!made->generator->keys || is_listed(made->generator->keys, param->name))) {
            keys[count++] = next->name = param->name;
            memcpy(next->value, param->value, sizeof next->value);
            read_key(in, node_find(made->at, param->name), param, next->value);
            resize(in, param, next++->value);
        }
    }
    keys[count] = NULL;
    read_map(in, made->at, keys);
    made->mesh = takes_mesh ? read_mesh(in, scene, made->at) : NULL;
    uint32_t seed = 0;
    read_count(in, node_find(made->at, "seed"), 0, UINT32_MAX, &seed);
    made->seed += seed;
    made->radius = group->radius[1];
}
