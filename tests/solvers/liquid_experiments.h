// Experiments that any solver of liquids can be held to.
#pragma once

#include "grains.h"

extern const char *const liquid_solvers[2];
// NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared
#define EACH_LIQUID(solver)                                                                        \
    for (const char *const *solver = liquid_solvers; (solver) < liquid_solvers + 2; (solver)++)
// NOLINTEND(bugprone-macro-parentheses)
// In the short forms, one for each backend. `turn` swaps them. Tests of the same kind of scene take
// the same turn, and so share their shaders.
#define LIQUIDS_IN_TURN(solver, turn)                                                              \
    EACH_LIQUID (solver)                                                                           \
        if (has_turn((size_t)((solver)-liquid_solvers) + (turn)))

double mean_of(const char *quantity);
// In 2D, 1 m high. `more` is top-level YAML.
void open_tank(const char *solver, double width, double radius, const char *more,
               const char *params, const char *sources);
void check_still(const char *series, double depth, double floor, double pitch, double tolerance);
// The first sloshing mode of a tank 0.6 m wide and 0.3 m deep, 3 cm high, started by its velocity.
// Returns theory's angular frequency.
double open_wave(const char *solver, int across);
// These return the substeps that they took.
uint32_t check_martin_and_moyce(const char *solver, int across);
uint32_t check_kleefsman(const char *solver, double radius);
