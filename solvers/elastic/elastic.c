// Hard discs and spheres. The method is told in elastic.glsl and docs/elastic.md.
#include "energy_limit.h"

#include <math.h>

#include "elastic.glsl.h"
#include "find_contacts.glsl.h"
#include "integrate.glsl.h"
#include "repay_lift.glsl.h"
#include "resolve_contacts.glsl.h"

static const silt_param params[] = {
    {.name = "restitution",
     .value = {0.8},
     .max = 1,
     .help = "Share of the approach speed that a collision gives back"},
    {.name = "density",
     .value = {1000},
     .min = 1e-6,
     .max = 1e9,
     .unit = "kg/m^3",
     .help = "Sets the mass of particles that are given none"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 chooses them from speeds, sizes and weight"},
    {.name = "rounds",
     .type = SILT_INT,
     .max = 64,
     .help = "Collisions that one particle may have in a step; 0 chooses more in a crowd"},
    {.name = "refinement", .value = {1}, .flags = SILT_PARAM_DERIVED},
    {.name = "loaded", .type = SILT_BOOL, .flags = SILT_PARAM_DERIVED},
    {.name = "hub_ratio", .flags = SILT_PARAM_DERIVED},
    {.name = "chosen_rounds", .type = SILT_INT, .flags = SILT_PARAM_DERIVED},
    {.name = "impact_rounds", .type = SILT_INT, .flags = SILT_PARAM_DERIVED},
    {.name = "impact_speed", .unit = "m/s", .flags = SILT_PARAM_DERIVED},
    {.name = "first_round", .type = SILT_BOOL, .flags = SILT_PARAM_DERIVED},
    {.name = "unpacking", .type = SILT_BOOL, .flags = SILT_PARAM_DERIVED},
    {.name = "datum", .type = SILT_VECTOR, .unit = "m", .flags = SILT_PARAM_DERIVED},
    {.name = "repaid_share", .flags = SILT_PARAM_DERIVED},
};

static const silt_field fields[] = {
    {.name = "overlap",
     .help = "Deepest overlap met in the last step, as a share of the smaller diameter",
     .flags = SILT_FIELD_SCRATCH},
    {.name = "push",
     .type = SILT_VECTOR,
     .unit = "m",
     .help = "The position correction that removes its share of its overlaps",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "traded",
     .unit = "J/kg",
     .help = "Gravity's work on corrections that a neighbour's opposite one cancels",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "contacts",
     .type = SILT_INT,
     .help = "How many particles it touched in the last step",
     .flags = SILT_FIELD_SCRATCH},
    {.name = "loaded",
     .type = SILT_INT,
     .help = "1 if it is held between others or pressed into one",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "partner",
     .type = SILT_INT,
     .help = "The touching particle that approaches fastest, or -1",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "recoil",
     .type = SILT_VECTOR,
     .unit = "m/s",
     .help = "What the far smaller particles that strike it together add to its velocity",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "spokes",
     .type = SILT_INT,
     .help = "How many those are",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "lift",
     .unit = "J/kg",
     .help = "The work that corrections have done on it in this frame",
     .flags = SILT_FIELD_HIDDEN},
    {.name = "energy",
     .unit = "J",
     .help = "Kinetic, and of gravity from the datum",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "kinetic", .unit = "J", .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "repayable",
     .unit = "J",
     .help = "As much of its lift as it has the speed and the room to give back",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
};

#define BODY "position velocity radius mass "
#define CONTACTS "push traded contacts loaded partner"

static const silt_kernel kernels[] = {
    {.name = "integrate", &integrate_glsl, BODY "forces", "position velocity colliders"},
    {.name = "find_contacts", &find_contacts_glsl, BODY "id neighbors", "overlap " CONTACTS},
    {.name = "find_contacts_unloaded",
     &find_contacts_glsl,
     BODY "id neighbors",
     "overlap " CONTACTS},
    {.name = "collide_pairs", &resolve_contacts_glsl, BODY "contacts partner", "velocity"},
    {.name = "resolve",
     &resolve_contacts_glsl,
     BODY CONTACTS " lift colliders",
     "position velocity lift"},
    {.name = "relax",
     &resolve_contacts_glsl,
     BODY CONTACTS " lift colliders",
     "position velocity lift"},
    {.name = "resolve_and_integrate",
     &resolve_contacts_glsl,
     BODY CONTACTS " forces",
     "position velocity colliders"},
    {.name = "gather_spokes",
     &resolve_contacts_glsl,
     BODY "contacts partner neighbors",
     "recoil spokes"},
    {.name = "resolve_with_hubs",
     &resolve_contacts_glsl,
     BODY CONTACTS " recoil spokes lift colliders",
     "position velocity lift"},
    {.name = "resolve_and_integrate_with_hubs",
     &resolve_contacts_glsl,
     BODY CONTACTS " recoil spokes forces",
     "position velocity colliders"},
    {.name = "measure_energy", &repay_lift_glsl, BODY "lift colliders", "energy kinetic repayable"},
    {.name = "repay_lift",
     &repay_lift_glsl,
     BODY "repayable lift colliders",
     "position velocity lift"},
    {.name = "repay_speed", &repay_lift_glsl, BODY, "velocity"},
};

static const silt_figure figures[] = {
    {"mean_overlap", "overlap", SILT_MEAN},
    {"max_overlap", "overlap", SILT_MAX},
};

static double gravity(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

// Weightless particles of one mass never press on each other for long. Their kernels are compiled
// without what only loads need, which saves a tenth of the work.
static bool has_loads(const silt_host *host) {
    return gravity(host) > 0 || host->max_mass > host->min_mass;
}

static void find_contacts(const silt_host *host) {
    host->run(host, has_loads(host) ? "find_contacts" : "find_contacts_unloaded");
}

// The step at which a resting pile has this mean overlap, as a share of a diameter d. Measured, a
// pile of depth D has 10 g D dt^2 / d^2. A contact is only as stiff as its lighter side is heavy,
// so a mixed pile is softer: by about sqrt(mean mass / least mass), also measured.
static const double pile_overlap = 0.025;

static double pile_step(const silt_host *host) {
    double r = host->reduce(host, "radius", SILT_MEAN);
    double fill = host->count * (host->dimensions == 2 ? 3.8 * r * r : 6.5 * r * r * r); // packed
    double weight = 0;       // g D, if the pile filled the domain
    double on_colliders = 0; // g D, where there is no wall to measure it from
    for (int axis = 0; axis < host->dimensions; axis++) {
        double length = host->domain_max[axis] - host->domain_min[axis];
        fill /= length;
        weight += host->closed[axis] ? fabs(host->gravity[axis]) * length : 0;
        double height = host->max_position[axis] - host->min_position[axis];
        on_colliders += host->closed[axis] ? 0 : fabs(host->gravity[axis]) * height;
    }
    double spread = host->reduce(host, "mass", SILT_MEAN) / host->min_mass;
    double softness = fmin(sqrt(spread), 8);
    return 2 * r * sqrt(pile_overlap / (10 * (weight * fmin(fill, 1) + on_colliders) * softness));
}

// A mass M that rests on a column of masses m presses into each by about 3 g dt^2 M / m. This keeps
// its excess weight to 5% of the largest diameter. The cap stops a speck of dust stalling the run.
static double load_steps_per_second(const silt_host *host, double g) {
    double excess = fmin(host->max_mass / host->min_mass - 1, 1000);
    return sqrt(3 * g * excess / (0.05 * 2 * host->max_radius));
}

// Collisions that crowd into one step leave overlap behind. So from frame to frame the step is
// shortened, by up to three times, until a particle has 0.6 contacts in each.
static double refine(const silt_host *host, double mean_contacts) {
    double refinement = fmin(fmax(host->param(host, "refinement") * mean_contacts / 0.6, 1), 3);
    host->derive(host, "refinement", &refinement);
    return refinement;
}

// No particle moves further in a step than the smallest radius, so that none passes through
// another. In a crowd there are more rounds, and steps as short as a pile needs.
static void plan(const silt_host *host, silt_plan *result) {
    result->reach_slope = 1;
    if (host->frame_time == 0) {
        return;
    }
    host->derive(host, "loaded", &(double){has_loads(host)});
    elastic_plan_limit(host);

    double substeps = host->param(host, "substeps");
    double rounds = host->param(host, "rounds");
    double mean_contacts =
        substeps > 0 && rounds > 0 ? 0 : host->reduce(host, "contacts", SILT_MEAN);
    if (substeps == 0) {
        double g = gravity(host);
        double speed = host->max_speed + g * host->frame_time;
        double per_second = refine(host, mean_contacts) * speed / host->min_radius;
        per_second = fmax(per_second, load_steps_per_second(host, g));
        if (g > 0 && mean_contacts > 0) {
            per_second = fmax(per_second, fmin(mean_contacts, 1) / pile_step(host));
        }
        substeps = per_second * host->frame_time;
    }
    result->substeps = substeps;
    host->derive(host, "chosen_rounds",
                 &(double){rounds > 0            ? rounds
                           : mean_contacts > 1.5 ? 2
                                                 : 1});
}

static void start(const silt_host *host) {
    host->derive(host, "unpacking", &(double){1});
    host->sort(host);
    find_contacts(host);
}

// A particle this many times as wide as those round it is struck by more than one in a step.
static const double hub_ratio = 3.01;

static void resolve(const silt_host *host, bool integrates) {
    if (host->max_radius <= hub_ratio * host->min_radius) {
        host->run(host, integrates ? "resolve_and_integrate" : "resolve");
        return;
    }
    host->derive(host, "hub_ratio", &hub_ratio);
    host->run(host, "gather_spokes");
    host->run(host, integrates ? "resolve_and_integrate_with_hubs" : "resolve_with_hubs");
}

// A step is move, sort, collide. In a weightless gas each step's last pass also makes the next
// one's move, which saves a trip through memory. The frame's last does not, so that a frame ends
// with overlaps removed.
static void step(const silt_host *host) {
    bool fused = host->undisturbed && gravity(host) == 0;
    if (host->substep == 0 || !fused) {
        host->run(host, "integrate");
    }
    host->sort(host);
    find_contacts(host);
    bool limited = elastic_limits_energy(host);
    host->derive(host, "first_round", &(double){host->substep == 0});
    for (int round = limited ? elastic_impact_rounds(host) : 0; round > 0; round--) {
        host->run(host, "relax");
        host->derive(host, "first_round", &(double){0});
        find_contacts(host);
    }
    for (int round = (int)host->param(host, "chosen_rounds"); round > 1; round--) {
        host->run(host, "collide_pairs");
        find_contacts(host);
    }
    resolve(host, fused && host->substep + 1 < host->substeps);
    if (limited && host->substep + 1 == host->substeps) {
        elastic_repay_lift(host);
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "elastic",
    .summary = "Hard discs and spheres that bounce",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &elastic_glsl,
    .plan = plan,
    .start = start,
    .step = step,
};
