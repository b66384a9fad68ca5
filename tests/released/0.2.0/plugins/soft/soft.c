// Elastic solids: explicit finite elements on the tetrahedra that join a fill's particles.
#include "face_contact.h"
#include "tetrahedra.h"

#include "displace_peers.glsl.h"
#include "neo_hookean.glsl.h"
#include "soft_common.glsl.h"
#include "soft_contacts.glsl.h"
#include "soft_motion.glsl.h"

#include <math.h>

enum { DERIVED = SILT_PARAM_DERIVED, HIDDEN = SILT_FIELD_HIDDEN };

static const silt_param params[] = {
    {.name = "youngs_modulus",
     .value = {1e5},
     .min = 1e-3,
     .max = 1e12,
     .unit = "Pa",
     .help = "Unless a source gives its own. Four times as much takes twice the steps"},
    {.name = "poisson_ratio",
     .value = {0.3},
     .max = 0.49,
     .help = "Nearer to 0.5, it keeps its volume better and takes more steps"},
    {.name = "density",
     .value = {1000},
     .min = 1e-3,
     .max = 1e6,
     .unit = "kg/m^3",
     .help = "Of particles as they are added, unless their source gives its own"},
    {.name = "damping",
     .value = {0.005},
     .max = 10,
     .unit = "s",
     .help = "How far its strain lags behind its stress; 0 wobbles on and on"},
    {.name = "friction",
     .value = {0.5},
     .max = 100,
     .help = "Between bodies, and against walls and colliders that give none"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "In each frame; 0 follows its fastest vibration, and too few make it softer"},
    {.name = "shear", .flags = DERIVED, .help = "Lame's mu, over Young's modulus"},
    {.name = "lame", .flags = DERIVED, .help = "Lame's lambda, over Young's modulus"},
    {.name = "own_lame", .flags = DERIVED, .help = "The part of that which each element takes"},
    {.name = "retention", .flags = DERIVED, .help = "The share of a lag that outlasts a step"},
    {.name = "stability_limit", .flags = DERIVED, .help = "Of (frequency * step)^2"},
    {.name = "contact_range", .flags = DERIVED, .help = "In a pair's two radii"},
    {.name = "skin", .flags = DERIVED, .help = "How far particles may approach between sorts"},
    FACE_CONTACT_PARAMS,
};

static const silt_field fields[] = {
    {.name = "expansion", .help = "Its change of volume, over its volume at rest"},
    {.name = "bulk_stress", .flags = HIDDEN, .unit = "Pa", .help = "What resists that"},
    {.name = "corner_modulus", .flags = HIDDEN, .help = "A copy, which elements read with that"},
    {.name = "corner_mass", .flags = HIDDEN, .help = "Likewise"},
    {.name = "stress", .unit = "Pa", .help = "Von Mises's, as the mean over its elements"},
    {.name = "youngs_modulus", .unit = "Pa", .help = "Its own, or 0"},
    {.name = "shear_ringing", .flags = HIDDEN, .help = "Its body's highest stiffness, over mu"},
    {.name = "bulk_ringing", .flags = HIDDEN, .help = "The same, over lambda"},
    {.name = "own_bulk_ringing", .flags = HIDDEN, .help = "And over each element's part of that"},
    {.name = "pinned", .type = SILT_INT, .flags = SILT_FIELD_PINS, .help = "Held, unless 0"},
    {.name = "rest_position", .type = SILT_VECTOR, .flags = HIDDEN, .help = "As it was added"},
    {.name = "body", .type = SILT_UINT, .help = "The same throughout a fill; 0 if it is loose"},
    {.name = "flatness", .flags = HIDDEN, .help = "1 on a face of its body, and 0 on an edge"},
    {.name = "volume", .flags = SILT_FIELD_VOLUME, .unit = "m^3", .help = "At rest"},
    {.name = "density", .unit = "kg/m^3", .help = "Its own, or 0"},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Its own"},
    {.name = "rest_area", .type = SILT_VECTOR, .flags = HIDDEN, .help = "Outwards; 0 inside"},
    {.name = "facing", .type = SILT_VECTOR, .flags = HIDDEN, .help = "Its normal times flatness"},
    {.name = "partners", .type = SILT_INT, .flags = HIDDEN, .help = "What it may soon touch"},
    {.name = "crushed", .type = SILT_INT, .flags = HIDDEN, .help = "And has yet to recover"},
    {.name = "grip", .type = SILT_VECTOR, .flags = HIDDEN, .help = "The stretch of its friction"},
    {.name = "crowding", .flags = HIDDEN, .help = "The contacts that share its stiffness"},
    {.name = "contact_force", .type = SILT_VECTOR, .flags = HIDDEN, .help = "From other particles"},
    FACE_CONTACT_FIELDS,
};

