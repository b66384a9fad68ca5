// The start values that a source gives to fields.
#include "scene.h"

#include "io/number.h"

#include <float.h>
#include <math.h>

// The solver's own fields follow the engine's.
static const silt_field *own_field(const scene_group *group, size_t index) {
    return silt_solver_field(group->solver, SILT_ENGINE_FIELDS + index);
}

static size_t list_fields(const scene_group *group, const char **keys) {
    size_t count = 0;
    for (const silt_field *field = NULL; (field = own_field(group, count)); count++) {
        keys[count] = field->name;
    }
    return count;
}

void check_source_keys(reader *in, const scene_group *group, const node *source,
                       const char *const *own) {
    const char *keys[2 * POINT_CLOUD_FIELDS] = {0};
    size_t count = list_fields(group, keys);
    read_map(in, node_find(source, "fields"), keys);
    keys[count] = "color"; // whatever the solver calls that field
    count += wants_mesh_colors(source);
    append_keys(keys, append_keys(keys, count, source_keys), own);
    read_map(in, source, keys);
}

static void fill_field(reader *in, const silt_field *field, const word start[3],
                       point_cloud *particles) {
    size_t words = words_of(field);
    word *values = point_cloud_field(particles, field->name, words, sticky_slot(&in->errors));
    for (size_t i = 0; values && i < particles->count; i++) {
        memcpy(&values[i * words], start, words * sizeof *start);
    }
}

void read_start_value(reader *in, const node *value, const silt_field *field,
                      point_cloud *particles) {
    word start[3] = {0};
    float vector[3] = {0};
    double number = 0;
    bool color = field->flags & SILT_FIELD_COLOR;
    if (color                        ? !read_color(in, value, vector)
        : field->type == SILT_VECTOR ? !read_vector(in, value, vector)
                                     : !read_number(in, value, -FLT_MAX, FLT_MAX, &number)) {
        return;
    }
    for (int channel = 0; color && channel < 3; channel++) {
        number = 256 * (channel ? number : 1) + roundf(255 * vector[channel]);
    }
    if (field->type == SILT_VECTOR) {
        memcpy(start, vector, sizeof start);
    } else if (!word_from_number(field->type, number, start)) {
        reader_fail(in, value, "expected a 32-bit whole number%s",
                    field->type == SILT_UINT ? " from 0" : "");
    }
    fill_field(in, field, start, particles);
}

// An int field that is named as a choice parameter takes its words too. They count from 1, since 0
// is what a particle has whose source says nothing. Returns whether the value is such a word.
static bool read_start_word(reader *in, const scene_group *group, const node *value,
                            const silt_field *field, point_cloud *particles) {
    double number = 0;
    if (field->type != SILT_INT || !value || !is_given(in, value) || value->kind != NODE_SCALAR ||
        parse_number(value->text, &number)) {
        return false;
    }
    const silt_param *param = NULL;
    for (size_t i = 0; (param = silt_solver_param(group->solver, i)); i++) {
        if (param->type == SILT_CHOICE && strcmp(param->name, field->name) == 0) {
            double choice[3] = {0};
            word start[3] = {0};
            read_param(in, value, param, choice);
            word_from_number(field->type, choice[0] + 1, start);
            fill_field(in, field, start, particles);
            return true;
        }
    }
    return false;
}

// A field that has the name of one of the source's keys can be given only under `fields`.
void read_field_values(reader *in, const scene_group *group, const node *source,
                       const char *const *own, point_cloud *particles) {
    const silt_field *field = NULL;
    for (size_t f = 0; (field = own_field(group, f)); f++) {
        const node *value = node_find(node_find(source, "fields"), field->name);
        if (!value && !has_key(own, field->name) && !has_key(source_keys, field->name)) {
            value = node_find(source, field->name);
        }
        bool from_mesh = value == node_find(source, "color") && wants_mesh_colors(source);
        if (!from_mesh && !read_start_word(in, group, value, field, particles)) {
            read_start_value(in, value, field, particles);
        }
    }
}
