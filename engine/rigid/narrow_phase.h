// Finding where two bodies touch, or could before a step ends.
#pragma once

#include "rigid_body.h"

// Each corner of a box against each face of one that it is in.
enum { MOST_CONTACTS = 8 * 6 };

typedef struct body_pair {
    const body *a, *b; // a is dynamic, and a box's z size is 0 in 2D
    int dimensions;
    double reach; // wider gaps cannot close in this step
    dvec3 travel; // of a in this step, as b sees it
} body_pair;

// Returns how many there are.
int find_contacts(const body_pair *pair, contact contacts[MOST_CONTACTS]);
