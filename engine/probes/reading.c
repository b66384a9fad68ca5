#include "reading.h"

#include "base/vector.h"
#include "smoothing.h"
#include "wave_gauge.h"

#include <float.h>

// The particles of one group that a probe can see.
typedef struct sample {
    const particle_set *group;
    gpu_quantity quantity;
    uint32_t count;
    void *fields[GPU_MAX_FIELDS];
} sample;

typedef struct totals {
    double weight;
    dvec3 weighted;
    wave_gauge gauge;
} totals;

// A box that reaches a wall also has what lies on it, or has been pushed past it.
static gpu_region region_of_box(const silt_probe_desc *desc, const silt_world_desc *domain) {
    gpu_region region = {0};
    for (int axis = 0; axis < domain->dimensions; axis++) {
        bool ends = domain->walls[axis] != SILT_WALL_PERIODIC;
        float min = desc->min[axis];
        float max = desc->max[axis];
        region.min[axis] = ends && min <= domain->min[axis] ? -FLT_MAX : fmaxf(min, -FLT_MAX);
        region.max[axis] = ends && max >= domain->max[axis] ? FLT_MAX : fminf(max, FLT_MAX);
    }
    return region;
}

static bool is_smoothed_along(const silt_probe *probe, int axis) {
    return probe->desc.kind == SILT_PROBE_POINT || axis != 1;
}

static gpu_region region_of(const silt_probe *probe, const particle_set *group) {
    const silt_probe_desc *desc = &probe->desc;
    if (desc->kind == SILT_PROBE_BOX) {
        return region_of_box(desc, probe->owner->domain);
    }
    gpu_region region = {0};
    float reach = (float)smoothing_reach(desc->radius, group->summary.stats.max_radius);
    for (int axis = 0; axis < probe->owner->domain->dimensions; axis++) {
        bool bounded = is_smoothed_along(probe, axis);
        region.min[axis] = bounded ? desc->position[axis] - reach : -FLT_MAX;
        region.max[axis] = bounded ? desc->position[axis] + reach : FLT_MAX;
    }
    return region;
}

static void take_sample(silt_probe *probe, particle_set *group, sample *taken) {
    gpu_region_reader *reader = &probe->owner->reader;
    gpu_region region = region_of(probe, group);
    particles_require(group, GPU_FIELD(taken->quantity.field));
    taken->count = gpu_region_select(reader, &group->data, &region);
    if (taken->count == 0) {
        return;
    }
    gpu_field_set fields = GPU_FIELD(taken->quantity.field);
    if (probe->desc.kind != SILT_PROBE_BOX) {
        fields |= GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS);
    }
    for (uint32_t f = 0; f < group->schema->field_count; f++) {
        if (fields & GPU_FIELD(f)) {
            size_t size = gpu_host_words(&group->schema->fields[f]) * sizeof(uint32_t);
            taken->fields[f] = allocate(group->errors, taken->count, size);
        }
    }
    gpu_region_read(reader, &group->data, taken->count, taken->fields);
}

static double scalar_of(const sample *taken, size_t i) {
    const void *values = taken->fields[taken->quantity.field];
    switch (taken->group->schema->fields[taken->quantity.field].type) {
    case SILT_INT:
        return ((const int32_t *)values)[i];
    case SILT_UINT:
        return ((const uint32_t *)values)[i];
    case SILT_VECTOR: {
        dvec3 vector = from_floats((const float *)values + 3 * i);
        return taken->quantity.component < 0 ? length(vector)
                                             : vector.at[taken->quantity.component];
    }
    default:
        return ((const float *)values)[i];
    }
}

static dvec3 value_of(const silt_probe *probe, const sample *taken, size_t i) {
    const float *vectors = taken->fields[taken->quantity.field];
    return probe->value_count == 3 ? from_floats(vectors + 3 * i)
                                   : dvec3_of(scalar_of(taken, i), 0, 0);
}

// A particle stands for the volume V of its cube. This is V W(x - x_j): at a point its share of
// space, and on a line the depth that it adds.
static double weight_of(const silt_probe *probe, const float position[3], double radius) {
    const silt_world_desc *domain = probe->owner->domain;
    double reach = smoothing_reach(probe->desc.radius, radius);
    double weight = 1;
    for (int axis = 0; axis < domain->dimensions; axis++) {
        weight *= 2 * radius;
        if (is_smoothed_along(probe, axis)) {
            weight *=
                smoothing_weight(domain, axis, probe->desc.position[axis], position[axis], reach);
        }
    }
    return weight;
}

static void add_sample(const silt_probe *probe, const sample *taken, totals *sum) {
    sticky_error *errors = taken->group->errors;
    const float(*positions)[3] = taken->fields[GPU_FIELD_POSITION];
    const float *radii = taken->fields[GPU_FIELD_RADIUS];
    for (size_t i = 0; i < taken->count && sticky_ok(errors); i++) {
        double weight =
            probe->desc.kind == SILT_PROBE_BOX ? 1 : weight_of(probe, positions[i], radii[i]);
        if (probe->desc.kind == SILT_PROBE_HEIGHT) {
            gauge_add(&sum->gauge, positions[i][1], radii[i], weight, errors);
        } else {
            sum->weight += weight;
            sum->weighted = vadd(sum->weighted, vscale(value_of(probe, taken, i), weight));
        }
    }
    if (!isfinite(length(sum->weighted))) {
        sticky_fail(errors, SILT_ERROR_UNSTABLE,
                    "group '%s' broke down in frame %u: its %s at probe '%s' is not finite",
                    taken->group->name, taken->group->data.globals->frames, probe->desc.field,
                    probe->desc.name);
    }
}

static void conclude(const silt_probe *probe, totals *sum, double values[SILT_PROBE_VALUES]) {
    switch (probe->desc.kind) {
    case SILT_PROBE_POINT: // Shepard's mean
        for (size_t k = 0; k < probe->value_count && sum->weight > 0; k++) {
            values[k] = sum->weighted.at[k] / sum->weight;
        }
        break;
    case SILT_PROBE_HEIGHT:
        values[0] = gauge_height(&sum->gauge, probe->owner->domain->min[1]);
        values[1] = sum->gauge.depth;
        break;
    case SILT_PROBE_BOX:
        values[0] = sum->weight;
        values[1] = sum->weighted.x;
        break;
    }
}

void probe_read(silt_probe *probe, double values[SILT_PROBE_VALUES]) {
    totals sum = {0};
    EACH (particle_set, group, probe->owner->groups) {
        sample taken = {.group = group};
        if (sticky_ok(group->errors) && probe_measures(probe, group, &taken.quantity)) {
            take_sample(probe, group, &taken);
            add_sample(probe, &taken, &sum);
        }
        for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
            free(taken.fields[f]);
        }
    }
    values[0] = values[1] = values[2] = NAN;
    conclude(probe, &sum, values);
    gauge_free(&sum.gauge);
}
