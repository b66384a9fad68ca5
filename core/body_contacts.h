// Finding where two bodies touch, or could before a step ends.
#ifndef CORE_BODY_CONTACTS_H
#define CORE_BODY_CONTACTS_H

#include "bodies.h"

// Each corner of a box against each face of one that it is in.
enum { MOST_CONTACTS = 8 * 6 };

typedef struct contact {
    triple point;
    triple normal; // from b to a
    double gap;    // negative if they overlap
} contact;

typedef struct body_pair {
    const body *a, *b; // a is dynamic, and a box's z size is 0 in 2D
    int dimensions;
    double reach;  // wider gaps cannot close in this step
    triple travel; // of a in this step, as b sees it
} body_pair;

// From a plane or rounded box to a point in its frame, as silt_convex_gap in shapes.glsl.
contact convex_gap(const body *shape, triple p, int dimensions);
// Returns how many there are.
int find_contacts(const body_pair *pair, contact contacts[MOST_CONTACTS]);
// The radius of the largest ball within a sphere or box.
double inner_radius(const body *solid, int dimensions);

#endif
