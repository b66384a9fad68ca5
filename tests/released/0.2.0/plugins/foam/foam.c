// Spray, foam and bubbles that follow a liquid (Ihmsen et al. 2012). See docs/foam.md.
#include <silt/plugin.h>

#include <math.h>

#include "foam_births.glsl.h"
#include "foam_common.glsl.h"
#include "foam_motion.glsl.h"

static const double smoothing_radii = 5; // the kernel's reach, in the liquid's radii
// The unit of length, l, is the side of a cube of the liquid's volume over the first. It is at
// least the second in diameters, or the jostling of coarse particles would make foam.
static const double units_across = 64, least_unit = 0.4;
// A particle of the liquid whose potentials are all full sheds so many in the time sqrt(l / g).
static const double full_yield = 1.5;
static const double least_gravity = 1;     // m/s^2: a weightless liquid needs a scale of speed too
static const double samples_a_second = 90; // the most

static const silt_param params[] = {
    {.name = "amount", .value = {1}, .max = 1000, .help = "How much the liquid makes"},
    {.name = "trapped_air",
     .value = {1},
     .max = 1,
     .help = "The share of that to make where the liquid collides with itself"},
    {.name = "crests",
     .value = {1},
     .max = 1,
     .help = "The share of that to make at crests and fronts"},
    {.name = "threshold",
     .value = {1},
     .min = 0.01,
     .max = 100,
     .help = "Scales the speeds that it takes to make any"},
    {.name = "lifetime",
     .value = {1.5},
     .min = 1e-3,
     .max = 1e6,
     .unit = "s",
     .help = "How long foam lasts on the surface, on average"},
    {.name = "buoyancy",
     .value = {1},
     .max = 100,
     .help = "Scales the speed at which bubbles rise"},
    {.name = "min_radius",
     .max = 1e6,
     .unit = "m",
     .help = "Of the smallest that are made; 0 for half of `max_radius`"},
    {.name = "max_radius",
     .max = 1e6,
     .unit = "m",
     .help = "Of the largest; 0 for 0.4 of the liquid's radius"},
    {.name = "smoothing",
     .max = 1e30,
     .unit = "m",
     .flags = SILT_PARAM_DERIVED,
     .help = "The reach of the kernel over the liquid"},
    {.name = "unit_speed",
     .max = 1e30,
     .unit = "m/s",
     .flags = SILT_PARAM_DERIVED,
     .help = "sqrt(g l), for the unit of length l"},
    {.name = "full_rate",
     .max = 1e30,
     .unit = "1/s",
     .flags = SILT_PARAM_DERIVED,
     .help = "The most that one of the liquid's particles sheds"},
    {.name = "smallest",
     .max = 1e30,
     .unit = "m",
     .flags = SILT_PARAM_DERIVED,
     .help = "`min_radius`, or its default"},
    {.name = "largest",
     .max = 1e30,
     .unit = "m",
     .flags = SILT_PARAM_DERIVED,
     .help = "`max_radius`, or its default"},
    {.name = "mid_frame",
     .type = SILT_BOOL,
     .flags = SILT_PARAM_DERIVED,
     .help = "Whether a step is still to come"},
    {.name = "dry",
     .type = SILT_BOOL,
     .flags = SILT_PARAM_DERIVED,
     .help = "Whether there is no liquid left"},
};

static const silt_field fields[] = {
    {.name = "kind", .type = SILT_INT, .help = "0 for spray, 1 for foam and 2 for a bubble"},
    {.name = "flow",
     .type = SILT_VECTOR,
     .flags = SILT_FIELD_HIDDEN,
     .unit = "m/s",
     .help = "The liquid's velocity, where it was last sampled"},
    {.name = "lean",
     .type = SILT_VECTOR,
     .flags = SILT_FIELD_HIDDEN,
     .help = "Which side of it that velocity is taken from"},
};

static const silt_field liquid_fields[] = {
    {.name = "outward", .type = SILT_VECTOR},
    {.name = "churn", .unit = "m/s"},
    {.name = "surrounded"},
    {.name = "shed", .type = SILT_UINT},
};

static const silt_set sets[] = {
    {.name = "liquid", .kind = SILT_SET_PEERS, .fields = SILT_TABLE(liquid_fields)}};

