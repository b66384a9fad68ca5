#include "force.h"

#include "base/vector.h"
#include "group_filter.h"

#include <stdlib.h>

static const char *fault_of(const silt_force_desc *desc, int dimensions) {
    if (desc->kind > SILT_FORCE_TURBULENCE) {
        return "the force is of no known kind";
    }
    if (!all_finite(desc->position, dimensions) || !all_finite(desc->vector, dimensions) ||
        !isfinite(desc->strength) || !isfinite(desc->frequency) || !isfinite(desc->gusts)) {
        return "a force's numbers must be finite";
    }
    if (!(desc->radius >= 0 && isfinite(desc->radius)) || !all_positive(&desc->length, 1)) {
        return "a force's radius must be 0 or more, and its length positive";
    }
    if (desc->kind == SILT_FORCE_VORTEX && dimensions == 3 &&
        length(from_floats(desc->vector)) == 0) {
        return "a vortex needs an axis";
    }
    return desc->kind == SILT_FORCE_WIND && desc->strength < 0 ? "drag cannot be negative" : NULL;
}

static void free_parts(silt_force *force) {
    free((void *)force->desc.name);
    group_filter_free(&force->desc.groups);
}

bool silt_force_set(silt_force *force, const silt_force_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, force, desc);
    silt_force_desc known = silt_force_defaults();
    int dimensions = force->owner->globals->domain.dimensions;
    if (!silt_read_desc(&known, desc, "silt_force_desc", error) ||
        !no_fault(fault_of(&known, dimensions), error)) {
        return false;
    }
    char *name = strdup(known.name ? known.name : "");
    if (!(name || silt_out_of_memory(error)) || !group_filter_copy(&known.groups, error)) {
        free(name);
        return false;
    }
    free_parts(force);
    force->desc = known;
    force->desc.name = name;
    force->row =
        (gpu_force){.radius = known.radius,
                    .strength = known.strength,
                    .kind = known.kind,
                    .seed = force->row.seed,
                    .length = known.length,
                    .frequency = known.kind == SILT_FORCE_WIND ? known.gusts : known.frequency};
    memcpy(force->row.position, known.position, (size_t)dimensions * sizeof(float));
    memcpy(force->row.vector, known.vector, (size_t)dimensions * sizeof(float));
    if (known.kind == SILT_FORCE_VORTEX) {
        to_floats(dimensions == 2 ? dvec3_of(0, 0, 1) : normalize(from_floats(known.vector)),
                  force->row.vector);
    }
    force->owner->revision++;
    return true;
}

silt_force *force_create(scenery *owner, const silt_force_desc *desc, silt_error *error) {
    silt_force *force = list_new(&owner->forces, sizeof *force, error);
    if (!force) {
        return NULL;
    }
    *force = (silt_force){.owner = owner, .row.seed = owner->forces_made};
    if (!silt_force_set(force, desc, error)) {
        silt_force_remove(force);
        return NULL;
    }
    owner->forces_made++;
    return force;
}

void silt_force_remove(silt_force *force) {
    if (force) {
        force->owner->revision++;
        free_parts(force);
        list_delete(&force->owner->forces, force);
    }
}

const silt_force_desc *silt_force_get_desc(const silt_force *force) {
    RETURN_IF_NULL(NULL, NULL, force);
    return &force->desc;
}

double forces_predict(const scenery *owner, const char *group, silt_stats *expected,
                      double seconds) {
    double drag = 0;
    double *speed = &expected->max_speed;
    EACH (silt_force, force, owner->forces) {
        const gpu_force *row = &force->row;
        if (group_filter_passes(&force->desc.groups, group)) {
            double lag = fmax(length(from_floats(row->vector)) - *speed, 0);
            *speed += row->kind == SILT_FORCE_WIND ? lag * fmin(row->strength * seconds, 1)
                                                   : fabsf(row->strength) * seconds;
            drag += row->kind == SILT_FORCE_WIND ? row->strength : 0;
        }
    }
    // A step's path is a parabola, which under drag k coasts too far by (k dt)^2 / 12. The velocity
    // is exact anyway, so steps under a millisecond are not worth their cost.
    return fmin(2 * drag, 1000) * seconds;
}
