// A surface of triangles or edges that other groups' particles cannot pass. Its solver adds these
// rows to its tables, has a field `pinned` and a parameter `friction`, and calls plan_face_contact
// and touch_faces from its callbacks. The method is told in face_contact.glsl.
#pragma once

#include "face_contact.glsl.h"
#include "peer.h"

enum {
    TOUCH_KEPT = SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL,
    TOUCH_SCRATCH = SILT_FIELD_HIDDEN | SILT_FIELD_SCRATCH,
};

// clang-format off
#define FACE_CONTACT_PARAMS \
    {.name = "touch_reach", .unit = "m", .flags = SILT_PARAM_DERIVED, \
     .help = "From a vertex to the furthest particle that its faces meet"}, \
    {.name = "touch_standoff", .flags = SILT_PARAM_DERIVED, .help = "Scales those particles' radii"}, \
    {.name = "touch_is_soft", .type = SILT_BOOL, .flags = SILT_PARAM_DERIVED, \
     .help = "The spring goes as the cube of the overlap"}, \
    {.name = "touch_friction", .flags = SILT_PARAM_DERIVED, .help = "Against them"}, \
    {.name = "touch_restitution", .flags = SILT_PARAM_DERIVED, .help = "Likewise"}

#define FACE_CONTACT_FIELDS \
    {.name = "touch_grip", .type = SILT_VECTOR, .flags = TOUCH_KEPT, .unit = "m/s", \
     .help = "What static friction against other groups holds"}, \
    {.name = "touch_depth", .flags = TOUCH_KEPT, .unit = "m", .help = "The overlap that bears load"}, \
    {.name = "next_touch_grip", .type = SILT_VECTOR, .flags = TOUCH_SCRATCH}, \
    {.name = "next_touch_depth", .flags = TOUCH_SCRATCH}, \
    {.name = "touch_kick", .type = SILT_VECTOR, .flags = TOUCH_SCRATCH, .unit = "m/s"}, \
    {.name = "touch_share", .flags = TOUCH_SCRATCH, .help = "Of its contacts' impulses, that act"}, \
    {.name = "touch_span", .flags = TOUCH_SCRATCH, .unit = "m", .help = "Its longest edge"}

#define FACE_CONTACT_SET {.name = "touching", .kind = SILT_SET_PEERS}

#define FACE_CONTACT_SCALARS \
    {"longest_edge", SILT_MAX, "Of the faces that other groups meet"}, \
    {"touch_load", SILT_MAX, "The greatest acceleration that they have lately given a vertex"}

#define TOUCH_READS " position velocity radius mass touch_grip touch_depth peer.position " \
    "peer.velocity peer.radius peer.mass peer.pins peer.neighbors "

// `faces` is what FOR_FACES reads, and `loose` what IS_LOOSE does. Kernels that name the peer
// cost a group that touches nothing neither shaders nor memory.
#define FACE_CONTACT_KERNELS(faces, loose) \
    {.name = "meet_peers", &face_contact_glsl, faces TOUCH_READS "pinned " loose, \
     "next_touch_grip next_touch_depth touch_kick touch_share touch_span"}, \
    {.name = "push_peers", &face_contact_glsl, faces TOUCH_READS "touch_share touch_span", \
     "peer.motion", "touching"}, \
    {.name = "take_touches", &face_contact_glsl, \
     "position velocity touch_kick next_touch_grip next_touch_depth peer.position", \
     "position velocity touch_grip touch_depth"}, \
    {.name = "measure_faces", &face_contact_glsl, faces " position radius touch_kick touch_load peer.position", \
     "longest_edge touch_load"}
// clang-format on

// A liquid's particles cannot see a face, and so crowd towards it. They are kept further off, by
// as much as makes a floating block displace its own weight.
static inline double touch_standoff(const silt_peer *peer) {
    return !is_liquid(peer) ? 1 : has_lattice(peer) ? 1.5 : 1.3;
}

// An edge may lengthen within the frame. Until they are measured, the longest is a lattice's.
static inline double touch_reach(const silt_host *host, const silt_peer *peer) {
    double measured = host->reduce(host, "longest_edge", SILT_MAX);
    double edge = 1.1 * (measured > 0 ? measured : 3 * host->max_radius);
    return hypot(edge, 1.4 * (host->max_radius + touch_standoff(peer) * peer->max_radius));
}

// A contact is a spring of stiffness 0.35 m / dt^2, where m is the mass of the lighter side over
// its area. It must bear a heap of the heavier side, and stop one layer of it at full speed. A
// greater load is followed only so far, since that of a jam rises as the step falls.
static inline double touch_step_rate(const silt_host *host, const silt_peer *peer) {
    static const double spring = 0.35, heap_depth = 0.25, impact_depth = 0.5;
    double across = host->dimensions - 1;
    double heavier =
        peer->max_mass / host->max_mass * pow(host->max_radius / peer->max_radius, across);
    double layers = pow(heavier > 1 ? peer->count : host->count, 1.0 / host->dimensions);
    double ratio = 1 + fmax(heavier, 1 / heavier);
    double gravity = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double distance = host->min_radius + peer->min_radius;
    double closing = fmax(host->max_speed, peer->max_speed) + gravity * host->frame_time;
    double foreseen = fmax(sqrt(gravity * layers * ratio / (spring * heap_depth * distance)),
                           closing * sqrt(ratio / spring) / (impact_depth * distance));
    double load = fmax(host->reduce(host, "touch_load", SILT_MAX), 0);
    return fmax(foreseen, fmin(sqrt(load / (spring * heap_depth * distance)), 3 * foreseen));
}

static inline void plan_face_contact(const silt_host *host, const silt_peer *peer,
                                     silt_plan *plan) {
    if (peer->immersed && !is_liquid(peer)) {
        refuse_peer(host, peer, "`immersed` needs one of the two to be a liquid");
    }
    plan->reach = touch_reach(host, peer);
    plan->substeps = fmax(2.5 * plan->substeps, touch_step_rate(host, peer) * host->frame_time);
}

// Unless the scene says, a liquid has none, and anything else the lesser of the two groups' own.
static inline double touch_friction(const silt_host *host, const silt_peer *peer) {
    return peer->friction >= 0 ? peer->friction
           : is_liquid(peer)   ? 0
                               : fmin(host->param(host, "friction"), peer->param(peer, "friction"));
}

static inline void touch_faces(const silt_host *host, const silt_peer *peer) {
    host->derive(host, "touch_reach", &peer->reach);
    host->derive(host, "touch_standoff", &(double){touch_standoff(peer)});
    host->derive(host, "touch_is_soft", &(double){has_lattice(peer)});
    host->derive(host, "touch_friction", &(double){touch_friction(host, peer)});
    host->derive(host, "touch_restitution", &(double){fmax(peer->restitution, 0)});
    host->run(host, "meet_peers");
    host->run(host, "push_peers");
    host->run(host, "take_touches");
    if (host->substep + 1 == host->substeps) {
        host->run(host, "measure_faces");
    }
}
