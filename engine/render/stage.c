#include "stage.h"

#include "engine/scenery/group_filter.h"

static void set_material(gpu_collider_instance *instance, const silt_collider *collider,
                         collider_role role, int dimensions) {
    const silt_collider_desc *desc = &collider->desc;
    memcpy(instance->color, desc->color, sizeof instance->color);
    instance->data = role == COLLIDER_DATA;
    instance->face = role == COLLIDER_NEAR_GLASS ? 1 : role == COLLIDER_FAR_GLASS ? -1 : 0;
    if (dimensions == 2) {
        instance->presence = collider_is_glass(collider) ? 0.3F : 1;
        return;
    }
    // For glass, the gloss says whether it is solid throughout. A mesh is more often a vessel.
    bool lens = collider->solid.side > 0 && collider->solid.shape != GPU_SHAPE_MESH;
    instance->presence = desc->holdout && !desc->shadow_catcher ? 0 : 1;
    instance->gloss = instance->face ? (float)lens : desc->shadow_catcher ? GPU_CATCHER : 0.8F;
}

void stage_draw_collider(renderer *to, const silt_collider *collider, collider_role role) {
    step_motion then = collider->step;
    if (to->moment != 0) {
        then.end.position = vadd(then.end.position, vscale(then.velocity, to->moment));
        then.end.rotation =
            qmul(from_rotation_vector(vscale(then.spin, to->moment)), then.end.rotation);
    }
    gpu_collider_instance instance = {.row = collider_row(collider),
                                      .inward = collider->pooled && collider->pooled->mesh->inward};
    instance.row.transform = motion_transform(then, collider->id, false);
    instance.row.ago -= (float)to->moment;
    set_material(&instance, collider, role, to->picture.domain->dimensions);
    dvec3 middle = {0};
    dvec3 half = dvec3_of(1e15, 1e15, 1e15);
    if (collider->solid.shape != GPU_SHAPE_PLANE) {
        body_bounds(&collider->solid, then.end, &middle, &half);
    }
    to_floats(vsub(middle, half), instance.min);
    to_floats(vadd(middle, half), instance.max);
    gpu_collider_draw(&to->colliders, &to->picture, to->props->globals, &instance);
}

const appearance *stage_group_over(const renderer *to, const silt_collider *collider) {
    EACH (appearance, group, to->groups) {
        if (group_filter_passes(&collider->desc.groups, group->particles->name)) {
            return group;
        }
    }
    return NULL;
}