static const silt_field element_fields[] = {
    {.name = "rest_inverse", .type = SILT_MATRIX}, // of its edges from the first corner
    {.name = "rest_volume"},
    {.name = "weight"},      // the volume that it stands for
    {.name = "live_weight"}, // these three are 0 once it has lost a corner
    {.name = "live_volume"},
    {.name = "added_volume"},
    {.name = "corner_forces", .type = SILT_MATRIX},
    {.name = "shear_load"},
    {.name = "load_weight"},
    {.name = "squared_frequency"},
    {.name = "relaxed_stretch", .type = SILT_VECTOR},
    {.name = "relaxed_shear", .type = SILT_VECTOR},
    {.name = "kept_x", .type = SILT_VECTOR}, // two columns of its rotation while it is crushed
    {.name = "kept_y", .type = SILT_VECTOR},
};

static const silt_set sets[] = {{.name = "tetrahedra",
                                 .kind = SILT_SET_ELEMENTS,
                                 .corners = 4,
                                 .flags = SILT_SET_DRAWN | SILT_SET_SIMPLICES,
                                 .fields = SILT_TABLE(element_fields)},
                                {.name = "skin", .kind = SILT_SET_ELEMENTS, .corners = 3},
                                FACE_CONTACT_SET};

static const silt_device_scalar scalars[] = {
    {"own_ringing", SILT_MAX, "The highest squared frequency, of bodies with their own modulus"},
    {"usual_ringing", SILT_MAX, "That of the others, over the group's modulus"},
    FACE_CONTACT_SCALARS,
};

#define MESH "tetrahedra.corners tetrahedra.incidence "
#define SURFACE "position radius neighbors body rest_position rest_area "
#define HISTORY "relaxed_stretch relaxed_shear kept_x kept_y "

static const silt_kernel kernels[] = {
    {.name = "find_surface", &soft_contacts_glsl, MESH "radius rest_position", "rest_area"},
    {.name = "measure_volumes",
     &neo_hookean_glsl,
     "tetrahedra.corners position weight rest_volume",
     "live_weight live_volume added_volume",
     .over = "tetrahedra"},
    {.name = "find_pressure",
     &neo_hookean_glsl,
     "tetrahedra.incidence live_weight live_volume added_volume expansion youngs_modulus mass",
     "expansion bulk_stress corner_modulus corner_mass"},
    {.name = "find_stress",
     &neo_hookean_glsl,
     HISTORY "tetrahedra.corners position corner_mass corner_modulus shear_ringing bulk_ringing "
             "own_bulk_ringing "
             "bulk_stress live_weight live_volume weight rest_inverse",
     HISTORY "corner_forces shear_load load_weight squared_frequency",
     .over = "tetrahedra"},
    {.name = "find_partners",
     &soft_contacts_glsl,
     MESH SURFACE "flatness expansion stress youngs_modulus crushed",
     "partners facing crushed"},
    {.name = "collide",
     &soft_contacts_glsl,
     SURFACE "velocity mass youngs_modulus partners facing grip crowding",
     "contact_force grip crowding"},
    {.name = "advance",
     &soft_motion_glsl,
     "tetrahedra.incidence corner_forces shear_load load_weight contact_force position velocity "
     "radius mass pinned forces",
     "position velocity stress colliders"},
    {.name = "measure_frequency",
     &neo_hookean_glsl,
     "tetrahedra.corners squared_frequency youngs_modulus",
     "own_ringing usual_ringing",
     .over = "tetrahedra"},
    FACE_CONTACT_KERNELS("skin.incidence skin.corners", "body"),
    {.name = "displace_peers",
     &displace_peers_glsl,
     "position radius volume rest_area body peer.position peer.neighbors",
     "peer.motion",
     .over = "touching"},
};

static const silt_figure figures[] = {{"expansion", "expansion", SILT_MEAN},
                                      {"max_stress", "stress", SILT_MAX}};

// Symplectic Euler is stable while (frequency * step)^2 < 4, of which contacts take up to 0.9. The
// step aims lower, to leave room for elements that stiffen within the frame.
static const double stability_limit = 3.1, stability_aim = 2.5;
// In diameters. The range takes in the rim of a disc that is only just touched.
static const double contact_range = 1.65, skin_width = 0.7;

