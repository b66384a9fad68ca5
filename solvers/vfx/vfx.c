// Sparks, rain and debris. The method is told in docs/vfx.md.
#include <silt/plugin.h>

#include <math.h>

#include "interact.glsl.h"
#include "vfx.glsl.h"

static const silt_param params[] = {
    {.name = "restitution",
     .value = {0.5},
     .max = 1,
     .help = "Share of the approach speed that a hit gives back"},
    {.name = "friction", .value = {0.2}, .max = 100, .help = "Against walls and colliders"},
    {.name = "on_hit",
     .type = SILT_CHOICE,
     .choices = "bounce stick die",
     .help = "What a particle does when it meets a wall or collider"},
    {.name = "density",
     .value = {1000},
     .min = 1e-6,
     .max = 1e9,
     .unit = "kg/m^3",
     .help = "Sets the mass of particles that are given none"},
    {.name = "collide",
     .type = SILT_BOOL,
     .help = "Whether particles collide with each other",
     .flags = SILT_PARAM_INTERACTS},
    {.name = "attraction",
     .max = 1e6,
     .unit = "m/s^2",
     .help = "Pull of a touching neighbour of equal mass",
     .flags = SILT_PARAM_INTERACTS},
    {.name = "attraction_range",
     .value = {2.5},
     .min = 1.01,
     .max = 1000,
     .help = "Where that has faded to nothing, in diameters"},
    {.name = "repulsion",
     .max = 1e6,
     .unit = "m/s^2",
     .help = "Push of a touching neighbour of equal mass",
     .flags = SILT_PARAM_INTERACTS},
    {.name = "repulsion_range",
     .value = {1.5},
     .min = 1.01,
     .max = 1000,
     .help = "Where that has faded to nothing, in diameters"},
    {.name = "max_neighbors",
     .type = SILT_INT,
     .max = 1000000,
     .help = "Budget: the most neighbours that a particle examines; 0 for all"},
    {.name = "interact_every",
     .type = SILT_INT,
     .value = {1},
     .min = 1,
     .max = 1000,
     .help = "Budget: particles meet each other only in every Nth step"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 chooses them from speeds and sizes"},
    {.name = "stiffness",
     .max = 1e30,
     .unit = "1/s^2",
     .help = "Of the contacts in a crowd",
     .flags = SILT_PARAM_DERIVED},
};

static const silt_field fields[] = {
    {.name = "stuck",
     .type = SILT_UINT,
     .flags = SILT_FIELD_PINS,
     .help = "0 if free, 1 on a wall, or 1 + the id of the collider that holds it"},
    {.name = "contacts",
     .type = SILT_INT,
     .help = "How many particles it touches",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
};

static const silt_kernel kernels[] = {
    {.name = "advance",
     &vfx_glsl,
     "position velocity radius mass stuck forces",
     "position velocity stuck colliders"},
    {.name = "count_contacts", &interact_glsl, "position radius neighbors", "contacts"},
    {.name = "interact",
     &interact_glsl,
     "position velocity radius mass id stuck contacts neighbors colliders",
     "position velocity"},
};

static bool interacts(const silt_host *host) {
    return host->param(host, "collide") + host->param(host, "attraction") +
               host->param(host, "repulsion") >
           0;
}

// Walls and colliders are swept, so alone a particle needs no short steps. Among others it must not
// jump over one, nor over the vibration of their pull or push.
static void plan(const silt_host *host, silt_plan *result) {
    static const char *const pairs[][2] = {{"attraction", "attraction_range"},
                                           {"repulsion", "repulsion_range"}};
    double diameter = 2 * host->min_radius;
    double g = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double speed = host->max_speed + g * host->frame_time;
    // The neighbours that pull on a particle at a clump's surface go as the volume in range.
    double load = g + host->param(host, "attraction") *
                          pow(host->param(host, "attraction_range"), host->dimensions);
    double stiffness = 1000 * load / diameter; // a pile of ten layers sinks by about a tenth
    host->derive(host, "stiffness", &stiffness);
    double per_second = 60;
    if (host->param(host, "collide") > 0) {
        per_second = fmax(per_second, fmax(speed / diameter, sqrt(stiffness)));
    }
    for (size_t i = 0; i < SILT_COUNT(pairs); i++) {
        double strength = host->param(host, pairs[i][0]);
        double range = host->param(host, pairs[i][1]);
        if (strength > 0) {
            result->reach = fmax(result->reach, 2 * host->max_radius * range);
            per_second =
                fmax(per_second, fmax(speed / (range * diameter),
                                      6 * sqrt(strength / (fmin(range - 1, 1) * diameter))));
        }
    }
    result->reach_slope = host->param(host, "collide");
    double chosen = host->param(host, "substeps");
    result->substeps = chosen > 0 ? chosen : per_second * host->frame_time;
}

static void step(const silt_host *host) {
    host->run(host, "advance");
    if (interacts(host) && host->steps % (uint64_t)host->param(host, "interact_every") == 0) {
        host->sort(host);
        host->run(host, "count_contacts");
        host->run(host, "interact");
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "vfx",
    .summary = "Sparks, rain and debris that bounce, slide, stick and clump",
    .flags = SILT_SOLVER_INDEPENDENT,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .plan = plan,
    .step = step,
};
