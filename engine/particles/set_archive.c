#include "set_archive.h"

#include "set_values.h"

#include <stdlib.h>

// An embedded mesh is stored as these.
static const silt_field embedded_vertices = {"silt_embedded_vertices", .type = SILT_WORDS};
static const silt_field embedded_faces = {"silt_embedded_faces", .type = SILT_UINT};
static const silt_field embedded_uvs = {"silt_embedded_uvs", .type = SILT_FLOAT};

static void write_field(archive *file, const silt_field *field, const void *values,
                        uint64_t count) {
    size_t size = set_field_size(field, count);
    archive_name(file, field->name);
    archive_peek(file, field->type, SILT_MATRIX);
    archive_peek(file, size, SIZE_MAX);
    archive_bytes(file, values, size);
}

static void write_set(archive *file, gpu_context *gpu, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    set_values contents = set_download(gpu, set);
    for (uint32_t f = 0; f < desc->field_count && gpu_ok(gpu); f++) {
        write_field(file, &desc->fields[f], contents.values[f], contents.count);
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
        write_field(file, &(silt_field){.name = sets->desc->scalars[k].name}, values, 2);
    }
    const embedded_mesh *mesh = &set->embedded;
    if (mesh->face_count > 0) {
        write_field(file, &embedded_vertices, mesh->vertices, mesh->vertex_count);
        write_field(file, &embedded_faces, mesh->faces, 3 * (uint64_t)mesh->face_count);
        write_field(file, &embedded_uvs, mesh->uvs, 6 * (uint64_t)mesh->face_count);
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

// The same, but a copy, since the bytes may lie at any address.
static void *copy_stored(const archive *file, const silt_field *field, uint32_t *count) {
    archive start = *file;
    const void *stored = find_stored(&start, field, count);
    void *copy = stored ? allocate(file->errors, *count, set_field_size(field, 1)) : NULL;
    return copy ? memcpy(copy, stored, set_field_size(field, *count)) : NULL;
}

// Elements are as many as their corners, which come first; if those are not stored, the set stays
// as it is.
static void read_set(const archive *file, gpu_particles *particles, gpu_set *set) {
    const gpu_set_desc *desc = set->desc;
    set_values contents = {.count = desc->kind == SILT_SET_ELEMENTS ? ANY_COUNT : desc->count};
    for (uint32_t f = 0; f < desc->field_count && (f == 0 || contents.count != ANY_COUNT); f++) {
        contents.values[f] = copy_stored(file, &desc->fields[f], &contents.count);
    }
    if (contents.count != ANY_COUNT && sticky_ok(file->errors)) {
        set_upload(particles, set, &contents);
    }
    set_values_free(&contents);
}

// It is dropped if its elements are not there, as when a rebuilt solver no longer draws them.
static void read_embedded(const archive *file, particle_set *set) {
    uint32_t corners = (uint32_t)set->data.globals->domain.dimensions + 1;
    gpu_set *hosts = gpu_drawn_elements(&set->data.sets, corners);
    embedded_mesh *mesh = &set->embedded;
    uint32_t counts[3] = {ANY_COUNT, ANY_COUNT, ANY_COUNT};
    embedded_free(mesh);
    if (!hosts) {
        return;
    }
    mesh->vertices = copy_stored(file, &embedded_vertices, &counts[0]);
    mesh->faces = copy_stored(file, &embedded_faces, &counts[1]);
    mesh->uvs = copy_stored(file, &embedded_uvs, &counts[2]);
    mesh->vertex_count = counts[0];
    mesh->face_count = counts[1] / 3;
    if (!mesh->vertices || !mesh->faces || !mesh->uvs || counts[2] / 6 != mesh->face_count ||
        !embedded_is_sound(mesh, hosts->levels->slots, corners)) {
        embedded_free(mesh);
    }
    hosts->topology++;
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
    if (archive_is_reading(file)) {
        read_embedded(file, set);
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
