#include "set_archive.h"

#include "set_values.h"

#include <stdlib.h>

static void write_set(archive *file, gpu_context *gpu, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    set_values contents = set_download(gpu, set);
    for (uint32_t f = 0; f < desc->field_count && gpu_ok(gpu); f++) {
        size_t size = set_field_size(&desc->fields[f], contents.count);
        archive_name(file, desc->fields[f].name);
        archive_peek(file, desc->fields[f].type, SILT_MATRIX);
        archive_peek(file, size, SIZE_MAX);
        archive_bytes(file, contents.values[f], size);
    }
    set_values_free(&contents);
}

// A scalar is stored as a field of two floats.
static void write_sets(archive *file, particle_set *set) {
    gpu_sets *sets = &set->data.sets;
    for (uint32_t s = 0; s < sets->desc->set_count; s++) {
        if (gpu_set_lasts(sets->at[s].desc)) {
            write_set(file, set->data.gpu, &sets->at[s]);
        }
    }
    for (uint32_t k = 0; k < sets->desc->scalar_count; k++) {
        float values[2];
        gpu_scalars_read(set->data.gpu, sets, k, values);
        archive_name(file, sets->desc->scalars[k].name);
        archive_peek(file, SILT_FLOAT, SILT_MATRIX);
        archive_peek(file, sizeof values, SIZE_MAX);
        archive_bytes(file, values, sizeof values);
    }
    archive_name(file, "");
}

// Passes over the stored fields. Returns the values of the one that is like this, or NULL. Unless
// `*count` is ANY_COUNT, which it then replaces, there must be that many.
static const uint32_t ANY_COUNT = UINT32_MAX;

static const void *find_stored(archive *file, const silt_field *field, uint32_t *count) {
    const void *found = NULL;
    for (const char *name = NULL; (name = archive_name(file, ""))[0];) {
        uint64_t type = archive_peek(file, 0, SILT_MATRIX);
        size_t size = (size_t)archive_peek(file, 0, SIZE_MAX);
        const void *values = archive_bytes(file, NULL, size);
        uint32_t stored =
            *count == ANY_COUNT ? (uint32_t)(size / set_field_size(field, 1)) : *count;
        if (values && strcmp(name, field->name) == 0 && type == field->type &&
            size == set_field_size(field, stored)) {
            found = values;
            *count = stored;
        }
    }
    return found;
}

// The bytes may lie at any address, so each field is copied before it is packed. Elements are as
// many as their corners, which come first; if those are not stored, the set stays as it is.
static void read_set(const archive *file, gpu_particles *particles, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    set_values contents = {.count = desc->kind == SILT_SET_ELEMENTS ? ANY_COUNT : desc->count};
    for (uint32_t f = 0; f < desc->field_count && (f == 0 || contents.count != ANY_COUNT); f++) {
        archive start = *file;
        const void *stored = find_stored(&start, &desc->fields[f], &contents.count);
        contents.values[f] =
            stored ? allocate(file->errors, contents.count, set_field_size(&desc->fields[f], 1))
                   : NULL;
        if (contents.values[f]) {
            memcpy(contents.values[f], stored, set_field_size(&desc->fields[f], contents.count));
        }
    }
    if (contents.count != ANY_COUNT && sticky_ok(file->errors)) {
        set_upload(particles, set, &contents);
    }
    set_values_free(&contents);
}

// What is not stored starts at zero.
static void read_sets(archive *file, particle_set *set) {
    gpu_sets *sets = &set->data.sets;
    for (uint32_t s = 0; s < sets->desc->set_count && archive_is_reading(file); s++) {
        if (gpu_set_lasts(sets->at[s].desc)) {
            read_set(file, &set->data, &sets->at[s]);
        }
    }
    for (uint32_t k = 0; k < sets->desc->scalar_count && archive_is_reading(file); k++) {
        archive start = *file;
        float values[2] = {0};
        const void *stored =
            find_stored(&start, &(silt_field){.name = sets->desc->scalars[k].name}, &(uint32_t){2});
        if (stored) {
            memcpy(values, stored, sizeof values);
        }
        gpu_scalars_write(set->data.gpu, sets, k, values);
    }
    find_stored(file, &(silt_field){.name = ""}, &(uint32_t){0});
}

void archive_sets(archive *file, particle_set *set) {
    (file->mode == ARCHIVE_WRITING ? write_sets : read_sets)(file, set);
}

void carry_sets(particle_set *set, particle_set *old) {
    archive file = {.errors = set->errors, .mode = ARCHIVE_WRITING};
    write_sets(&file, old);
    read_sets(&(archive){set->errors, ARCHIVE_READING, file.data, 0, file.at}, set);
    free(file.data);
}
