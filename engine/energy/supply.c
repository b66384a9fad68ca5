#include "supply.h"

#include "engine/scenery/collider.h"
#include "engine/scenery/force.h"
#include "engine/scenery/group_filter.h"

// Curl noise and gusts peak well above their nominal size; see forces.glsl.
static const double turbulence_peak = 8, gust_peak = 1.2;

static void add_forces(supply *found, const scenery *owner, const char *group) {
    const silt_world_desc *domain = &owner->globals->domain;
    for (int axis = 0; axis < domain->dimensions; axis++) {
        found->acceleration +=
            domain->walls[axis] == SILT_WALL_PERIODIC ? fabsf(domain->gravity[axis]) : 0;
    }
    EACH (silt_force, force, owner->forces) {
        const gpu_force *row = &force->row;
        if (!group_filter_passes(&force->desc.groups, group) || row->strength == 0) {
            continue;
        }
        double gusts = row->kind == SILT_FORCE_WIND ? fabsf(row->frequency) : 0;
        found->wind_speed =
            fmax(found->wind_speed, force_wind_speed(force) * (1 + gust_peak * gusts));
        found->acceleration +=
            force_pull(force) * (row->kind == SILT_FORCE_TURBULENCE ? turbulence_peak : 1);
    }
}

static double kinetic_energy_of(const silt_collider *collider) {
    const body *solid = &collider->solid;
    double rim_speed = length(solid->spin) * collider->reach; // no part of it is further out
    return 0.5 * collider->desc.mass *
           (dot(solid->velocity, solid->velocity) + rim_speed * rim_speed);
}

static void add_colliders(supply *found, const scenery *owner, const char *group) {
    EACH (silt_collider, collider, owner->colliders) {
        if (!group_filter_passes(&collider->desc.groups, group)) {
            continue;
        }
        if (collider_is_dynamic(collider)) {
            found->body_mass += collider->desc.mass;
            found->body_energy += kinetic_energy_of(collider);
        } else {
            found->surface_speed =
                fmax(found->surface_speed, collider->speed + collider->spin * collider->reach);
        }
    }
}

supply supply_find(const scenery *owner, const char *group, const emission *sources,
                   const silt_stats *before, const silt_stats *expected) {
    supply found = {.birth_mass = ((double)expected->count - before->count) * expected->max_mass,
                    .birth_speed = expected->max_speed};
    EACH (silt_emitter, emitter, sources->emitters) {
        found.carried |= emitter->desc.local;
        found.has_children |= is_sub_emitter(emitter);
    }
    add_forces(&found, owner, group);
    add_colliders(&found, owner, group);
    return found;
}

bool supply_does_work(const supply *given) {
    return given->acceleration > 0 || given->wind_speed > 0 || given->surface_speed > 0 ||
           given->body_mass > 0 || given->birth_mass > 0 || given->carried || given->has_children;
}
