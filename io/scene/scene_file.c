// Reading a source that is a particle file.
#include "scene_shapes.h"

#include "base/os/file.h"
#include "io/particles/column_names.h"

bool is_file_source(const reader *in, const node *map) {
    return is_given(in, node_find(map, "file")) && !is_given(in, node_find(map, "fill")) &&
           !is_given(in, node_find(map, "emit")) && !is_given(in, node_find(map, "generate"));
}

// A solver may have a field of that name, whose start value is never a map.
const node *file_key(const scene_group *group, const node *map, const char *key) {
    const node *value = node_find(map, key);
    const silt_field *field = NULL;
    for (size_t i = SILT_ENGINE_FIELDS; value && (field = silt_solver_field(group->solver, i));
         i++) {
        if (value->kind != NODE_MAP && !(field->flags & SILT_FIELD_EXTRA) &&
            !strcmp(field->name, key)) {
            return NULL;
        }
    }
    return value;
}

static void read_column_choices(reader *in, const node *map, import_desc *desc) {
    const char *keys[MAX_QUANTITIES + 1] = {0};
    for (size_t q = 0; q < MAX_QUANTITIES; q++) {
        keys[q] = quantity_name(desc->solver, q);
    }
    column_choice *choices =
        read_map(in, map, keys) ? reader_allocate(in, map->count + 1, sizeof *choices) : NULL;
    for (const node *item = choices ? map->first : NULL; item; item = item->next) {
        choices[desc->choice_count].quantity = item->key;
        desc->choice_count += read_text(in, item, &choices[desc->choice_count].column);
    }
    desc->choices = choices;
}

import_desc describe_file(reader *in, const scene_group *group, const node *map) {
    import_desc desc = {.solver = group->solver,
                        .dimensions = in->dimensions,
                        .max_particles = (uint32_t)(in->desc->max_particles - in->particles),
                        .warn = in->desc->warn,
                        .user = in->desc->user};
    read_column_choices(in, file_key(group, map, "columns"), &desc);
    read_text(in, node_find(map, "group"), &desc.group);
    desc.path = read_path(in, node_find(map, "file"));
    return desc;
}

bool import_file(reader *in, const node *map, const import_desc *desc, point_cloud *particles) {
    silt_error cause;
    if (desc->path && !(os_has_extension(desc->path, ".ply") ? import_ply : import_csv)(
                          desc, particles, &cause)) {
        reader_fail_from(in, map, &cause);
    }
    return reader_ok(in);
}

// Only positions and velocities are stretched. Any other vector is taken for a direction.
static void move_vectors(const silt_solver *solver, pose at, dvec3 scale, point_cloud *particles) {
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(solver, f)); f++) {
        float *values =
            field->type == SILT_VECTOR ? (float *)point_cloud_find(particles, field->name) : NULL;
        dvec3 shift = strcmp(field->name, "position") == 0 ? at.position : dvec3_of(0, 0, 0);
        for (size_t i = 0; values && i < particles->count; i++) {
            dvec3 v = from_floats(&values[3 * i]);
            to_floats(vadd(shift, rotate(at.rotation, f < SILT_ENGINE_FIELDS ? vmul(scale, v) : v)),
                      &values[3 * i]);
        }
    }
}

static void multiply(point_cloud *particles, const char *field, double factor) {
    word *values = point_cloud_find(particles, field);
    for (size_t i = 0; values && i < particles->count; i++) {
        values[i].real = (float)(factor * values[i].real);
    }
}

// Radii take the least of the scales, so that no particles come to overlap, and keep their density.
static void place(reader *in, const scene_group *group, const node *map, point_cloud *particles) {
    float position[3] = {0};
    float degrees[3] = {0};
    float scale[3] = {1, 1, 1};
    const node *keys[] = {file_key(group, map, "position"), file_key(group, map, "rotation"),
                          file_key(group, map, "scale")};
    if (!keys[0] && !keys[1] && !keys[2]) {
        return;
    }
    read_point(in, keys[0], position);
    read_angles(in, keys[1], degrees);
    read_scale(in, keys[2], scale);
    double least = fminf(fminf(fabsf(scale[0]), fabsf(scale[1])), fabsf(scale[in->dimensions - 1]));
    if (least == 0) {
        reader_fail(in, keys[2], "it cannot be 0");
    }
    pose at = {from_floats(position), from_euler(vscale(from_floats(degrees), M_PI / 180))};
    move_vectors(group->solver, at, from_floats(scale), particles);
    multiply(particles, "radius", least);
    multiply(particles, "mass", pow(least, in->dimensions));
}

const char *const *read_file(reader *in, const scene_group *group, const node *map,
                             point_cloud *particles) {
    size_t known = 0;
    while (file_keys[known]) {
        known++;
    }
    const char **keys = reader_allocate(in, known + 1, sizeof *keys);
    if (!keys) {
        return NULL;
    }
    for (size_t i = 0, count = 0; i < known; i++) {
        if (i < FILE_KEYS_NEVER_FIELDS ||
            file_key(group, map, file_keys[i]) == node_find(map, file_keys[i])) {
            keys[count++] = file_keys[i];
        }
    }
    check_source_keys(in, group, map, keys);
    import_desc desc = describe_file(in, group, map);
    for (const scene_file *file = group->files; file; file = file->earlier) {
        if (file->at == map) {
            desc.kept = file->kept;
            desc.kept_count = file->desc.kept_count;
        }
    }
    if (import_file(in, map, &desc, particles) && particles->count == 0) {
        reader_warn(in, map, "%s has no rows of particles", desc.path);
    }
    in->particles += particles->count;
    place(in, group, map, particles);
    return keys;
}
