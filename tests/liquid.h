// Experiments that any solver of liquids can be held to.
#ifndef TESTS_LIQUID_H
#define TESTS_LIQUID_H

#include "grains.h"

double mean_of(const char *quantity);
// These return the substeps that they took.
uint32_t check_martin_and_moyce(const char *solver, int across);
uint32_t check_kleefsman(const char *solver, double radius);

#endif
