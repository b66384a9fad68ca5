// Grains by position-based dynamics. The method is told in project.glsl and docs/pbd.md.
#include <silt/plugin.h>

#include <math.h>

#include "contact_history.glsl.h"
#include "immersion.h"
#include "project.glsl.h"

enum { DERIVED = SILT_PARAM_DERIVED, HIDDEN = SILT_FIELD_HIDDEN, OPTIONAL = SILT_FIELD_OPTIONAL };

enum { SLEEP_STRIDE = 8 }; // a sleeper takes one step in so many

static const silt_param params[] = {
    {.name = "friction",
     .value = {0.25},
     .max = 100,
     .help = "While sliding, on grains, walls and colliders"},
    {.name = "static_friction",
     .max = 100,
     .help = "Before sliding; 0 for a fifth more than `friction`"},
    {.name = "cohesion",
     .max = 1e9,
     .unit = "Pa",
     .help = "Pull between touching grains, over the smaller's cross-section"},
    {.name = "density",
     .value = {2600},
     .min = 1e-6,
     .max = 1e9,
     .unit = "kg/m^3",
     .help = "Sets the mass of grains that are given none"},
    {.name = "relaxation",
     .value = {1.5},
     .min = 0.1,
     .max = 2,
     .help = "Scales the average of a grain's corrections"},
    {.name = "settling",
     .value = {1.2},
     .max = 10,
     .help = "Damps a pile that bounces as a whole; 0 for none"},
    {.name = "mean_overlap",
     .value = {0.01},
     .min = 1e-5,
     .max = 0.1,
     .help = "What the chosen step aims to keep within, in diameters"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 chooses them from speeds, sizes and load"},
    {.name = "iterations",
     .type = SILT_INT,
     .value = {1},
     .min = 1,
     .max = 1000,
     .help = "Projections in each step; more steps do more good for the cost"},
    {.name = "sleep",
     .type = SILT_BOOL,
     .value = {1},
     .help = "Grains at rest skip most steps, until something disturbs them"},
    {.name = "first", .type = SILT_BOOL, .flags = DERIVED, .help = "In a step's first iteration"},
    {.name = "grip", .flags = DERIVED, .help = "The coefficient of static friction"},
    {.name = "stiffening", .flags = DERIVED, .help = "Scales the stiffness of crowded contacts"},
    {.name = "margin", .unit = "m", .flags = DERIVED, .help = "The neighbour search's skin"},
    {.name = "pace", .unit = "1/s", .flags = DERIVED, .help = "The step rate that the load needs"},
    {.name = "may_rest", .type = SILT_BOOL, .flags = DERIVED, .help = "False wakes every grain"},
    {.name = "full_step", .type = SILT_BOOL, .flags = DERIVED, .help = "Sleepers take this step"},
    {.name = "stride",
     .type = SILT_INT,
     .flags = DERIVED,
     .help = "The steps for each that is taken, if the whole group sleeps; otherwise 0"},
    {.name = "span", .flags = DERIVED, .help = "The steps that this one stands for"},
    {.name = "last_settings", .flags = DERIVED, .help = "A digest of gravity and the parameters"},
    {.name = "last_count", .flags = DERIVED, .help = "The grains in the last frame"},
    {.name = "last_dt", .unit = "s", .flags = DERIVED, .help = "The last frame's step"},
    IMMERSION_PARAMS,
};

static const silt_field fields[] = {
    {.name = "pinned",
     .type = SILT_INT,
     .flags = SILT_FIELD_PINS,
     .help = "Unless 0, it stays where it is"},
    // These four share a column, which is gathered at each contact.
    {.name = "crowd", .flags = HIDDEN, .help = "Recent peak coordination number; 0 at birth"},
    {.name = "slack", .unit = "m", .flags = HIDDEN, .help = "Overlap that carries no load"},
    {.name = "rest", .flags = HIDDEN | OPTIONAL, .help = "Rises to 1 while it stays still"},
    {.name = "asleep_at",
     .type = SILT_UINT,
     .flags = HIDDEN | OPTIONAL,
     .help = "A checksum of a sleeper's position and velocity; 0 if it is awake"},
    {.name = "overlap", .help = "Mean over its contacts, in diameters"},
    {.name = "contacts", .type = SILT_INT, .help = "How many grains it touches"},
    {.name = "tags", .type = SILT_WORDS, .flags = HIDDEN, .help = "Hashed ids of its contacts"},
    {.name = "slips", .type = SILT_WORDS, .flags = HIDDEN, .help = "Tangential displacements"},
    {.name = "more_slips",
     .type = SILT_WORDS,
     .flags = HIDDEN,
     .help = "Those of four more contacts"},
    IMMERSION_FIELDS,
};

#define HISTORY "overlap contacts crowd slack rest asleep_at tags slips more_slips"
#define GRAIN "position velocity radius mass id pinned neighbors " HISTORY

static const silt_kernel kernels[] = {
    {.name = "project_velocity", &project_glsl, GRAIN, "velocity " HISTORY},
    {.name = "advance", &project_glsl, GRAIN " forces", "position velocity colliders " HISTORY},
    {.name = "advance_iterated",
     &project_glsl,
     GRAIN " forces",
     "position velocity colliders " HISTORY},
    IMMERSION_KERNELS,
};

static const silt_set sets[] = {IMMERSION_SET};
static const silt_device_scalar scalars[] = {IMMERSION_SCALARS};

static const silt_figure figures[] = {
    {"mean_overlap", "overlap", SILT_MEAN},
    {"mean_contacts", "contacts", SILT_MEAN},
    {"at_rest", "rest", SILT_MEAN},
};

static double gravity(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

// See project_contact. Iterating would overshoot with it.
static bool is_stiffened(const silt_host *host) {
    return host->param(host, "iterations") == 1;
}

// A contact is a spring of stiffness about m / dt^2, so a pile of depth D has a mean overlap of
// c g D dt^2 / d^2, where c is measured. Cohesion loads each contact as some more depth would.
static double step_rate_for_depth(const silt_host *host, double depth) {
    double d = host->min_radius + host->max_radius;
    double section =
        host->dimensions == 2 ? 2 * host->min_radius : M_PI * host->min_radius * host->min_radius;
    double pull = host->param(host, "cohesion") * section / host->min_mass;
    double load = 2 * gravity(host) * depth / d + 6 * pull;
    double stiffness = is_stiffened(host) ? 2 : host->param(host, "iterations");
    return sqrt(load / (d * host->param(host, "mean_overlap") * stiffness));
}

// The step is first fitted to the depth that the grains would have, spread over the domain's floor.
// From there it follows the overlap that is measured, slowly, since a pile settles anew at each
// change. A quick flow does not mind that, and is held closer to the aim.
static double step_rate_for_load(const silt_host *host, double rate_for_speed, bool at_rest) {
    double d = host->min_radius + host->max_radius;
    double fill = host->count * (host->dimensions == 2 ? 0.95 * d * d : 0.85 * d * d * d);
    double g = fmax(gravity(host), 1e-30);
    double room = 0;
    double height = d;
    for (int axis = 0; axis < host->dimensions; axis++) {
        double length = host->domain_max[axis] - host->domain_min[axis];
        fill /= length;
        room += fabs(host->gravity[axis]) / g * length;
        height +=
            fabs(host->gravity[axis]) / g * (host->max_position[axis] - host->min_position[axis]);
    }
    double excess = host->reduce(host, "overlap", SILT_MEAN) / host->param(host, "mean_overlap");
    double pace = host->param(host, "pace");
    double least = at_rest ? 0 : rate_for_speed > pace / 4 ? 0.8 : 0.5;
    double change = excess > 1       ? fmin(10 * (sqrt(excess) - 1), 20)
                    : excess < least ? -0.5
                                     : 0; // a second
    // An overlap that is too great came about at the rate that was used, which speed may have set.
    double rate =
        fmax(pace, excess > 1 ? rate_for_speed : 0) * exp(change * fmin(host->frame_time, 0.05));
    double most =
        step_rate_for_depth(host, height) * fmin(2 * sqrt(host->max_mass / host->min_mass), 8);
    rate = fmax(fmin(rate, most), step_rate_for_depth(host, fmin(fill * room + d, height)));
    host->derive(host, "pace", &rate);
    return rate;
}

// Keeps a value for the next frame, and returns the one from the last.
static double exchange(const silt_host *host, const char *name, double value) {
    double last = host->param(host, name);
    host->derive(host, name, &value);
    return last;
}

static double digest_settings(const silt_host *host) {
    double digest = 1;
    for (size_t k = 0; k < SILT_COUNT(params); k++) {
        digest +=
            params[k].flags ? 0 : sqrt(2.0 + (double)k) * log1p(host->param(host, params[k].name));
    }
    return digest + M_PI * host->gravity[0] + M_E * host->gravity[1] + M_LN2 * host->gravity[2];
}

// If all are at rest, and nothing can disturb them in this frame, only the sleepers' steps need be
// taken. Once their last tremor has died away, one in the frame will do.
static void plan_sleep(const silt_host *host, bool at_rest) {
    double settings = digest_settings(host);
    bool changed = exchange(host, "last_settings", settings) != settings || host->changed;
    bool same_grains = exchange(host, "last_count", host->count) == host->count;
    bool undisturbed = at_rest && !changed && same_grains && !host->driven &&
                       host->reduce(host, "lifetime", SILT_MAX) == 0;
    bool still = host->max_speed <= 0.002 * sqrt(gravity(host) * host->min_radius);
    host->derive(host, "may_rest", &(double){host->param(host, "sleep") != 0 && !changed});
    host->derive(host, "stride", &(double){!undisturbed ? 0 : still ? INT32_MAX : SLEEP_STRIDE});
}

// No grain moves more than half the smallest radius in a step. Neighbours are sought that much
// further off, in a few coarse sizes, so that the grid seldom changes.
static void plan(const silt_host *host, silt_plan *result) {
    double speed = host->max_speed + gravity(host) * host->frame_time;
    double substeps = host->param(host, "substeps");
    bool at_rest = host->param(host, "sleep") != 0 && host->reduce(host, "rest", SILT_MIN) >= 0.5;
    plan_sleep(host, at_rest);
    if (substeps == 0) {
        double rate = 2 * speed / host->min_radius;
        substeps =
            host->frame_time * fmax(fmax(step_rate_for_load(host, rate, at_rest), rate), 240);
    }
    double quantum = host->min_radius / 8;
    double margin = fmin(ceil(speed * host->frame_time / ceil(substeps) / quantum), 8) * quantum;
    margin = fmax(margin, host->param(host, "cohesion") > 0 ? 0.2 * host->max_radius : 0);
    double friction = host->param(host, "friction");
    double static_friction = host->param(host, "static_friction");
    host->derive(host, "grip",
                 &(double){static_friction > 0 ? fmax(static_friction, friction) : 1.2 * friction});
    double relaxation = host->param(host, "relaxation");
    host->derive(host, "stiffening",
                 &(double){is_stiffened(host) ? fmin(relaxation, 3 - relaxation) / 1.5 : 0});
    host->derive(host, "margin", &margin);
    result->substeps = substeps;
    result->reach += margin;
    result->reach_slope = 1;
}

// A contact's stiffness goes with the step, so a pile must settle anew when that changes much.
static void wake_for_new_step(const silt_host *host) {
    if (fabs(exchange(host, "last_dt", host->dt) - host->dt) > 0.06 * host->dt) {
        host->derive(host, "may_rest", &(double){false});
        host->derive(host, "stride", &(double){0});
    }
}

static void step(const silt_host *host) {
    if (host->substep == 0) {
        wake_for_new_step(host);
    }
    uint32_t stride = (uint32_t)fmax(host->param(host, "stride"), 1);
    if (host->substep % stride != 0) {
        return;
    }
    host->derive(host, "span", &(double){fmin(stride, host->substeps - host->substep)});
    host->derive(host, "full_step", &(double){host->substep % SLEEP_STRIDE == 0});
    host->sort(host);
    int iterations = (int)host->param(host, "iterations");
    for (int done = 0; done < iterations; done++) {
        host->derive(host, "first", &(double){done == 0});
        host->run(host, iterations == 1         ? "advance"
                        : done + 1 < iterations ? "project_velocity"
                                                : "advance_iterated");
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "pbd",
    .summary = "Sand and other grains that pile up and come to rest",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &contact_history_glsl,
    .plan = plan,
    .step = step,
    .sets = SILT_TABLE(sets),
    .scalars = SILT_TABLE(scalars),
    .plan_coupling = plan_immersion,
    .couple = immerse,
};
