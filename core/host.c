#include "host.h"

#include "energy.h"
#include "engine/particles/children.h"
#include "engine/particles/diagnosis.h"
#include "engine/particles/grid_choice.h"

typedef struct call {
    silt_host host; // first, so that a service can find the rest
    silt_group *group;
    gpu_kernel *kernels;
    bool may_run; // kernels and sorts are allowed
    bool spawns;  // and children, in place of sorts
} call;

static silt_group *group_of(const silt_host *host) {
    return ((const call *)host)->group;
}

static void misuse(const silt_host *host, const char *what, const char *name) {
    silt_group *group = group_of(host);
    sticky_fail(group->particles.errors, SILT_ERROR_SOLVER, "the %s solver %s '%s'",
                group->solver.tables->desc.name, what, name ? name : "");
}

static void vector_param(const silt_host *host, const char *name, double value[3]) {
    silt_group *group = group_of(host);
    int index = solver_find_param(group->solver.tables, name);
    if (index < 0) {
        misuse(host, "has no parameter", name);
    }
    for (int axis = 0; axis < 3; axis++) {
        value[axis] =
            index < 0 || axis >= host->dimensions ? 0 : group->solver.params.values[index][axis];
    }
}

static double param(const silt_host *host, const char *name) {
    double value[3];
    vector_param(host, name, value);
    return value[0];
}

static void derive(const silt_host *host, const char *name, const double *value) {
    silt_group *group = group_of(host);
    int index = solver_find_param(group->solver.tables, name);
    const silt_param *row = &group->solver.tables->params[index < 0 ? 0 : index];
    if (index < 0 || !(row->flags & SILT_PARAM_DERIVED)) {
        misuse(host, "has no derived parameter", name);
    } else if (row->type > SILT_VECTOR && !(fabs(value[0]) <= INT32_MAX)) {
        misuse(host, "derived no whole number for", name);
    } else {
        memcpy(group->solver.params.values[index], value,
               (row->type == SILT_VECTOR ? 3 : 1) * sizeof *value);
    }
}

static double reduce(const silt_host *host, const char *field, silt_reduction reduction) {
    return particles_reduce(&group_of(host)->particles, field, reduction);
}

static bool may_run(const silt_host *host, const char *name) {
    if (!((const call *)host)->may_run) {
        misuse(host, "may only in `start`, `step` and `couple` run", name);
    }
    return gpu_ok(group_of(host)->world->gpu);
}

static bool may_sort(const silt_host *host, const char *name) {
    if (((const call *)host)->spawns) {
        misuse(host, "cannot in `spawn` call", name);
    }
    return may_run(host, name);
}

static void sort(const silt_host *host) {
    particle_set *set = &group_of(host)->particles;
    if (may_sort(host, "sort")) {
        gpu_sort_or_keep(&set->lister, &set->sort, &set->data);
    }
}

static void build_lattice(const silt_host *host) {
    particle_set *set = &group_of(host)->particles;
    if (!set->data.sets.lattice) {
        misuse(host, "has no lattice, and so cannot", "build_lattice");
    } else if (may_sort(host, "build_lattice")) {
        gpu_lattice_build(&set->lattice, &set->data, set->name);
    }
}

static void discard(const silt_host *host, const char *fields) {
    if (!gpu_lattice_discard(&group_of(host)->particles.data.sets, fields)) {
        misuse(host, "can discard only fields of its lattice, and not", fields);
    }
}

static void run_level(const silt_host *host, const char *kernel, int level) {
    silt_group *group = group_of(host);
    int index = solver_find_kernel(group->solver.tables, kernel);
    if (index < 0) {
        misuse(host, "has no kernel", kernel);
    } else if (may_run(host, kernel) &&
               particles_run_kernel(&group->particles, &((const call *)host)->kernels[index],
                                    &group->solver.params, level)) {
        reactions_collect(&group->reactions, &group->world->scenery, &group->binding.colliders,
                          &group->particles.data);
    }
}

static void run(const silt_host *host, const char *kernel) {
    run_level(host, kernel, 0);
}

static void spawn(const silt_host *host, const char *kernel, double most) {
    const call *made = (const call *)host;
    int index = solver_find_kernel(made->group->solver.tables, kernel);
    if (index < 0 || !made->spawns) {
        misuse(host, index < 0 ? "has no kernel" : "may only in `spawn` make children with",
               kernel);
    } else if (may_run(host, kernel)) {
        children_spawn(&made->group->particles, &made->kernels[index], &made->group->solver.params,
                       most);
    }
}

static void fail(const silt_host *host, const char *message) {
    silt_group *group = group_of(host);
    sticky_fail(group->particles.errors, SILT_ERROR_UNSTABLE, "group '%s', frame %u: %s",
                group->name, group->world->globals.frames, message);
}

