// Grains that float or sink in a liquid. A solver of grains adds these rows to its tables, and
// gives plan_immersion and immerse as its callbacks. The method is told in immersion.glsl.
#pragma once

#include "immersion.glsl.h"
#include "peer.h"

// clang-format off
#define IMMERSION_PARAMS \
    {.name = "sampling_radius", .unit = "m", .flags = SILT_PARAM_DERIVED, \
     .help = "Within which a grain feels a liquid"}, \
    {.name = "liquid_viscosity", .unit = "Pa s", .flags = SILT_PARAM_DERIVED, \
     .help = "Where that liquid's particles give none"}

#define IMMERSION_FIELDS \
    {.name = "ambient_flow", .type = SILT_VECTOR, .flags = SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL, \
     .unit = "m/s", .help = "What the liquid round it is expected to have at the next step"}, \
    {.name = "ambient_support", .type = SILT_VECTOR, .flags = SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL, \
     .unit = "m/s^2", .help = "That liquid's acceleration, less gravity"}, \
    {.name = "ambient_fullness", .flags = SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL, \
     .help = "The share of the space round it that was liquid"}, \
    {.name = "drag_reaction", .type = SILT_VECTOR, .flags = SILT_FIELD_HIDDEN | SILT_FIELD_SCRATCH, \
     .help = "What it adds to the liquid's velocity, over the kernel's weight"}

#define IMMERSION_SET \
    {.name = "liquid", .kind = SILT_SET_PEERS, .fields = SILT_TABLE(liquid_fields)}

#define IMMERSION_SCALARS \
    {"liquid_mass", SILT_SUM, "Of the liquid that the grains are immersed in"}, \
    {"buoyancy_x", SILT_SUM, "The impulse on all grains that is not drag"}, \
    {"buoyancy_y", SILT_SUM, "The same"}, \
    {"buoyancy_z", SILT_SUM, "The same"}

#define IMMERSION_KERNELS \
    {.name = "sum_solid_fraction", &immersion_glsl, \
     "position radius peer.position peer.mass peer.neighbors", "solid_fraction liquid_mass", "liquid"}, \
    {.name = "feel_liquid", &immersion_glsl, \
     "position velocity radius mass pinned ambient_flow ambient_support ambient_fullness solid_fraction colliders " \
     "peer.position peer.velocity peer.radius peer.mass peer.rest_density peer.viscosity peer.neighbors", \
     "velocity ambient_flow ambient_support ambient_fullness drag_reaction buoyancy_x buoyancy_y buoyancy_z"}, \
    {.name = "push_liquid", &immersion_glsl, \
     "position drag_reaction liquid_mass buoyancy_x buoyancy_y buoyancy_z peer.position peer.neighbors", \
     "peer.motion", "liquid"}
// clang-format on

static const silt_field liquid_fields[] = {
    {.name = "solid_fraction", .help = "The share of the space round it that is grains"}};

// It takes in a few dozen of the liquid's particles, and is wide enough that a grain is not carried
// along by its own wake. A liquid on a lattice has its particles evenly spread only over a cell and
// a half.
static inline double sampling_radius(const silt_host *host, const silt_peer *peer) {
    return fmax((has_lattice(peer) ? 6 : 4) * peer->max_radius, 3 * host->max_radius);
}

static inline void plan_immersion(const silt_host *host, const silt_peer *peer, silt_plan *plan) {
    if (!peer->immersed || !is_liquid(peer)) {
        return;
    }
    if (peer->friction > 0 || peer->restitution > 0) {
        refuse_peer(host, peer,
                    "grains that are `immersed` feel drag, and have no `friction` or `restitution` "
                    "with the liquid");
    }
    plan->reach = sampling_radius(host, peer);
}

static inline void immerse(const silt_host *host, const silt_peer *peer) {
    host->derive(host, "sampling_radius", &peer->reach);
    host->derive(host, "liquid_viscosity", &(double){peer->param(peer, "viscosity")});
    host->run(host, "sum_solid_fraction");
    host->run(host, "feel_liquid");
    host->run(host, "push_liquid");
}
