// An emitter's opening: sites that are a particle's diameter apart, and take turns to give birth.
// Each lays a row of particles along the flow, so none overlap while each gets out of the way of
// the next. That is so up to a rate of area * speed / pitch^D.
#pragma once

#include "site.h"
#include "trajectory.h"

typedef struct opening {
    site_list sites; // in order of turn
    int dimensions;
    double pitch;
    dvec3 flow;           // the way through it; zero where each site's heading is its way out
    dvec3 across[2];      // at right angles to that,
    double half_width[2]; // and how far its sites' cells reach along them
    double speed;         // at which particles get away, at the least
    double max_rate;
    // For this long, a liquid's particles keep at least this much of their own speed along `flow`.
    double guide_time, guide_speed;
    double inlet_length; // see inlets.glsl; 0 if it has none
    // A nozzle lays whole layers: these first sites, and then the others.
    size_t first_layer;

    // An animated emitter's opening is made for its greatest speed, and then slowed.
    struct {
        double launch; // the emitter's least speed; 0 if that is not what takes particles away
        double speed, max_rate, guide_speed, inlet_length;
        bool is_guided;
    } full;

    // What it was made for, besides its emitter.
    dvec3 gravity;
    bool liquid;
} opening;

double nozzle_area(const silt_emitter_desc *desc, int dimensions); // in 2D, its width
// `liquid` says that the solver asks for even births.
bool opening_create(opening *made, const silt_emitter_desc *desc, const trajectory *path,
                    dvec3 gravity, bool liquid, silt_error *error);
void opening_slow(opening *made, double launch);
void opening_free(opening *made);
