// Takes away the shear stress of the particles' own packing. See jamming.glsl.
#pragma once

#include "jamming.glsl.h"
#include "phases.h"

// clang-format off
#define JAMMING_FIELDS \
    {.name = "jam_diagonal", .type = SILT_VECTOR, .flags = INTERNAL, .unit = "Pa"}, \
    {.name = "jam_shear", .type = SILT_VECTOR, .flags = INTERNAL, .unit = "Pa"}

#define JAMMING_KERNELS \
    {.name = "measure_jamming", &jamming_glsl, "position radius pressure neighbor_notes colliders", \
     "jam_diagonal jam_shear"}, \
    {.name = "relieve_jamming", &jamming_glsl, \
     "position velocity radius rest_density jam_diagonal jam_shear neighbor_notes", "velocity"}
// clang-format on

// Only slow flows notice that stress: those round a dynamic body or a coupled group, and those of a
// thick liquid.
static inline void relieve_jamming(const silt_host *host) {
    if (body_pressure(host) > 0 || host->coupled_mass > 0 || host->param(host, "implicit") != 0) {
        host->run(host, "measure_jamming");
        host->run(host, "relieve_jamming");
    }
}
