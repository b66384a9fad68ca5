// Measurements that the tests of grains share.
#pragma once

#include "tests/support/harness.h"

void run_for(double seconds); // at 60 frames a second
double rms_speed(void);
double pile_depth(void); // twice the height of the centre of mass
// Over all touching pairs, in diameters, by brute force. x and z wrap at `period`.
double mean_overlap(double period);
double furthest_moved(particles before, particles after, double period);