static void derive(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

static double mass(const silt_host *host, double radius) {
    return host->param(host, "density") * pow(2 * radius, host->dimensions);
}

static void weigh(const silt_host *host, silt_batch *batch, double cell) {
    const float *radii = batch->field(batch, "radius");
    const float *moduli = batch->field(batch, "youngs_modulus");
    const float *densities = batch->field(batch, "density");
    float *volumes = batch->field(batch, "volume");
    float *masses = batch->field(batch, "mass");
    double usual = host->param(host, "density");
    for (uint32_t i = 0; masses && i < batch->count; i++) {
        if (moduli[i] < 0 || densities[i] < 0 || volumes[i] < 0) {
            batch->refuse(batch,
                          "a particle's youngs_modulus, density and volume cannot be negative");
            return;
        }
        double cube = pow(2.0 * radii[i], host->dimensions);
        volumes[i] = volumes[i] > 0 ? volumes[i] : (float)(cell > 0 ? cell : cube);
        if (masses[i] == (float)(usual * cube)) { // or else the source gave it
            masses[i] = (float)((densities[i] > 0 ? densities[i] : usual) * volumes[i]);
        }
    }
}

static void prepare(const silt_host *host, silt_batch *batch) {
    const float *radii = batch->field(batch, "radius");
    const float *volumes = batch->field(batch, "volume");
    site_map map = {.dimensions = host->dimensions,
                    .count = batch->count,
                    .positions = batch->field(batch, "position")};
    if (!map.positions) {
        return;
    }
    bool is_solid = volumes[0] > 0;
    site_result found = site_map_build(&map, 2.0 * radii[0]);
    weigh(host, batch, found == SITES_FOUND ? map.pitch[0] * map.pitch[1] * map.pitch[2] : 0);
    if (found == SITES_OUT_OF_MEMORY || (found == SITES_FOUND && !join_sites(&map, batch))) {
        batch->refuse(batch, "there is not enough memory to join these particles into a solid");
    } else if (found == SITES_IRREGULAR && is_solid) {
        batch->refuse(batch, "particles that have a `volume` must lie on a lattice along the axes, "
                             "as a fill's do, to be joined into a solid");
    }
    site_map_free(&map);
}

// Squared. Loose particles have no elements, and take a step that a solid of theirs would.
static double highest_frequency(const silt_host *host) {
    double modulus = host->param(host, "youngs_modulus");
    double measured = fmax(host->reduce(host, "own_ringing", SILT_MAX),
                           host->reduce(host, "usual_ringing", SILT_MAX) * modulus);
    return measured > 0
               ? measured
               : 20 * modulus * pow(2 * host->max_radius, host->dimensions - 2) / host->max_mass;
}

static void plan(const silt_host *host, silt_plan *result) {
    double nu = host->param(host, "poisson_ratio");
    derive(host, "shear", 0.5 / (1 + nu));
    derive(host, "lame", nu / ((1 + nu) * (1 - 2 * nu)));
    derive(host, "own_lame", fmin(host->param(host, "lame"), 4 * host->param(host, "shear")));
    derive(host, "stability_limit", stability_limit);
    derive(host, "contact_range", contact_range);
    derive(host, "skin", skin_width * 2 * host->min_radius);
    result->reach = contact_range * 2 * host->max_radius + host->param(host, "skin");

    // No particle moves half a radius in a step. That also leaves room for an impact's stiffening.
    double ringing = touched_step_factor(host) * sqrt(highest_frequency(host) / stability_aim);
    double steps = host->frame_time * (ringing + 2 * host->max_speed / host->min_radius);
    result->substeps = host->param(host, "substeps") > 0 ? host->param(host, "substeps") : steps;
}

static void find_forces(const silt_host *host, double dt) {
    double lag = host->param(host, "damping");
    derive(host, "retention", lag > 0 ? lag / (lag + dt) : 0);
    host->run(host, "measure_volumes");
    host->run(host, "find_pressure");
    host->run(host, "find_stress");
}

static void start(const silt_host *host) {
    host->run(host, "find_surface");
    find_forces(host, 0);
    host->run(host, "measure_frequency");
}

// Parts of a body may be flung faster than anything moved as the frame began.
static uint32_t steps_between_sorts(const silt_host *host) {
    double travel = fmax(host->max_speed * host->dt, 0.04 * host->min_radius);
    return host->births ? 1 : (uint32_t)fmax(host->param(host, "skin") / (2 * travel), 1);
}

static void step(const silt_host *host) {
    find_forces(host, host->dt);
    if (host->substep % steps_between_sorts(host) == 0) {
        host->sort(host);
        host->run(host, "find_partners");
    }
    host->run(host, "collide");
    host->run(host, "advance");
    if (host->substep + 1 == host->substeps) {
        host->run(host, "measure_frequency");
    }
}

// A sheet's triangles stop a solid's particles, but its own could slip between them.
static void plan_coupling(const silt_host *host, const silt_peer *peer, silt_plan *result) {
    if (!has_sheets(peer)) {
        plan_face_contact(host, peer, result);
    }
}

// A scene may fill a tank through a body, as it may through a collider.
static void couple(const silt_host *host, const silt_peer *peer) {
    if (host->steps == 0 && !has_faces(peer)) {
        host->run(host, "displace_peers");
    }
    touch_faces(host, peer);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "soft",
    .summary = "Elastic solids, from rubber to jelly, as finite elements",
    .flags = SILT_SOLVER_EVEN_BIRTHS,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &soft_common_glsl,
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
    .prepare = prepare,
    .sets = SILT_TABLE(sets),
    .scalars = SILT_TABLE(scalars),
    .plan_coupling = plan_coupling,
    .couple = couple,
};
