#include "couple.h"

#include "host.h"

static pair *pair_of(const silt_group *a, const silt_group *b) {
    return pairs_find(&a->world->pairs, &a->particles, &b->particles);
}

// Where both solvers would couple a pair, that of the earlier group does.
void plan_pairs(silt_world *world, double seconds) {
    EACH (pair, both, world->pairs) {
        both->leader = NULL;
    }
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            if (!pair_of(group, other)->leader &&
                (group->plan.expected.count || group->solver.tables->desc.spawn) &&
                other->plan.expected.count) {
                host_plan_coupling(group, other, pair_of(group, other), seconds);
            }
        }
    }
    pairs_check_honoured(&world->pairs);
}

void step_pairs(silt_world *world, const silt_group *island, double seconds, uint32_t substep) {
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            pair *both = pair_of(group, other);
            if (group->plan.island == island && both->leader == &group->particles) {
                host_couple(group, other, both, seconds, substep);
            }
        }
    }
    EACH (silt_group, group, world->groups) {
        particle_set *set = &group->particles;
        if (group->plan.island == island && group->plan.substeps &&
            pairs_part_overlaps(&world->pairs, set)) {
            gpu_touch_sort(&set->touch, &set->data, &set->sort);
        }
    }
    EACH (silt_group, group, world->groups) {
        EACH (silt_group, other, group->touches) {
            if (group->plan.island == island && pair_parts_overlaps(pair_of(group, other)) &&
                strcmp(group->name, other->name) < 0) {
                gpu_touch_run(&group->particles.touch, &group->particles.data,
                              &other->particles.touch, &other->particles.data,
                              &pair_of(group, other)->desc);
            }
        }
    }
}

bool silt_group_set_touch_as(silt_group *a, silt_group *b, const silt_touch_desc *desc,
                             silt_error *error) {
    RETURN_IF_NULL(false, error, a, b);
    if (a == b || a->world != b->world) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "only two different groups of one world can touch");
    }
    bool set = pairs_set(&a->world->pairs, &a->particles, &b->particles, desc, error);
    if (set && desc && !list_has(&a->touches, b) &&
        !(list_add(&a->touches, b) && list_add(&b->touches, a))) {
        pairs_set(&a->world->pairs, &a->particles, &b->particles, NULL, NULL);
        set = silt_out_of_memory(error);
    }
    if (!pair_of(a, b)) {
        list_remove(&a->touches, b);
        list_remove(&b->touches, a);
    }
    return set;
}

bool silt_group_set_touch(silt_group *a, silt_group *b, bool touch, silt_error *error) {
    RETURN_IF_NULL(false, error, a, b);
    silt_touch_desc desc = pair_of(a, b) ? pair_of(a, b)->desc : silt_touch_defaults();
    return silt_group_set_touch_as(a, b, touch ? &desc : NULL, error);
}

bool silt_group_follow(silt_group *group, silt_group *followed, silt_error *error) {
    RETURN_IF_NULL(false, error, group);
    bool ok = pairs_check_follow(&group->particles, followed ? &followed->particles : NULL, error);
    while (ok && group->particles.schema->follows && group->touches.count) {
        ok = silt_group_set_touch_as(group, group->touches.items[0], NULL, error);
    }
    if (ok && followed) {
        ok = pairs_follow(&group->world->pairs, &group->particles, &followed->particles, error);
        if (ok && !list_add(&group->touches, followed)) {
            silt_group_set_touch_as(group, followed, NULL, NULL);
            ok = silt_out_of_memory(error);
        }
    }
    return ok;
}
