// Sequential impulses (Catto 2005): each contact in turn is given the impulse that satisfies it.
#ifndef CORE_BODY_IMPULSES_H
#define CORE_BODY_IMPULSES_H

#include "body_contacts.h"

// One direction at a contact.
typedef struct contact_row {
    triple direction;
    triple lever_a, lever_b; // arm x direction
    triple spin_a, spin_b;   // from a unit impulse
    double mass, impulse;
    double change, trend; // of the impulse: in the last sweep, and over those before
} contact_row;

typedef struct constraint {
    body *a, *b;
    contact_row rows[3]; // the normal, then two tangents
    double gap, friction;
    double rebound; // the speed at which they part, if they meet
    double target;  // the least speed at which they may part
} constraint;

constraint constraint_at(body *a, body *b, contact touch, triple gravity);
double parting_speed(const constraint *c);
// Gives the impulses that it has given so far again.
void constraint_double(constraint *c);
// `effort` is from 0 to 1. Impacts are solved in full whatever it is.
void constraints_solve(constraint *constraints, size_t count, double effort);

#endif
