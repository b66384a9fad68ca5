// Copies of a group's particles on the host.
#include "batch.h"

#include <math.h>

#include <stdlib.h>

// It keeps its own description of the fields, since it may outlive the group and its solver.
struct silt_snapshot {
    uint32_t count, field_count;
    silt_field fields[GPU_MAX_FIELDS];
    char names[GPU_MAX_FIELDS][SILT_NAME_MAX + 1];
    void *values[GPU_MAX_FIELDS];
    silt_hit *hits;
    size_t hit_count;

    // While it is on its way.
    gpu_context *gpu;
    gpu_fence fence;
    uint32_t slots, frame;
    gpu_field_set wanted;
    gpu_field layout[GPU_MAX_FIELDS];
    gpu_download columns[GPU_MAX_COLUMNS];
    int impact_column;
};

static silt_snapshot *begin(silt_group *group, gpu_field_set fields, bool hits) {
    gpu_particles *particles = &group->particles;
    silt_snapshot *snapshot = allocate(particles->gpu->errors, 1, sizeof *snapshot);
    if (!snapshot) {
        return NULL;
    }
    fields &= particles->has_life ? fields : ~GPU_LIFE_FIELDS;
    fields |= GPU_FIELD(GPU_FIELD_ID) | GPU_FIELD(GPU_FIELD_RADIUS);
    for (uint32_t f = 0; f < particles->field_count; f++) {
        const silt_field *field = &group->solver->fields[f];
        snprintf(snapshot->names[f], sizeof snapshot->names[f], "%s", field->name);
        snapshot->fields[f] = (silt_field){.name = snapshot->names[f], .type = field->type};
        snapshot->layout[f] = particles->fields[f];
        snapshot->layout[f].desc = &snapshot->fields[f];
        snapshot->wanted |= field->flags & SILT_FIELD_HIDDEN ? 0 : fields & GPU_FIELD(f);
    }
    snapshot->gpu = particles->gpu;
    snapshot->field_count = particles->field_count;
    snapshot->slots = particles->slots;
    snapshot->frame = group->world->state.frames;
    snapshot->impact_column = hits ? particles->impact_column : -1;

    gpu_require_fresh(particles, snapshot->wanted, "reading the particles");
    gpu_column_set columns =
        gpu_columns_of(particles, snapshot->wanted) | (hits ? gpu_impact_columns(particles) : 0);
    for (uint32_t c = 0; c < particles->column_count; c++) {
        if (columns & GPU_COLUMN(c)) {
            gpu_download_begin(particles->gpu, &snapshot->columns[c], &particles->columns[c].front,
                               particles->slots);
        }
    }
    gpu_fence_set(particles->gpu, &snapshot->fence);
    return snapshot;
}

static void let_go(silt_snapshot *snapshot) {
    for (size_t c = 0; c < GPU_MAX_COLUMNS; c++) {
        gpu_download_free(snapshot->gpu, &snapshot->columns[c]);
    }
    gpu_fence_free(snapshot->gpu, &snapshot->fence);
    snapshot->gpu = NULL;
}

static void take_fields(silt_snapshot *snapshot) {
    gpu_context *gpu = snapshot->gpu;
    uint32_t *packed = allocate(gpu->errors, snapshot->slots, GPU_TEXEL);
    uint32_t held = GPU_MAX_COLUMNS;
    for (uint32_t f = 0; f < snapshot->field_count; f++) {
        const gpu_field *field = &snapshot->layout[f];
        if (!(snapshot->wanted & GPU_FIELD(f))) {
            continue;
        }
        if (field->column != held) {
            held = field->column;
            gpu_download_end(gpu, &snapshot->columns[held], packed);
        }
        snapshot->values[f] =
            allocate(gpu->errors, snapshot->slots, (size_t)gpu_host_words(field->desc) * 4);
        if (gpu_ok(gpu)) {
            gpu_field_unpack(field, packed, snapshot->columns[held].words, snapshot->slots,
                             snapshot->values[f]);
        }
    }
    free(packed);
}

// The fields are still in order of slot, with the removed among them.
static void take_hits(silt_snapshot *snapshot) {
    gpu_context *gpu = snapshot->gpu;
    gpu_impact_place *places = allocate(gpu->errors, snapshot->slots, sizeof *places);
    gpu_impact_rest *rests = allocate(gpu->errors, snapshot->slots, sizeof *rests);
    gpu_download_end(gpu, &snapshot->columns[snapshot->impact_column], places);
    gpu_download_end(gpu, &snapshot->columns[snapshot->impact_column + 1], rests);
    size_t count = 0;
    for (uint32_t i = 0; i < snapshot->slots && gpu_ok(gpu); i++) {
        count += rests[i].frame == snapshot->frame && places[i].speed > 0;
    }
    snapshot->hits = allocate(gpu->errors, count, sizeof *snapshot->hits);
    for (uint32_t i = 0; snapshot->hit_count < count && gpu_ok(gpu); i++) {
        if (rests[i].frame == snapshot->frame && places[i].speed > 0) {
            silt_hit *hit = &snapshot->hits[snapshot->hit_count++];
            hit->id = ((const uint32_t *)snapshot->values[GPU_FIELD_ID])[i];
            hit->collider = rests[i].collider;
            hit->speed = places[i].speed;
            for (int axis = 0; axis < 3; axis++) {
                hit->position[axis] = places[i].position[axis];
                hit->normal[axis] = (float)rests[i].normal[axis] / INT16_MAX;
            }
        }
    }
    if (gpu_ok(gpu)) {
        qsort(snapshot->hits, count, sizeof *snapshot->hits, compare_ids);
    }
    free(rests);
    free(places);
}

