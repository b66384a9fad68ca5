// Sequential impulses (Catto 2005): each contact in turn is given the impulse that satisfies it.
#pragma once

#include "rigid_body.h"

// One direction at a contact.
typedef struct contact_row {
    dvec3 direction;
    dvec3 lever_a, lever_b; // arm x direction
    dvec3 spin_a, spin_b;   // from a unit impulse
    double mass, impulse;
    double change, trend; // of the impulse: in the last sweep, and over those before
} contact_row;

typedef struct constraint {
    body *a, *b;
    contact_row rows[3]; // the normal, then two tangents
    dvec3 flow;          // of b's surface, as it deforms
    double gap, friction;
    double rebound; // the speed at which they part, if they meet
    double target;  // the least speed at which they may part
} constraint;

constraint constraint_at(body *a, body *b, contact touch, dvec3 flow, dvec3 gravity);
double parting_speed(const constraint *c);
// Gives the impulses that it has given so far again.
void constraint_double(constraint *c);
// `effort` is from 0 to 1. Impacts are solved in full whatever it is.
void constraints_solve(constraint *constraints, size_t count, double effort);
