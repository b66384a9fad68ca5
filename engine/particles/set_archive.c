#include "set_archive.h"

#include "gl/device/backend.h"

#include <stdlib.h>

static size_t size_of(const silt_field *field, uint64_t count) {
    return (size_t)count * gpu_host_words(field) * sizeof(uint32_t);
}

static void write_set(archive *file, gpu_context *gpu, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    gpu_download downloads[GPU_MAX_COLUMNS] = {0};
    void *values[GPU_MAX_FIELDS] = {0};
    for (uint32_t c = 0; c < set->levels->count; c++) {
        gpu_download_begin(gpu, &downloads[c], &set->levels->at[c].front, desc->count);
    }
    for (uint32_t f = 0; f < desc->field_count; f++) {
        values[f] = allocate(gpu->errors, 1, size_of(&desc->fields[f], desc->count));
    }
    gpu_fields_unpack(gpu, &set->layout, downloads, values);
    for (uint32_t f = 0; f < desc->field_count; f++) {
        size_t size = size_of(&desc->fields[f], desc->count);
        archive_name(file, desc->fields[f].name);
        archive_peek(file, desc->fields[f].type, SILT_MATRIX);
        archive_peek(file, size, SIZE_MAX);
        archive_bytes(file, values[f], size);
        free(values[f]);
    }
    for (uint32_t c = 0; c < set->levels->count; c++) {
        gpu_download_free(gpu, &downloads[c]);
    }
}

// A scalar is stored as a field of two floats.
static void write_sets(archive *file, particle_set *set) {
    gpu_sets *sets = &set->data.sets;
    for (uint32_t s = 0; s < sets->desc->set_count; s++) {
        if (!sets->at[s].desc->is_lattice) {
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

// Passes over the stored fields. Returns the values of the one that is like this, or NULL.
static const void *find_stored(archive *file, const silt_field *field, uint64_t count) {
    const void *found = NULL;
    for (const char *name = NULL; (name = archive_name(file, ""))[0];) {
        uint64_t type = archive_peek(file, 0, SILT_MATRIX);
        size_t size = (size_t)archive_peek(file, 0, SIZE_MAX);
        const void *values = archive_bytes(file, NULL, size);
        bool alike =
            strcmp(name, field->name) == 0 && type == field->type && size == size_of(field, count);
        found = alike ? values : found;
    }
    return found;
}

// The bytes may lie at any address, so each field is copied before it is packed.
static void read_set(const archive *file, gpu_context *gpu, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    void *values[GPU_MAX_FIELDS] = {0};
    for (uint32_t f = 0; f < desc->field_count; f++) {
        archive start = *file;
        const void *stored = find_stored(&start, &desc->fields[f], desc->count);
        size_t size = size_of(&desc->fields[f], desc->count);
        values[f] = stored ? allocate(gpu->errors, 1, size) : NULL;
        if (values[f]) {
            memcpy(values[f], stored, size);
        }
    }
    uint32_t *packed = allocate(gpu->errors, desc->count, GPU_TEXEL);
    for (uint32_t c = 0; c < set->levels->count && gpu_ok(gpu); c++) {
        gpu_column *column = &set->levels->at[c];
        gpu_column_pack(&set->layout, c, gpu_formats[column->format].words, desc->count,
                        (const void *const *)values, packed);
        gpu->backend->upload(gpu, &column->front, 0, desc->count, packed);
    }
    free(packed);
    for (uint32_t f = 0; f < desc->field_count; f++) {
        free(values[f]);
    }
}

// What is not stored starts at zero.
static void read_sets(archive *file, particle_set *set) {
    gpu_sets *sets = &set->data.sets;
    for (uint32_t s = 0; s < sets->desc->set_count && archive_is_reading(file); s++) {
        if (!sets->at[s].desc->is_lattice) {
            read_set(file, set->data.gpu, &sets->at[s]);
        }
    }
    for (uint32_t k = 0; k < sets->desc->scalar_count && archive_is_reading(file); k++) {
        archive start = *file;
        float values[2] = {0};
        const void *stored =
            find_stored(&start, &(silt_field){.name = sets->desc->scalars[k].name}, 2);
        if (stored) {
            memcpy(values, stored, sizeof values);
        }
        gpu_scalars_write(set->data.gpu, sets, k, values);
    }
    find_stored(file, &(silt_field){.name = ""}, 0);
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
