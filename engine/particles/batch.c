#include "batch.h"

#include "engine/mesh/welded.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

static size_t value_size(const batch *added, uint32_t field) {
    return (size_t)gpu_host_words(&added->set->schema->fields[field]) * 4;
}

void *batch_field(batch *added, uint32_t field) {
    if (!added->values[field]) {
        size_t size = value_size(added, field);
        added->values[field] = allocate(added->set->errors, added->shown.count, size);
        if (added->values[field] && (added->set->schema->fields[field].flags & SILT_FIELD_LINK)) {
            memset(added->values[field], 0xff, added->shown.count * size);
        }
    }
    return added->values[field];
}

static void *field_named(silt_batch *shown, const char *name) {
    batch *added = (batch *)shown;
    int field = schema_find_field(added->set->schema, name);
    if (field < 0) {
        sticky_fail(added->set->errors, SILT_ERROR_SOLVER, "the %s solver has no field '%s'",
                    added->set->schema->solver, name ? name : "");
    }
    return sticky_ok(added->set->errors) ? batch_field(added, (uint32_t)field) : NULL;
}

static void resize(silt_batch *shown, double count) {
    batch *added = (batch *)shown;
    batch_free(added);
    count = count >= 0 ? floor(count) : INFINITY;
    shown->count = particles_have_room(added->set, count) ? (uint32_t)count : 0;
}

static double draw(silt_batch *shown, double low, double high) {
    return random_between(&((batch *)shown)->random, low, high);
}

static void refuse(silt_batch *shown, const char *message) {
    batch *added = (batch *)shown;
    sticky_fail(added->set->errors, SILT_ERROR_INPUT, "%s", message);
}

batch batch_begin(particle_set *set, uint32_t count) {
    silt_batch shown = {.size = sizeof shown,
                        .count = count,
                        .field = field_named,
                        .resize = resize,
                        .random = draw,
                        .refuse = refuse};
    return (batch){.shown = shown, .set = set};
}

void batch_free(batch *added) {
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        free(added->values[f]);
        added->values[f] = NULL;
    }
    for (size_t s = 0; s < GPU_MAX_SETS; s++) {
        set_values_free(&added->elements[s]);
    }
    welded_mesh_free(&added->carried);
    embedded_free(&added->embedded);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

uint32_t order_by_id(sticky_error *errors, const silt_field *fields, uint32_t field_count,
                     void **values, uint32_t count) {
    const uint32_t *ids = values[GPU_FIELD_ID];
    const float *radii = values[GPU_FIELD_RADIUS];
    uint64_t *keys = allocate(errors, count, sizeof *keys); // id, then index
    uint32_t kept = 0;
    for (uint32_t i = 0; keys && i < count; i++) {
        if (!(radii[i] < 0)) {
            keys[kept++] = (uint64_t)ids[i] << 32 | i;
        }
    }
    if (keys) {
        qsort(keys, kept, sizeof *keys, compare_keys);
    }
    for (uint32_t f = 0; keys && f < field_count; f++) {
        size_t size = (size_t)gpu_host_words(&fields[f]) * 4;
        char *before = values[f];
        char *after = before ? allocate(errors, kept, size) : NULL;
        for (size_t i = 0; after && i < kept; i++) {
            memcpy(after + i * size, before + (keys[i] & UINT32_MAX) * size, size);
        }
        values[f] = after;
        free(before);
    }
    free(keys);
    return kept;
}

batch batch_download(particle_set *set) {
    gpu_particles *data = &set->data;
    particles_count_children(set);
    batch contents = batch_begin(set, data->columns.slots);
    gpu_column_set held = gpu_awake_columns(&data->columns) & ~data->columns.expired;
    for (uint32_t c = 0; c < data->columns.count; c++) { // one at a time, to spare the GPU's memory
        gpu_download columns[GPU_MAX_COLUMNS] = {0};
        for (uint32_t f = 0; f < data->layout.field_count && (held & GPU_COLUMN(c)); f++) {
            if (gpu_words_in(&data->layout.fields[f], c) && batch_field(&contents, f) &&
                !columns[c].count) {
                gpu_download_begin(data->gpu, &columns[c], &data->columns.at[c].front,
                                   data->columns.slots);
            }
        }
        gpu_fields_unpack(data->gpu, &data->layout, columns, contents.values);
        gpu_download_free(data->gpu, &columns[c]);
    }
    return contents;
}

void batch_upload(const batch *contents, bool whole) {
    particle_set *set = contents->set;
    gpu_particles *particles = &set->data;
    gpu_field_set missing = 0;
    for (uint32_t f = 0; f < particles->layout.field_count; f++) {
        missing |= contents->values[f] ? 0 : GPU_FIELD(f);
    }
    particles->columns.slots = particles->columns.alive = particles->columns.unfilled = 0;
    set->children.brood.room = set->children.brood.litters = 0;
    set->children.refusal.code = SILT_OK;
    set->sort.table_size = 0;
    gpu_lattice_forget(&set->lattice);
    particles_require(set, ~missing);
    if (contents->shown.count > 0 && particles_have_room(set, contents->shown.count)) {
        gpu_particles_append(particles, contents->shown.count,
                             (const void *const *)contents->values);
    }
    particles->columns.expired =
        particles->columns.scratch & gpu_columns_of(&particles->layout, missing);
    set->state = PARTICLES_ADDED;
    if (whole) {
        particles_measure(set);
    }
}
