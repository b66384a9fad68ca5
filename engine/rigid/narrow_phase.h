// Finding where two bodies touch, or could before a step ends.
#pragma once

#include "rigid_body.h"

// Each corner of a box against each face of one that it is in.
enum { MOST_CONTACTS = 8 * 6 };

// Returns how many there are.
int find_contacts(const body_pair *pair, contact contacts[MOST_CONTACTS]);
