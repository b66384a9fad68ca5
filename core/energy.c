#include "energy.h"

#include "base/text.h"

void predict_supply(silt_group *group, interval frame, solver_hooks solver) {
    const scenery *props = &group->world->scenery;
    const silt_stats *now = &group->particles.summary.stats;
    frame_plan *plan = &group->plan;
    plan->expected = *now;
    plan->expected.max_speed = 0; // so that it comes to be the births' own
    plan->least_substeps = emission_predict(&group->sources, frame, solver, &plan->expected);
    plan->births = plan->expected.count - now->count;
    plan->supplied = supply_find(props, group->name, &group->sources, now, &plan->expected);
    plan->expected.max_speed = fmax(plan->expected.max_speed, now->max_speed);

    plan->changed = group->binding.revision != props->revision;
    bool may_push_out = group->binding.colliders.count && plan->changed;
    plan->driven = supply_does_work(&plan->supplied) || may_push_out || group->touches.count;
}

static bool can_be_pushed(const silt_group *group) {
    return group->touches.count || group->plan.supplied.body_mass > 0;
}

static void name_likely_cause(const silt_group *group, text *cause) {
    const silt_stats *stats = &group->particles.summary.stats;
    const supply *given = &group->plan.supplied;
    const silt_solver *solver = group->solver.tables;
    int fixed = solver_find_param(solver, "substeps");
    if (fixed >= 0 && !solver->params[fixed].flags && group->solver.params.values[fixed][0] > 0) {
        text_add(cause, "`substeps: %g` is too few", group->solver.params.values[fixed][0]);
    } else if (stats->max_mass >= 20 * stats->min_mass) {
        text_add(cause, "its masses, which differ %.3g to 1, are too unequal for the %s solver",
                 stats->max_mass / stats->min_mass, solver->desc.name);
    } else {
        text_add(cause, "the %s solver's step is too long for its forces%s", solver->desc.name,
                 given->surface_speed > 0 || given->body_mass > 0
                     ? ", or a collider is crushing the particles"
                 : given->birth_mass > 0 ? ", or particles are being born inside others"
                 : group->world->globals.frames <= 5
                     ? ", or the particles started inside each other"
                     : "");
    }
}

void check_energy(silt_group *group, double seconds, double substeps) {
    const silt_world *world = group->world;
    energy_report now = {.domain = &world->globals.domain,
                         .stats = &group->particles.summary.stats,
                         .given = &group->plan.supplied,
                         .frame = {world->globals.time, world->globals.time + seconds},
                         .substeps = substeps,
                         .revision = world->scenery.revision};
    EACH (silt_group, other, world->groups) {
        if (other != group && can_be_pushed(group) && can_be_pushed(other)) {
            now.borrowed += budget_total(&other->energy);
        }
    }
    if (gpu_ok(world->gpu) && budget_is_blown(&group->energy, &now)) {
        text cause = {0};
        name_likely_cause(group, &cause);
        sticky_fail(
            world->gpu->errors, SILT_ERROR_UNSTABLE,
            "group '%s' blew up in frame %u: it has %.3g J of kinetic energy, at up to %.3g "
            "m/s, and the scene could have supplied %.3g J. The likely cause is that %s. If "
            "that energy is the solver's own, give the group `watch_energy: false`",
            group->name, world->globals.frames, now.stats->kinetic_energy, now.stats->max_speed,
            budget_total(&group->energy) + now.borrowed, text_get(&cause));
        text_free(&cause);
    }
}

void silt_group_watch_energy(silt_group *group, bool watch) {
    RETURN_IF_NULL(, NULL, group);
    group->energy.ignored = !watch;
}
