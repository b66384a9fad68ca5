// What a group's surroundings can give it in one frame, beside the work of gravity in a bounded
// fall.
#pragma once

#include "engine/scenery/emission.h"

typedef struct supply {
    double acceleration;  // the most that forces give together, and gravity where it wraps round
    double wind_speed;    // of the fastest wind
    double surface_speed; // of the fastest collider that is not a free body
    double body_mass, body_energy;  // of the free bodies; the energy is kinetic
    double birth_mass, birth_speed; // the most in all, and of any one
    bool carried;                   // it has an emitter that takes its particles along
    bool has_children;              // it has a sub-emitter
} supply;

// Call it after colliders_begin_frame, with `before` as it was and `expected` as emitters have
// widened it, from a speed of 0.
supply supply_find(const scenery *owner, const char *group, const emission *sources,
                   const silt_stats *before, const silt_stats *expected);
bool supply_does_work(const supply *given);
