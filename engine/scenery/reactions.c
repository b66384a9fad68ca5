#include "reactions.h"

#include <stdlib.h>

void impulses_begin_frame(silt_group *group) {
    deferred_colliders *deferred = &group->deferred;
    deferred->count = deferred->sums.lanes = deferred->sums.pending.count = 0;
    for (uint32_t row = 0; row < group->colliders.count; row++) {
        const silt_collider *collider = group->colliders.items[row];
        if (collider->desc.mass > 0 ||
            (collider->desc.measured && deferred->count == MAX_DEFERRED)) {
            deferred->count = 0;
            return;
        }
        if (collider->desc.measured) {
            deferred->rows[deferred->count] = row;
            deferred->ids[deferred->count++] = collider->id;
        }
    }
}

static void collect_now(silt_group *group) {
    size_t count = 0;
    gpu_hit *hits = gpu_hits_read(&group->hits, &group->particles, &count);
    for (size_t i = 0; i < count; i++) {
        const gpu_hit *hit = &hits[i];
        dvec3 impulse = from_floats(hit->impulse);
        dvec3 moment = from_floats(hit->moment);
        // A particle that is not finite is reported by the summary.
        float row = fabsf(hit->row);
        if (!(row >= 1 && row <= (float)group->colliders.count &&
              isfinite(length(impulse) + length(moment)))) {
            continue;
        }
        silt_collider *collider = group->colliders.items[(size_t)row - 1];
        if (hit->row < 0) {
            collider->shift = vadd(collider->shift, impulse);
            collider->twist = vadd(collider->twist, moment);
        } else {
            collider->impulse = vadd(collider->impulse, impulse);
            collider->moment = vadd(collider->moment, moment);
            collider->mass_met += hit->mass;
            collider->contacts++;
        }
    }
    free(hits);
}

void impulses_collect(silt_group *group) {
    deferred_colliders *deferred = &group->deferred;
    if (group->world->state.dt == 0) { // in `start`, which takes no time
        return;
    }
    if (deferred->count) {
        gpu_impulses_add(&deferred->sums, &group->particles, deferred->rows, deferred->count);
    } else {
        collect_now(group);
    }
}

void impulses_end_frame(silt_group *group) {
    gpu_impulses_send(group->world->gpu, &group->deferred.sums, group->deferred.count);
}

void impulses_take(silt_group *group) {
    deferred_colliders *deferred = &group->deferred;
    gpu_context *gpu = group->world->gpu;
    if (deferred->sums.pending.count == 0) {
        return;
    }
    double totals[MAX_DEFERRED][2][3] = {0};
    gpu_enter(gpu);
    gpu_impulses_take(gpu, &deferred->sums, deferred->count, totals);
    gpu_leave(gpu, NULL); // a lost device fails the next call too
    EACH (silt_collider, collider, group->world->colliders) {
        for (uint32_t c = 0; collider->desc.measured && c < deferred->count; c++) {
            for (int axis = 0; deferred->ids[c] == collider->id && axis < 3; axis++) {
                collider->state.impulse[axis] += totals[c][0][axis];
                collider->state.angular_impulse[axis] += totals[c][1][axis];
            }
        }
    }
}
