#include "broad_phase.h"

#include "collider.h"
#include "emitter.h"
#include "engine/mesh/bvh.h"
#include "force.h"
#include "group_filter.h"

#include <stdlib.h>

// The broad phase is built afresh this seldom, and in each frame so that a checkpoint need not hold
// it. In between, its boxes are only refitted. As seldom, particles check whether they have been
// squeezed deep into a solid mesh.
enum { REBUILD_STEPS = 16 };

void stage_features(silt_group *group) {
    silt_world *world = group->world;
    uint32_t features = 0;
    group->colliders.count = 0;
    EACH (silt_collider, collider, world->colliders) {
        if (names_include(&collider->desc.groups, group->name)) {
            if (!list_add(&group->colliders, collider)) {
                silt_out_of_memory(sticky_slot(world->gpu->errors));
            }
            features |= GPU_HAS_COLLIDERS | (collider->held ? GPU_HAS_MESHES : 0U) |
                        (collider->desc.measured ? GPU_HAS_MEASURED : 0U);
        }
    }
    EACH (silt_force, force, world->forces) {
        features |= names_include(&force->groups, group->name) ? GPU_HAS_FORCES : 0U;
    }
    EACH (silt_emitter, emitter, group->emitters) {
        features |= emitter->held ? GPU_HAS_MESHES : 0U;
    }
    group->particles.scenery.features = features;
}

// What a plane or container forbids has no end.
static bool is_bounded(const silt_collider *collider) {
    return collider->solid.shape != GPU_SHAPE_PLANE && collider->solid.side >= 0;
}

// Of all the space that it passes through in the step.
static bvh_box bounds_of(const silt_collider *collider, double dt) {
    const movement *step = &collider->step;
    dvec3 middle;
    dvec3 half;
    collider_bounds(collider, &middle, &half);
    double swing = length(step->spin) * dt * (collider->reach - collider->solid.rounding);
    bvh_box box;
    for (int axis = 0; axis < 3; axis++) {
        double back = -step->velocity.at[axis] * dt;
        double margin = half.at[axis] + swing + 1e-6 * (fabs(middle.at[axis]) + collider->reach);
        box.min[axis] = (float)(middle.at[axis] + fmin(back, 0) - margin);
        box.max[axis] = (float)(middle.at[axis] + fmax(back, 0) + margin);
    }
    return box;
}

// The unbounded come first, as leaves that everything meets. A tree over the others follows.
static void build_nodes(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    size_t total = group->colliders.count;
    bvh_box *boxes = allocate(gpu->errors, total, sizeof *boxes);
    int32_t *rows = allocate(gpu->errors, total, sizeof *rows);
    uint32_t bounded = 0;
    for (size_t row = 0; boxes && rows && row < total; row++) {
        if (is_bounded(group->colliders.items[row])) {
            rows[bounded] = (int32_t)row;
            boxes[bounded++] = bounds_of(group->colliders.items[row], group->world->state.dt);
        }
    }
    uint32_t tree_size = bounded ? 2 * bounded - 1 : 0;
    gpu_node *nodes = gpu_scenery_section(gpu, &group->particles.scenery, GPU_NODES,
                                          (uint32_t)total - bounded + tree_size, sizeof *nodes);
    uint32_t first = 0;
    for (size_t row = 0; nodes && row < total; row++) {
        if (!is_bounded(group->colliders.items[row])) {
            nodes[first] = (gpu_node){
                {-1e18F, -1e18F, -1e18F}, first + 1, {1e18F, 1e18F, 1e18F}, (int32_t)row};
            first++;
        }
    }
    if (nodes && bounded && !bvh_build(boxes, bounded, nodes + first)) {
        silt_out_of_memory(sticky_slot(gpu->errors));
    }
    for (uint32_t k = first; nodes && rows && gpu_ok(gpu) && k < first + tree_size; k++) {
        nodes[k].skip += first;
        nodes[k].item = nodes[k].item < 0 ? -1 : rows[nodes[k].item];
    }
    free(rows);
    free(boxes);
}

// A node's children are the next node, and the one that that skips to.
static void refit_nodes(silt_group *group) {
    gpu_scenery *scenery = &group->particles.scenery;
    gpu_node *nodes = (gpu_node *)scenery->texels;
    for (int32_t k = scenery->sections[GPU_NODES].count - 1; k >= 0; k--) {
        gpu_node *node = &nodes[k];
        if (node->item < 0) {
            for (int axis = 0; axis < 3; axis++) {
                node->min[axis] = fminf(node[1].min[axis], nodes[node[1].skip].min[axis]);
                node->max[axis] = fmaxf(node[1].max[axis], nodes[node[1].skip].max[axis]);
            }
        } else if (is_bounded(group->colliders.items[node->item])) {
            bvh_box box = bounds_of(group->colliders.items[node->item], group->world->state.dt);
            memcpy(node->min, box.min, sizeof box.min);
            memcpy(node->max, box.max, sizeof box.max);
        }
    }
}

static void stage_rows(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    gpu_scenery *scenery = &group->particles.scenery;
    gpu_collider *colliders = gpu_scenery_section(
        gpu, scenery, GPU_COLLIDERS, (uint32_t)group->colliders.count, sizeof *colliders);
    for (size_t row = 0; colliders && row < group->colliders.count; row++) {
        colliders[row] = collider_row(group->colliders.items[row]);
    }
    uint32_t count = 0;
    EACH (silt_force, force, group->world->forces) {
        count += names_include(&force->groups, group->name);
    }
    gpu_force *forces = gpu_scenery_section(gpu, scenery, GPU_FORCES, count, sizeof *forces);
    EACH (silt_force, force, group->world->forces) {
        if (forces && names_include(&force->groups, group->name)) {
            *forces++ = force->row;
        }
    }
    gpu_scenery_upload(gpu, scenery, GPU_NODES);
}

void stage_scenery(silt_group *group) {
    const silt_world *world = group->world;
    bool changed = group->staged != world->revision;
    bool due = group->steps % REBUILD_STEPS == 0;
    group->particles.scenery.unsettled = changed || due;
    bool rebuilds = changed || due || group->frame_is_new;
    group->frame_is_new = false;
    if (!changed && !world->colliders_move) {
        return;
    }
    if (rebuilds) {
        build_nodes(group);
    } else {
        refit_nodes(group);
    }
    stage_rows(group);
    group->staged = gpu_ok(world->gpu) ? world->revision : 0;
}
