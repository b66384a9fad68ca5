#include "binding.h"

#include "collider.h"
#include "engine/mesh/bvh.h"
#include "force.h"
#include "group_filter.h"

// The broad phase is built afresh this seldom, and in each frame so that a checkpoint need not hold
// it. In between, its boxes are only refitted. As seldom, particles check whether they have been
// squeezed deep into a solid mesh.
enum { REBUILD_STEPS = 16 };

void binding_select(scenery_binding *binding, const scenery *owner, const emission *sources,
                    particle_set *set) {
    uint32_t features = 0;
    binding->colliders.count = 0;
    binding->has_removers = binding->has_kicks = false;
    EACH (silt_collider, collider, owner->colliders) {
        bool meets = group_filter_passes(&collider->desc.groups, set->name);
        binding->has_removers |= meets && collider->desc.removes;
        if (meets && (!collider->desc.removes || binding->with_removers)) {
            if (!list_add(&binding->colliders, collider)) {
                silt_out_of_memory(sticky_slot(owner->gpu->errors));
            }
            features |= GPU_HAS_COLLIDERS | pooled_features(collider->pooled) |
                        (collider->desc.measured ? GPU_HAS_MEASURED : 0U) |
                        (animator_find(&collider->animated, "scale") ? GPU_HAS_GROWTH : 0U);
        }
    }
    EACH (silt_force, force, owner->forces) {
        bool acts = group_filter_passes(&force->desc.groups, set->name);
        features |= acts && !force_kicks(force) ? GPU_HAS_FORCES : 0U;
        binding->has_kicks |= acts && force_kicks(force);
    }
    EACH (silt_emitter, emitter, sources->emitters) {
        features |= pooled_features(emitter->pooled) |
                    (set->schema->uses & GPU_USES_INLETS ? GPU_HAS_INLETS : 0U);
    }
    set->data.scenery.features = features;
}

// What a plane or container forbids has no end.
static bool is_bounded(const silt_collider *collider) {
    return collider->solid.shape != GPU_SHAPE_PLANE && collider->solid.side >= 0;
}

