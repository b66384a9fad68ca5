// What the ways of coupling ask of the other group.
#pragma once

#include <math.h>
#include <silt/plugin.h>
#include <stdio.h>

// Told by the usual names of a liquid's parameters.
static inline bool is_liquid(const silt_peer *peer) {
    return !isnan(peer->param(peer, "viscosity")) && !isnan(peer->param(peer, "surface_tension"));
}

static inline bool has_lattice(const silt_peer *peer) {
    return !isnan(peer->param(peer, "cell"));
}

static inline void refuse_peer(const silt_host *host, const silt_peer *peer, const char *reason) {
    char message[256];
    snprintf(message, sizeof message, "it cannot touch '%.64s' as asked: %s", peer->name, reason);
    host->fail(host, message);
}

static inline bool has_faces(const silt_peer *peer) {
    return !isnan(peer->param(peer, "touch_reach"));
}

static inline bool has_sheets(const silt_peer *peer) {
    return peer->param(peer, "sheet_span") > 0;
}

// Contacts stiffen and damp a vertex, so an explicit solver that is touched must take this many
// times the steps that it would need alone.
static inline double touched_step_factor(const silt_host *host) {
    return host->coupled_mass > 0 ? 1.5 : 1;
}
