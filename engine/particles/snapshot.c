#include "snapshot.h"

#include "base/vector.h"
#include "batch.h"
#include "gl/device/scope.h"

// It keeps its own description of the fields, since it may outlive the group and its solver.
struct silt_snapshot {
    uint32_t count;
    gpu_layout layout;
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
    gpu_download columns[GPU_MAX_COLUMNS];
    float least_impact;
};

silt_snapshot *snapshot_begin(particle_set *set, gpu_field_set fields, bool hits) {
    gpu_particles *particles = &set->data;
    silt_snapshot *snapshot = allocate(particles->gpu->errors, 1, sizeof *snapshot);
    if (!snapshot) {
        return NULL;
    }
    snapshot->layout = particles->layout;
    fields |= GPU_FIELD(GPU_FIELD_ID) | GPU_FIELD(GPU_FIELD_RADIUS);
    for (uint32_t f = 0; f < particles->layout.field_count; f++) {
        const silt_field *field = &set->schema->fields[f];
        snprintf(snapshot->names[f], sizeof snapshot->names[f], "%s", field->name);
        snapshot->fields[f] = (silt_field){.name = snapshot->names[f], .type = field->type};
        snapshot->layout.fields[f].desc = &snapshot->fields[f];
        bool shown = !(field->flags & SILT_FIELD_HIDDEN) && gpu_has_field(particles, f);
        snapshot->wanted |= shown ? fields & GPU_FIELD(f) : 0;
    }
    snapshot->gpu = particles->gpu;
    snapshot->least_impact = particles->uniforms.least_impact;
    snapshot->slots = particles->columns.slots;
    snapshot->frame = set->data.globals->frames;
    snapshot->layout.impact_column = hits ? particles->layout.impact_column : -1;

    gpu_require_fresh(particles, snapshot->wanted, "reading the particles");
    gpu_column_set columns = gpu_columns_of(&particles->layout, snapshot->wanted) |
                             (hits ? gpu_impact_columns(&particles->layout) : 0);
    for (uint32_t c = 0; c < particles->columns.count; c++) {
        if (columns & GPU_COLUMN(c)) {
            gpu_download_begin(particles->gpu, &snapshot->columns[c],
                               &particles->columns.at[c].front, particles->columns.slots);
        }
    }
    gpu_fence_set(particles->gpu, &snapshot->fence);
    return snapshot;
}

static void release_downloads(silt_snapshot *snapshot) {
    for (size_t c = 0; c < GPU_MAX_COLUMNS; c++) {
        gpu_download_free(snapshot->gpu, &snapshot->columns[c]);
    }
    gpu_fence_free(snapshot->gpu, &snapshot->fence);
    snapshot->gpu = NULL;
}

static void take_fields(silt_snapshot *snapshot) {
    for (uint32_t f = 0; f < snapshot->layout.field_count; f++) {
        if (snapshot->wanted & GPU_FIELD(f)) {
            snapshot->values[f] = allocate(snapshot->gpu->errors, snapshot->slots,
                                           gpu_host_words(&snapshot->fields[f]) * sizeof(uint32_t));
        }
    }
    gpu_fields_unpack(snapshot->gpu, &snapshot->layout, snapshot->columns, snapshot->values);
}

