#include "particle_archive.h"

#include "batch.h"

#include <math.h>

// A sort leaves the removed in no fixed order, which must not show in the bytes. Only links, and a
// reduction's look at the first slot, ever read what they hold.
static void blank_removed(batch *contents) {
    float *radii = contents->values[GPU_FIELD_RADIUS];
    for (size_t i = 1; radii && !contents->set->data.layout.in_place && i < contents->shown.count;
         i++) {
        if (radii[i] < 0) {
            for (uint32_t f = 0; f < contents->set->schema->field_count; f++) {
                size_t size = gpu_host_words(&contents->set->schema->fields[f]) * sizeof(uint32_t);
                if (contents->values[f]) {
                    memset((char *)contents->values[f] + i * size, 0, size);
                }
            }
            radii[i] = -1;
        }
    }
}

static void write_particles(archive *file, particle_set *set) {
    batch contents = batch_download(set);
    blank_removed(&contents);
    archive_peek(file, contents.shown.count, UINT32_MAX);
    for (uint32_t f = 0; f < set->schema->field_count; f++) {
        const silt_field *field = &set->schema->fields[f];
        if (contents.values[f]) {
            archive_name(file, field->name);
            archive_peek(file, field->type, SILT_MATRIX);
            archive_peek(file, field->flags & SILT_FIELD_SCRATCH, 1);
            archive_bytes(file, contents.values[f],
                          (size_t)contents.shown.count * gpu_host_words(field) * 4);
        }
    }
    archive_name(file, "");
    batch_free(&contents);
}

// A field that the solver has gained starts as it does for new particles. Scratch that it has lost
// is dropped.
static void read_particles(archive *file, particle_set *set) {
    const particle_schema *schema = set->schema;
    gpu_context *gpu = set->data.gpu;
    batch contents = batch_begin(set, (uint32_t)archive_peek(file, 0, SILT_MAX_PARTICLES));
    gpu_field_set found = 0;
    for (const char *name = NULL; (name = archive_name(file, ""))[0];) {
        silt_field stored = {.type = (silt_type)archive_peek(file, 0, SILT_MATRIX)};
        bool scratch = archive_peek(file, 0, 1);
        size_t size =
            (size_t)fmin(4.0 * contents.shown.count * gpu_host_words(&stored), 0x1p32 - 1);
        const void *values = archive_bytes(file, NULL, size);
        int f = schema_find_field(schema, name);
        if (f >= 0 && schema->fields[f].type == stored.type) {
            found |= GPU_FIELD(f);
            if (archive_is_reading(file) && batch_field(&contents, (uint32_t)f)) {
                memcpy(contents.values[f], values, size);
            }
        } else if (!scratch) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT,
                        "its group '%s' has the field '%.32s', which this %s solver does not",
                        set->name, name, schema->solver);
        }
    }
    bool whole = true;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        if (f < GPU_FIELD_AGE && !(found & GPU_FIELD(f))) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT, "its group '%s' has no %s", set->name,
                        schema->fields[f].name);
        }
        whole &= f < GPU_ENGINE_FIELDS || (found & GPU_FIELD(f)) ||
                 (schema->fields[f].flags & (SILT_FIELD_SCRATCH | SILT_FIELD_OPTIONAL));
    }
    particles_have_room(set, (double)contents.shown.count - set->data.columns.slots);
    if (archive_is_reading(file)) {
        batch_upload(&contents, whole);
    }
    batch_free(&contents);
}

void archive_particles(archive *file, particle_set *set) {
    (file->mode == ARCHIVE_WRITING ? write_particles : read_particles)(file, set);
}

void archive_start_values(archive *file, particle_set *set, text *changed) {
    const particle_schema *schema = set->schema;
    uint64_t count = archive_peek(file, schema->field_count, GPU_MAX_FIELDS);
    for (uint32_t i = 0; i < count && sticky_ok(file->errors); i++) {
        const char *name =
            archive_name(file, i < schema->field_count ? schema->fields[i].name : "");
        int f = schema_find_field(schema, name);
        uint64_t stored = archive_peek(file, f < 0 ? 0 : set->start_hashes[f], UINT64_MAX);
        if (f >= 0 && archive_is_reading(file) && stored != set->start_hashes[f]) {
            text_add(changed, "%s%s", changed->length ? ", " : "", name);
            set->start_hashes[f] = stored;
        }
    }
}