static const silt_kernel kernels[] = {
    {.name = "survey_liquid",
     &foam_births_glsl,
     "peer.position peer.velocity peer.radius peer.peers colliders",
     "outward churn surrounded",
     .over = "liquid"},
    {.name = "count_births",
     &foam_births_glsl,
     "peer.position peer.velocity peer.radius peer.id peer.peers outward churn surrounded",
     "shed",
     .over = "liquid"},
    {.name = "give_birth",
     &foam_births_glsl,
     "peer.position peer.velocity peer.radius peer.mass peer.neighbors churn colliders",
     "position velocity radius mass lifetime lean",
     .spawns = "shed"},
    {.name = "classify",
     &foam_motion_glsl,
     "position velocity radius kind lean peer.position peer.velocity peer.radius peer.neighbors "
     "colliders",
     "position velocity kind flow"},
    {.name = "advance",
     &foam_motion_glsl,
     "position velocity radius lifetime kind flow forces colliders",
     "position velocity lifetime kind"},
};

static void choose_radii(const silt_host *host, const silt_peer *peer) {
    double smallest = host->param(host, "min_radius");
    double largest = host->param(host, "max_radius");
    largest = largest > 0 ? largest : fmax(0.4 * peer->max_radius, smallest);
    smallest = smallest > 0 ? smallest : 0.5 * largest;
    if (smallest > largest) {
        host->fail(host, "its `min_radius` is more than its `max_radius`");
    }
    host->derive(host, "smallest", &smallest);
    host->derive(host, "largest", &largest);
}

// Gravity and the size of the liquid set every scale, by Froude's similarity. So a glass and a sea
// behave alike, and finer particles make finer foam in the same places.
static void plan_coupling(const silt_host *host, const silt_peer *peer, silt_plan *result) {
    double g =
        fmax(hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]), least_gravity);
    double diameter = 2 * peer->max_radius;
    double across = pow(peer->count, 1.0 / host->dimensions);
    double unit_length = diameter * fmax(across / units_across, least_unit);
    double unit_speed = sqrt(g * unit_length);
    double full_rate = host->param(host, "amount") * full_yield * unit_speed / unit_length;
    result->reach = smoothing_radii * peer->max_radius;
    host->derive(host, "smoothing", &result->reach);
    host->derive(host, "unit_speed", &unit_speed);
    host->derive(host, "full_rate", &full_rate);
    choose_radii(host, peer);
}

static void plan(const silt_host *host, silt_plan *result) {
    double dry = host->coupled_mass == 0;
    host->derive(host, "dry", &dry);
    result->reach = fmax(result->reach, host->param(host, "smoothing"));
}

static void classify(const silt_host *host, bool mid_frame) {
    host->derive(host, "mid_frame", &(double){mid_frame});
    host->run(host, "classify");
}

// The liquid is sampled as each frame ends, and within it if anything could go a kernel's width.
static void couple(const silt_host *host, const silt_peer *peer) {
    double travel = fmax(peer->max_speed, host->max_speed) * host->frame_time;
    double wanted = fmin(travel / (2 * peer->reach), samples_a_second * host->frame_time);
    double each_step = ceil(wanted - 1e-6) / host->substeps;
    if (host->substep > 0 &&
        floor(host->substep * each_step) > floor((host->substep - 1) * each_step)) {
        classify(host, true);
    }
}

static void step(const silt_host *host) {
    if (host->substep == 0) {
        host->sort(host); // so that threads that run together visit the same liquid
    }
    host->run(host, "advance");
}

// Room is made for a liquid whose every particle sheds at the full rate. Each rounds its own number
// at random, and the sum passes its mean by eight deviations less than once in 10^14 frames.
static void spawn(const silt_host *host, const silt_peer *peer) {
    if (!peer) {
        return;
    }
    double mean = peer->count * host->param(host, "full_rate") * host->dt;
    if (mean > 0) {
        host->run(host, "survey_liquid");
        host->run(host, "count_births");
        host->spawn(host, "give_birth", mean + 8 * sqrt(mean) + 32);
    }
    classify(host, false);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "foam",
    .summary = "Spray, foam and bubbles that follow a liquid",
    .flags = SILT_SOLVER_FOLLOWS,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .sets = SILT_TABLE(sets),
    .kernels = SILT_TABLE(kernels),
    .common = &foam_common_glsl,
    .plan = plan,
    .step = step,
    .plan_coupling = plan_coupling,
    .couple = couple,
    .spawn = spawn,
};