// The fields are still in order of slot, with the removed among them.
static void take_hits(silt_snapshot *snapshot) {
    gpu_context *gpu = snapshot->gpu;
    gpu_impact_place *places = allocate(gpu->errors, snapshot->slots, sizeof *places);
    gpu_impact_rest *rests = allocate(gpu->errors, snapshot->slots, sizeof *rests);
    gpu_download_end(gpu, &snapshot->columns[snapshot->layout.impact_column], places);
    gpu_download_end(gpu, &snapshot->columns[snapshot->layout.impact_column + 1], rests);
    size_t count = 0;
    for (uint32_t i = 0; i < snapshot->slots && gpu_ok(gpu); i++) {
        count += rests[i].frame == snapshot->frame && places[i].speed > snapshot->least_impact;
    }
    snapshot->hits = allocate(gpu->errors, count, sizeof *snapshot->hits);
    for (uint32_t i = 0; snapshot->hit_count < count && gpu_ok(gpu); i++) {
        if (rests[i].frame == snapshot->frame && places[i].speed > snapshot->least_impact) {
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
    if (gpu_ok(gpu) && snapshot->layout.impact_column >= 0) {
        take_hits(snapshot);
    }
    if (gpu_ok(gpu)) {
        snapshot->count = order_by_id(gpu->errors, snapshot->fields, snapshot->layout.field_count,
                                      snapshot->values, snapshot->slots);
    }
    snapshot->count = gpu_poll(gpu) ? snapshot->count : 0;
    release_downloads(snapshot);
}

silt_snapshot *snapshot_take(particle_set *set, gpu_field_set fields) {
    silt_snapshot *snapshot = snapshot_begin(set, fields, set->data.layout.impact_column >= 0);
    if (snapshot) {
        finish(snapshot);
    }
    if (!sticky_ok(set->errors)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

// The summary watches only the engine's fields.
void snapshot_check(const particle_set *set, const silt_snapshot *snapshot) {
    gpu_context *gpu = set->data.gpu;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < snapshot->layout.field_count; f++) {
        const float *values = snapshot->fields[f].type <= SILT_VECTOR ? snapshot->values[f] : NULL;
        size_t words = gpu_host_words(&snapshot->fields[f]);
        for (size_t i = 0; values && i < words * snapshot->count && gpu_ok(gpu); i++) {
            if (isnan(values[i])) {
                sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                            "group '%s' broke down in frame %u: the %s of particle %u is nan",
                            set->name, snapshot->frame, snapshot->names[f],
                            ((const uint32_t *)snapshot->values[GPU_FIELD_ID])[i / words]);
            }
        }
    }
}

void snapshot_find_nan(particle_set *set, gpu_field_set fields) {
    silt_snapshot *snapshot = snapshot_take(set, fields);
    if (snapshot) {
        snapshot_check(set, snapshot);
    }
    silt_snapshot_destroy(snapshot);
}

bool silt_snapshot_is_ready(silt_snapshot *snapshot) {
    RETURN_IF_NULL(true, NULL, snapshot);
    return !snapshot->gpu || gpu_fence_passed(snapshot->gpu, snapshot->fence);
}

bool silt_snapshot_finish(silt_snapshot *snapshot, silt_error *error) {
    RETURN_IF_NULL(false, error, snapshot);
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
        release_downloads(snapshot);
        gpu_leave(gpu, NULL);
    }
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        free(snapshot->values[f]);
    }
    free(snapshot->hits);
    free(snapshot);
}

uint32_t silt_snapshot_count(const silt_snapshot *snapshot) {
    RETURN_IF_NULL(0, NULL, snapshot);
    return snapshot->count;
}

const void *silt_snapshot_field(const silt_snapshot *snapshot, const char *field) {
    RETURN_IF_NULL(NULL, NULL, snapshot, field);
    for (uint32_t f = 0; field && f < snapshot->layout.field_count; f++) {
        if (strcmp(snapshot->names[f], field) == 0) {
            return snapshot->values[f];
        }
    }
    return NULL;
}

const silt_hit *silt_snapshot_hit(const silt_snapshot *snapshot, size_t index) {
    RETURN_IF_NULL(NULL, NULL, snapshot);
    return index < snapshot->hit_count ? &snapshot->hits[index] : NULL;
}

double snapshot_ray_cast(const silt_snapshot *snapshot, const silt_ray *ray, int dimensions) {
    const float(*positions)[3] = snapshot->values[GPU_FIELD_POSITION];
    const float *radii = snapshot->values[GPU_FIELD_RADIUS];
    dvec3 d = dimensions == 2 ? AXES[2] : from_floats(ray->direction);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < snapshot->count; i++) {
        dvec3 arm = vsub(from_floats(positions[i]), from_floats(ray->origin));
        double t = dot(arm, d) / dot(d, d);
        if ((dimensions == 2 || t > 0) && length(vsub(arm, vscale(d, t))) < radii[i] + ray->slack) {
            nearest = dimensions == 2 ? 0 : fmin(nearest, t);
        }
    }
    return nearest;
}