static call begin_call(silt_group *group, double seconds, bool may_run_kernels) {
    const silt_world_desc *world = &group->world->globals.domain;
    const silt_stats *stats = &group->plan.expected;
    silt_host host = {.size = sizeof host,
                      .dimensions = world->dimensions,
                      .frame_time = seconds,
                      .steps = group->history.steps,
                      .mass = stats->mass,
                      .energy = stats->kinetic_energy + stats->potential_energy,
                      .count = stats->count,
                      .min_radius = stats->min_radius,
                      .max_radius = stats->max_radius,
                      .min_mass = stats->min_mass,
                      .max_mass = stats->max_mass,
                      .max_speed = stats->max_speed,
                      .param = param,
                      .vector_param = vector_param,
                      .derive = derive,
                      .reduce = reduce,
                      .sort = sort,
                      .run = run,
                      .fail = fail,
                      .driven = group->plan.driven,
                      .body_pressure = group->plan.body_pressure,
                      .build_lattice = build_lattice,
                      .run_level = run_level,
                      .discard = discard,
                      .spawn = spawn,
                      .births = group->plan.births,
                      .wind_speed = group->plan.supplied.wind_speed,
                      .changed = group->plan.changed,
                      .kinetic_energy = stats->kinetic_energy};
    EACH (silt_group, other, group->touches) {
        const pair *both = pairs_find(&group->world->pairs, &group->particles, &other->particles);
        bool coupled = both->leader && !both->desc.immersed;
        host.coupled_mass += coupled ? other->plan.expected.mass : 0;
    }
    for (int axis = 0; axis < world->dimensions; axis++) {
        host.gravity[axis] = world->gravity[axis];
        host.min_position[axis] = stats->min_position[axis];
        host.max_position[axis] = stats->max_position[axis];
        host.domain_min[axis] = world->min[axis];
        host.domain_max[axis] = world->max[axis];
        host.closed[axis] = world->walls[axis] == SILT_WALL_CLOSED;
    }
    return (call){host, group, group->solver.kernels, may_run_kernels, false};
}

static double mass(void *user, double radius) {
    silt_group *group = user;
    const silt_solver *solver = group->solver.tables;
    if (solver->desc.mass) {
        call made = begin_call(group, 0, false);
        return solver->desc.mass(&made.host, radius);
    }
    int index = solver_find_param(solver, "density");
    double density = index < 0 ? 1000 : group->solver.params.values[index][0];
    double area = M_PI * radius * radius;
    return density * (group->world->globals.domain.dimensions == 2 ? area : area * radius * 4 / 3);
}

static void prepare(void *user, silt_batch *added) {
    silt_group *group = user;
    call made = begin_call(group, 0, false);
    group->solver.tables->desc.prepare(&made.host, added);
}

solver_hooks host_hooks(silt_group *group) {
    return (solver_hooks){group, mass, group->solver.tables->desc.prepare ? prepare : NULL};
}

batch host_generate(silt_group *group, const generation *asked) {
    call begun = begin_call(group, 0, false);
    return batch_generate(&group->particles, asked, &begun.host);
}

uint32_t host_plan(silt_group *group, double seconds) {
    const silt_stats *stats = &group->plan.expected;
    gpu_context *gpu = group->world->gpu;
    if (stats->count == 0) {
        return 0;
    }
    silt_plan plan = {.substeps = 1,
                      .reach = 2 * stats->max_radius,
                      .spacing = 4 * stats->max_radius,
                      .levels = 1};
    if (group->solver.tables->desc.plan) {
        call made = begin_call(group, seconds, false);
        group->solver.tables->desc.plan(&made.host, &plan);
    }
    EACH (silt_group, other, group->touches) {
        const silt_stats *theirs = &other->plan.expected;
        if (!pairs_find(&group->world->pairs, &group->particles, &other->particles)->leader) {
            plan.reach = plan.reach > 0 ? fmax(plan.reach, stats->max_radius + theirs->max_radius)
                                        : plan.reach;
            double passing =
                theirs->count ? pair_substeps(stats, theirs, &group->world->globals.domain, seconds)
                              : 0;
            group->plan.least_substeps = fmax(group->plan.least_substeps, passing);
        }
    }
    bool follows = group->particles.schema->follows; // and so takes its island's steps
    double least = group->plan.least_substeps;
    plan.substeps = follows ? 1 : plan.substeps < least ? least : plan.substeps;
    check_reach(&group->particles, plan.reach, group->touches.count > 0);
    if (seconds > 0 && !follows) {
        check_energy(group, seconds, plan.substeps);
    }
    if (!(plan.substeps <= SILT_MAX_SUBSTEPS)) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "group '%s' needs %.3g substeps for frame %u, and the limit is %d: its fastest "
                    "particle moves at %g m/s and its smallest has a radius of %g m",
                    group->name, plan.substeps, group->world->globals.frames + 1, SILT_MAX_SUBSTEPS,
                    stats->max_speed, stats->min_radius);
    }
    if (group->particles.data.sets.lattice) {
        double fall = length(from_floats(group->world->globals.domain.gravity)) * seconds;
        gpu_lattice_plan(&group->particles.lattice, &group->particles.data, group->name, &plan,
                         stats->max_speed + fall);
    }
    if (!gpu_ok(gpu)) {
        return 0;
    }
    plan_neighbors(&group->particles,
                   &(neighbor_needs){
                       .stats = stats,
                       .plan = &plan,
                       .seconds = seconds,
                       .emitted = emission_largest_radius(&group->sources),
                       .is_touched = pairs_part_overlaps(&group->world->pairs, &group->particles),
                       .kernels = group->solver.kernels,
                       .kernel_count = group->solver.tables->kernel_count});
    return (uint32_t)fmax(1, ceil(plan.substeps * (1 - 1e-9)));
}

