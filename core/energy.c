#include "energy.h"

#include "host.h"

void predict_supply(silt_group *group, interval frame) {
    const scenery *props = &group->world->scenery;
    const silt_stats *now = &group->particles.summary.stats;
    frame_plan *plan = &group->plan;
    plan->expected = *now;
    plan->expected.max_speed = 0; // so that it comes to be the births' own
    plan->least_substeps =
        emission_predict(&group->sources, frame, host_hooks(group), &plan->expected);
    plan->supplied = supply_find(props, group->name, &group->sources, now, &plan->expected);
    plan->expected.max_speed = fmax(plan->expected.max_speed, now->max_speed);

    bool may_push_out =
        group->binding.colliders.count && group->binding.revision != props->revision;
    plan->driven = supply_does_work(&plan->supplied) || may_push_out || group->touches.count;
}