static void finish(silt_snapshot *snapshot) {
    gpu_context *gpu = snapshot->gpu;
    take_fields(snapshot);
    if (gpu_ok(gpu) && snapshot->impact_column >= 0) {
        take_hits(snapshot);
    }
    if (gpu_ok(gpu)) {
        snapshot->count = order_by_id(gpu, snapshot->fields, snapshot->field_count,
                                      snapshot->values, snapshot->slots);
    }
    snapshot->count = gpu_poll(gpu) ? snapshot->count : 0;
    let_go(snapshot);
}

silt_snapshot *group_snapshot(silt_group *group, gpu_field_set fields) {
    silt_snapshot *snapshot = begin(group, fields, group->particles.impact_column >= 0);
    if (snapshot) {
        finish(snapshot);
    }
    if (!gpu_ok(group->world->gpu)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

// The summary watches only the engine's fields.
static void report_nan(const silt_group *group, const silt_snapshot *snapshot) {
    gpu_context *gpu = group->world->gpu;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < snapshot->field_count; f++) {
        const float *values = snapshot->fields[f].type <= SILT_VECTOR ? snapshot->values[f] : NULL;
        size_t words = gpu_host_words(&snapshot->fields[f]);
        for (size_t i = 0; values && i < words * snapshot->count && gpu_ok(gpu); i++) {
            if (isnan(values[i])) {
                sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                            "group '%s' broke down in frame %u: the %s of particle %u is nan",
                            group->name, snapshot->frame, snapshot->names[f],
                            ((const uint32_t *)snapshot->values[GPU_FIELD_ID])[i / words]);
            }
        }
    }
}

void group_find_nan(silt_group *group, gpu_field_set fields) {
    silt_snapshot *snapshot = group_snapshot(group, fields);
    if (snapshot) {
        report_nan(group, snapshot);
    }
    silt_snapshot_destroy(snapshot);
}

static silt_snapshot *hand_over(gpu_context *gpu, silt_snapshot *snapshot, silt_error *error) {
    if (!gpu_leave(gpu, error)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

silt_snapshot *silt_snapshot_create(silt_group *group, silt_error *error) {
    gpu_enter(group->world->gpu);
    silt_snapshot *snapshot = group_settle(group) ? group_snapshot(group, ~(gpu_field_set)0) : NULL;
    if (snapshot) {
        report_nan(group, snapshot);
    }
    return hand_over(group->world->gpu, snapshot, error);
}

silt_snapshot *silt_snapshot_begin(silt_group *group, const char *fields, silt_error *error) {
    gpu_context *gpu = group->world->gpu;
    gpu_field_set wanted = 0;
    bool hits = false;
    const char *word = NULL;
    int length = 0;
    gpu_enter(gpu);
    while (gpu_next_word(&fields, &word, &length)) {
        char name[2 * SILT_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", length, word);
        if (strcmp(name, "hits") != 0) {
            wanted |= GPU_FIELD(group_show_field(group, name));
        } else if (!(hits = group->particles.impact_column >= 0)) {
            sticky_fail(gpu->errors, SILT_ERROR_INPUT,
                        "group '%s' has no hits until silt_group_watch_hits is called",
                        group->name);
        }
    }
    return hand_over(gpu, gpu_ok(gpu) ? begin(group, wanted, hits) : NULL, error);
}

bool silt_snapshot_is_ready(silt_snapshot *snapshot) {
    return !snapshot->gpu || gpu_fence_passed(snapshot->gpu, snapshot->fence);
}

bool silt_snapshot_finish(silt_snapshot *snapshot, silt_error *error) {
    gpu_context *gpu = snapshot->gpu;
    if (gpu) {
        gpu_enter(gpu);
        finish(snapshot);
    }
    return !gpu || gpu_leave(gpu, error);
}

void silt_snapshot_destroy(silt_snapshot *snapshot) {
    if (!snapshot) {
        return;
    }
    gpu_context *gpu = snapshot->gpu;
    if (gpu) {
        gpu_enter(gpu);
        let_go(snapshot);
        gpu_leave(gpu, NULL);
    }
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        free(snapshot->values[f]);
    }
    free(snapshot->hits);
    free(snapshot);
}

uint32_t silt_snapshot_count(const silt_snapshot *snapshot) {
    return snapshot->count;
}

const void *silt_snapshot_field(const silt_snapshot *snapshot, const char *field) {
    for (uint32_t f = 0; field && f < snapshot->field_count; f++) {
        if (strcmp(snapshot->names[f], field) == 0) {
            return snapshot->values[f];
        }
    }
    return NULL;
}

const silt_hit *silt_snapshot_hit(const silt_snapshot *snapshot, size_t index) {
    return index < snapshot->hit_count ? &snapshot->hits[index] : NULL;
}
