// Entry points that give a world its colliders, forces and emitters.
#include "engine/scenery/force.h"
#include "group.h"

static silt_world *world_of(const silt_collider *collider) {
    return (silt_world *)((char *)collider->owner - offsetof(silt_world, scenery));
}

silt_collider *silt_collider_add(silt_world *world, const silt_collider_desc *desc,
                                 silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, desc);
    return collider_create(&world->scenery, desc, error);
}

bool silt_collider_set(silt_collider *collider, const silt_collider_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, collider, desc);
    silt_world *world = world_of(collider);
    silt_collider before;
    if (!collider_replace(collider, desc, &before, error)) {
        return false;
    }
    bool ok = true;
    if (!collider_same_shape(&before, collider)) {
        gpu_enter(world->gpu);
        EACH (silt_group, group, world->groups) {
            group_select_scenery(group);
            displacement_apply(&group->displaced, &group->binding, &group->particles, &before,
                               collider);
        }
        ok = gpu_leave(world->gpu, error);
    }
    collider_free_parts(&before);
    return ok;
}

silt_collider *silt_world_collider(const silt_world *world, size_t index) {
    RETURN_IF_NULL(NULL, NULL, world);
    return list_at(&world->scenery.colliders, index);
}

const silt_collider_state *silt_collider_get_state(silt_collider *collider) {
    RETURN_IF_NULL(NULL, NULL, collider);
    const silt_world *world = world_of(collider);
    EACH (silt_group, group, world->groups) {
        if (collider->desc.measured) {
            reactions_take(&group->reactions, &world->scenery);
        }
    }
    return collider_state(collider);
}

silt_collider *silt_world_pick_collider(const silt_world *world, const silt_ray *ray,
                                        float *distance) {
    RETURN_IF_NULL(NULL, NULL, world, ray, distance);
    return colliders_pick(&world->scenery, ray, distance);
}

silt_force *silt_force_add(silt_world *world, const silt_force_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, desc);
    return force_create(&world->scenery, desc, error);
}

silt_force *silt_world_force(const silt_world *world, size_t index) {
    RETURN_IF_NULL(NULL, NULL, world);
    return list_at(&world->scenery.forces, index);
}

silt_emitter *silt_emitter_add(silt_group *group, const silt_emitter_desc *desc,
                               silt_error *error) {
    RETURN_IF_NULL(NULL, error, group, desc);
    return emitter_create(&group->world->scenery, &group->sources.emitters, &group->particles, desc,
                          error);
}

bool silt_group_pin(silt_group *group, const silt_pin_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, group, desc);
    gpu_enter(group->world->gpu);
    if (pins_add(&group->pins, &group->particles, &group->world->scenery, desc)) {
        group->binding.revision = 0;
    }
    return gpu_leave(group->world->gpu, error);
}

double silt_emitter_max_rate(const silt_emitter_desc *desc, const silt_solver *solver,
                             const silt_world_desc *world, silt_error *error) {
    RETURN_IF_NULL(-1, error, desc, solver, world);
    silt_world_desc known = silt_world_defaults();
    return silt_world_check(world, error) && silt_read_desc(&known, world, "silt_world_desc", error)
               ? emitter_max_rate(desc, solver->schema.even_births, &known, error)
               : -1;
}

silt_emitter *silt_group_emitter(const silt_group *group, size_t index) {
    RETURN_IF_NULL(NULL, NULL, group);
    return list_at(&group->sources.emitters, index);
}