void host_start(silt_group *group) {
    call made = begin_call(group, 0, true);
    group->world->globals.dt = 0;
    group->world->globals.step = ~group->world->globals.frames; // its own random numbers
    group->solver.tables->desc.start(&made.host);
}

static call begin_step(silt_group *group, double seconds, uint32_t substep) {
    call made = begin_call(group, seconds, true);
    made.host.dt = group->world->globals.dt;
    made.host.substep = substep;
    made.host.substeps = group->plan.substeps;

    made.host.undisturbed = !group->particles.data.scenery.features &&
                            !gpu_has_life(&group->particles.data) && !group->touches.count &&
                            !group->plan.varies && !group->binding.has_kicks &&
                            !group->binding.has_removers;
    return made;
}

void host_plan_coupling(silt_group *group, silt_group *other, pair *both, double seconds) {
    const silt_stats *ours = &group->plan.expected;
    const silt_stats *theirs = &other->plan.expected;
    silt_plan plan = {.substeps =
                          pair_substeps(ours, theirs, &group->world->globals.domain, seconds)};
    if (group->solver.tables->desc.plan_coupling) {
        call made = begin_call(group, seconds, false);
        peer_view peer = pair_show(both, &other->particles, theirs, &other->solver.params);
        group->solver.tables->desc.plan_coupling(&made.host, &peer.shown, &plan);
    }
    if (plan.reach != 0 && check_reach(&group->particles, plan.reach, true)) {
        group->plan.least_substeps = fmax(group->plan.least_substeps, plan.substeps);
        pair_plan(both, &group->particles, ours, theirs, plan.reach);
    }
}

void host_couple(silt_group *group, silt_group *other, pair *both, double seconds,
                 uint32_t substep) {
    const silt_solver *solver = group->solver.tables;
    if (group->particles.data.columns.slots == 0 || other->particles.data.columns.slots == 0) {
        return;
    }
    call made = begin_step(group, seconds, substep);
    peer_view peer =
        pair_show(both, &other->particles, &other->plan.expected, &other->solver.params);
    pair_begin(both, solver->kernels, solver->kernel_count);
    made.kernels = both->kernels;
    if (solver->desc.couple) {
        solver->desc.couple(&made.host, &peer.shown);
    }
    for (uint32_t k = 0; k < solver->kernel_count && !solver->desc.couple; k++) {
        if (solver->kernels[k].access.peer_reads && !solver->kernels[k].spawns) {
            run(&made.host, solver->kernels[k].name);
        }
    }
    pair_end(both);
}

void host_step(silt_group *group, double seconds, uint32_t substep) {
    const silt_solver *solver = group->solver.tables;
    call made = begin_step(group, seconds, substep);
    if (solver->desc.step) {
        solver->desc.step(&made.host);
        return;
    }
    bool sorted = false;
    bool built = false;
    for (uint32_t k = 0; k < solver->kernel_count; k++) {
        if (solver->kernels[k].spawns) {
            continue;
        }
        if ((solver->kernels[k].uses & GPU_USES_NEIGHBORS) && !sorted) {
            sort(&made.host);
            sorted = true;
        }
        if (gpu_needs_lattice(&solver->kernels[k].access) && !built) {
            build_lattice(&made.host);
            built = true;
        }
        if (!solver->kernels[k].access.peer_reads) {
            run(&made.host, solver->kernels[k].name);
        }
    }
}

void host_spawn(silt_group *group, double seconds) {
    const silt_solver *solver = group->solver.tables;
    gpu_globals *globals = &group->world->globals;
    globals->dt = seconds;
    globals->step =
        ~(gpu_frame_number(globals) + group->world->progress.parts_done * 0x9e3779b9U) / 2;
    call made = begin_step(group, seconds, 0);
    made.spawns = true;
    children_expect(&group->particles);
    solver->desc.spawn(&made.host, NULL);
    EACH (silt_group, other, group->touches) {
        pair *both = pairs_find(&group->world->pairs, &group->particles, &other->particles);
        if (both->leader == &group->particles && other->particles.data.columns.slots) {
            peer_view peer =
                pair_show(both, &other->particles, &other->plan.expected, &other->solver.params);
            pair_begin(both, solver->kernels, solver->kernel_count);
            made.kernels = both->kernels;
            solver->desc.spawn(&made.host, &peer.shown);
            pair_end(both);
        }
    }
}