// Of all the space that it passes through in the step.
static bvh_box bounds_of(const silt_collider *collider, double dt) {
    const step_motion *step = &collider->step;
    dvec3 middle;
    dvec3 half;
    body_bounds(&collider->solid, step->end, &middle, &half);
    double swing = length(step->spin) * dt * (collider->reach - collider->solid.rounding) +
                   length(collider->swelling) * dt;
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
static void build_nodes(const scenery_binding *binding, particle_set *set) {
    gpu_context *gpu = set->data.gpu;
    size_t total = binding->colliders.count;
    bvh_box *boxes = allocate(gpu->errors, total, sizeof *boxes);
    int32_t *rows = allocate(gpu->errors, total, sizeof *rows);
    uint32_t bounded = 0;
    for (size_t row = 0; boxes && rows && row < total; row++) {
        if (is_bounded(binding->colliders.items[row])) {
            rows[bounded] = (int32_t)row;
            boxes[bounded++] = bounds_of(binding->colliders.items[row], set->data.globals->dt);
        }
    }
    uint32_t tree_size = bounded ? 2 * bounded - 1 : 0;
    gpu_node *nodes = gpu_scenery_section(gpu, &set->data.scenery, GPU_NODES,
                                          (uint32_t)total - bounded + tree_size, sizeof *nodes);
    uint32_t first = 0;
    for (size_t row = 0; nodes && row < total; row++) {
        if (!is_bounded(binding->colliders.items[row])) {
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
static void refit_nodes(const scenery_binding *binding, particle_set *set) {
    gpu_scenery_table *table = &set->data.scenery;
    gpu_node *nodes = (gpu_node *)table->texels;
    for (int32_t k = table->sections[GPU_NODES].count - 1; k >= 0; k--) {
        gpu_node *node = &nodes[k];
        if (node->item < 0) {
            for (int axis = 0; axis < 3; axis++) {
                node->min[axis] = fminf(node[1].min[axis], nodes[node[1].skip].min[axis]);
                node->max[axis] = fmaxf(node[1].max[axis], nodes[node[1].skip].max[axis]);
            }
        } else if (is_bounded(binding->colliders.items[node->item])) {
            bvh_box box = bounds_of(binding->colliders.items[node->item], set->data.globals->dt);
            memcpy(node->min, box.min, sizeof box.min);
            memcpy(node->max, box.max, sizeof box.max);
        }
    }
}

// Kernels follow a growing collider as a frame that stretches. What must keep pace with its surface
// is the centre of a particle that touches it, a radius further out, so the stretch is fitted
// there.
static dvec3 growth_of(const silt_collider *collider, double radius, double dt) {
    dvec3 growth = {0};
    for (int axis = 0; axis < 3; axis++) {
        double swelling = collider->swelling.at[axis];
        double half = collider->half_size.at[axis];
        double inside = -fmin(radius, fmin(half, half - swelling * dt) / 2);
        growth.at[axis] =
            swelling == 0 ? 0 : swelling / (half + (collider->solid.side < 0 ? inside : radius));
    }
    return growth;
}

static bool is_in_table(const silt_force *force, const particle_set *set) {
    return force->is_on && !force_kicks(force) &&
           group_filter_passes(&force->desc.groups, set->name);
}

static void write_rows(const scenery_binding *binding, const scenery *owner, particle_set *set) {
    gpu_context *gpu = set->data.gpu;
    gpu_scenery_table *table = &set->data.scenery;
    gpu_collider *colliders = gpu_scenery_section(
        gpu, table, GPU_COLLIDERS, (uint32_t)binding->colliders.count, sizeof *colliders);
    for (size_t row = 0; colliders && row < binding->colliders.count; row++) {
        const silt_collider *collider = binding->colliders.items[row];
        colliders[row] = collider_row(collider);
        to_floats(growth_of(collider, set->summary.stats.max_radius, owner->globals->dt),
                  colliders[row].growth);
    }
    uint32_t count = 0;
    EACH (silt_force, force, owner->forces) {
        count += is_in_table(force, set);
    }
    gpu_force *forces = gpu_scenery_section(gpu, table, GPU_FORCES, count, sizeof *forces);
    EACH (silt_force, force, owner->forces) {
        if (forces && is_in_table(force, set)) {
            *forces++ = force->row;
        }
    }
    gpu_scenery_upload(gpu, table, GPU_NODES);
}

void binding_update(scenery_binding *binding, const scenery *owner, particle_set *set,
                    uint64_t steps) {
    bool changed = binding->revision != owner->revision;
    bool due = steps % REBUILD_STEPS == 0;
    set->data.scenery.check_buried = changed || due;
    bool rebuilds = changed || due || binding->frame_is_new;
    binding->frame_is_new = false;
    if (!changed && !owner->colliders_move && !owner->forces_vary) {
        return;
    }
    if (rebuilds) {
        build_nodes(binding, set);
    } else {
        refit_nodes(binding, set);
    }
    write_rows(binding, owner, set);
    binding->revision = gpu_ok(owner->gpu) ? owner->revision : 0;
}

void binding_cull(scenery_binding *binding, const scenery *owner, particle_set *set,
                  uint32_t first) {
    if (!binding->cull_overlaps.desc) {
        gpu_kernel_create(&binding->cull_overlaps, &set->data, &gpu_cull_overlaps);
    }
    binding->revision = 0;
    binding_update(binding, owner, set, 0);
    binding->cull_overlaps.args[0] = first;
    gpu_kernel_run(&binding->cull_overlaps, &set->data, NULL);
    binding->revision = 0;
}

void binding_free(scenery_binding *binding, gpu_context *gpu) {
    list_free(&binding->colliders);
    gpu_variants_free(gpu, &binding->cull_overlaps.variants);
}
