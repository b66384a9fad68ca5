// What the files of the sph solver share.
#ifndef SOLVERS_SPH_H
#define SOLVERS_SPH_H

#include <silt/plugin.h>

enum { METHOD_WCSPH, METHOD_DDR };

// Derives the factors that make the kernels exact on a lattice of this pitch.
void calibrate(const silt_host *host, double pitch, double support);

#endif
