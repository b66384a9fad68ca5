#include "reactions.h"

#include "gl/device/scope.h"

void reactions_begin_frame(reactions *all, const list *colliders) {
    all->count = all->sums.lanes = all->sums.pending.count = 0;
    for (uint32_t row = 0; row < colliders->count; row++) {
        const silt_collider *collider = colliders->items[row];
        if (collider->desc.mass > 0 || (collider->desc.measured && all->count == MAX_DEFERRED)) {
            all->count = 0;
            return;
        }
        if (collider->desc.measured) {
            all->rows[all->count] = row;
            all->ids[all->count++] = collider->id;
        }
    }
}

static void add_records(const void *user, const gpu_reaction *records, size_t count) {
    const list *colliders = user;
    for (size_t i = 0; i < count; i++) {
        const gpu_reaction *record = &records[i];
        dvec3 impulse = from_floats(record->impulse);
        dvec3 moment = from_floats(record->moment);
        // A particle that is not finite is reported by the summary.
        float row = fabsf(record->row);
        if (!(row >= 1 && row <= (float)colliders->count &&
              isfinite(length(impulse) + length(moment)))) {
            continue;
        }
        silt_collider *collider = colliders->items[(size_t)row - 1];
        if (record->row < 0) {
            collider->shift = vadd(collider->shift, impulse);
            collider->twist = vadd(collider->twist, moment);
        } else {
            collider->impulse = vadd(collider->impulse, impulse);
            collider->moment = vadd(collider->moment, moment);
            collider->contact_mass += record->mass;
            collider->contacts++;
        }
    }
}

void reactions_collect(reactions *all, scenery *owner, const list *colliders,
                       gpu_particles *particles) {
    if (particles->globals->dt == 0) { // in `start`, which takes no time
        return;
    }
    if (all->count) {
        gpu_reaction_sums_add(&all->sums, particles, all->rows, all->count);
        return;
    }
    gpu_reactions_hold(&owner->reactions, particles, colliders);
    if (gpu_reactions_are_due(&owner->reactions, particles)) {
        reactions_end_step(owner);
    }
}

void reactions_end_step(scenery *owner) {
    gpu_reactions_read(owner->gpu, &owner->reactions, add_records);
}

void reactions_end_frame(reactions *all, gpu_context *gpu) {
    gpu_reaction_sums_send(gpu, &all->sums, all->count);
}

void reactions_take(reactions *all, const scenery *owner) {
    gpu_context *gpu = owner->gpu;
    if (all->sums.pending.count == 0) {
        return;
    }
    double totals[MAX_DEFERRED][2][3] = {0};
    gpu_enter(gpu);
    gpu_reaction_sums_take(gpu, &all->sums, all->count, totals);
    gpu_leave(gpu, NULL); // a lost device fails the next call too
    EACH (silt_collider, collider, owner->colliders) {
        for (uint32_t c = 0; collider->desc.measured && c < all->count; c++) {
            for (int axis = 0; all->ids[c] == collider->id && axis < 3; axis++) {
                collider->state.impulse[axis] += totals[c][0][axis];
                collider->state.angular_impulse[axis] += totals[c][1][axis];
            }
        }
    }
}

void reactions_free(reactions *all, gpu_context *gpu) {
    gpu_reaction_sums_free(gpu, &all->sums);
}
