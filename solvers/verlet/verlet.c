// Trees, grass and ropes. The method is told in verlet.glsl and docs/verlet.md.
#include "hierarchy.h"
#include "trees.h"

#include <math.h>

#include "orientation.glsl.h"
#include "verlet.glsl.h"

enum { SOURCE = SILT_PARAM_SOURCE, HIDDEN = SILT_FIELD_HIDDEN };

static const silt_param params[] = {
    {.name = "damping",
     .value = {0.3},
     .max = 10,
     .help = "Of each stiff joint, as a share of critical damping"},
    {.name = "prestress",
     .value = {1},
     .max = 1,
     .help = "The share of its weight that a stiff joint bears in its rest shape"},
    {.name = "collide",
     .type = SILT_CHOICE,
     .choices = "all leaves",
     .help = "Which nodes meet colliders; with `leaves`, twigs may stretch"},
    {.name = "friction", .value = {0.1}, .max = 100, .help = "Against walls and colliders"},
    {.name = "density",
     .value = {150},
     .min = 1e-6,
     .max = 1e9,
     .unit = "kg/m^3",
     .help = "Sets the mass of nodes that are given none"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 takes 60 a second, or what ropes need"},

    {.name = "count",
     .type = SILT_INT,
     .flags = SOURCE,
     .value = {1},
     .max = 1e7,
     .help = "Of trees"},
    {.name = "position",
     .type = SILT_VECTOR,
     .flags = SOURCE,
     .min = -1e18,
     .max = 1e18,
     .unit = "m",
     .help = "The middle of the ground that they stand on"},
    {.name = "size",
     .type = SILT_VECTOR,
     .flags = SOURCE,
     .max = 1e18,
     .unit = "m",
     .help = "Of that ground"},
    {.name = "depth",
     .type = SILT_INT,
     .flags = SOURCE,
     .value = {8},
     .min = 1,
     .max = 24,
     .help = "Links from the root to a leaf"},
    {.name = "height",
     .flags = SOURCE,
     .value = {5},
     .min = 1e-6,
     .max = 1e6,
     .unit = "m",
     .help = "Their length, all together"},
    {.name = "branch_angle",
     .flags = SOURCE,
     .value = {24},
     .max = 90,
     .unit = "degree",
     .help = "From a branch to each of the two that it forks into"},
    {.name = "length_decay",
     .flags = SOURCE,
     .value = {0.76},
     .min = 0.1,
     .max = 1.5,
     .help = "A branch's length over its parent's"},
    {.name = "variation",
     .flags = SOURCE,
     .value = {0.3},
     .max = 0.9,
     .help = "The most that heights, lengths and angles stray, as a share"},
    {.name = "thickness",
     .flags = SOURCE,
     .value = {0.04},
     .min = 1e-4,
     .max = 0.5,
     .help = "The trunk's diameter over the height"},
    {.name = "trunk_stiffness",
     .flags = SOURCE,
     .value = {230},
     .min = 1e-3,
     .max = 1e9,
     .unit = "m/s^2",
     .help = "Thinner branches have less"},

    {.name = "level", .type = SILT_INT, .flags = SILT_PARAM_DERIVED},
    {.name = "last_level", .type = SILT_INT, .flags = SILT_PARAM_DERIVED},
    {.name = "leaf_radius", .unit = "m", .flags = SILT_PARAM_DERIVED},
    {.name = "shortest_slack_link", .unit = "m", .flags = SILT_PARAM_DERIVED},
};

static const silt_field fields[] = {
    {.name = "parent",
     .type = SILT_INT,
     .flags = SILT_FIELD_LINK,
     .help = "The id of the node that it hangs from, or -1"},
    {.name = "leaf",
     .type = SILT_INT,
     .flags = SILT_FIELD_BLADE,
     .help = "1 for a leaf. Without a parent a leaf is free, and any other node is a pinned root"},
    {.name = "child",
     .type = SILT_INT,
     .flags = HIDDEN | SILT_FIELD_LINK,
     .help = "A slack one that hangs from it"},
    {.name = "rooted", .type = SILT_INT, .flags = HIDDEN | SILT_FIELD_PINS},
    {.name = "rest",
     .type = SILT_VECTOR,
     .unit = "m",
     .help = "From its parent to it, unbent; by default, as it starts"},
    {.name = "stiffness",
     .unit = "m/s^2",
     .help = "The acceleration that bends its link by a radian; 0 for a rope"},
    {.name = "shade", .help = "From 0 to 1, partly its tree's and partly its own, to colour by"},
    {.name = "level", .type = SILT_INT, .flags = HIDDEN, .help = "How many links lead to its root"},
    {.name = "turn_axis", .type = SILT_VECTOR, .flags = HIDDEN, .help = "A quaternion's xyz"},
    {.name = "tension", .unit = "m/s^2", .flags = HIDDEN, .help = "Of a slack link, over its mass"},
};

static const silt_kernel kernels[] = {
    {.name = "advance",
     &verlet_glsl,
     "position velocity radius mass parent leaf child rooted rest stiffness level turn_axis "
     "tension forces",
     "position velocity turn_axis tension colliders"},
};

// Stiff joints are implicit, and stable at any step. A rope's tension, of up to ten links' weight,
// makes each link swing faster than a pendulum.
static void plan(const silt_host *host, silt_plan *result) {
    double g = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double link = host->param(host, "shortest_slack_link");
    double load = fmin(host->param(host, "last_level"), 10);
    double chosen = host->param(host, "substeps");
    double per_second = fmax(60, link > 0 ? sqrt(g / link) * fmax(3 * sqrt(load), 30 / load) : 0);
    result->substeps = chosen > 0 ? chosen : per_second * host->frame_time;
}

static void step(const silt_host *host) {
    for (int level = 0; level <= (int)host->param(host, "last_level"); level++) {
        host->derive(host, "level", &(double){level});
        host->run(host, "advance");
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "verlet",
    .summary = "Trees, grass and ropes that sway and brush against colliders",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .common = &orientation_glsl,
    .plan = plan,
    .step = step,
    .prepare = verlet_build_hierarchy,
    .generates = "trees",
    .generate = verlet_generate_trees,
};
