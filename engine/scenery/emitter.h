// Emitters, as the files of the core see them.
#ifndef ENGINE_EMITTER_H
#define ENGINE_EMITTER_H

#include "mesh_pool.h"
#include "trajectory.h"

struct silt_emitter {
    silt_group *group;
    uint32_t id;
    silt_emitter_desc desc; // with its own bursts
    track path;
    held_mesh *held;
    uint32_t start_values[GPU_MAX_COLUMNS][4];

    double owed;               // the share of a particle that its rate has built up
    uint32_t serial;           // how many it has made
    float mass[2], mass_power; // in this frame; see gpu_emitter
};

// Widens a group's expected statistics by what its emitters will make. Returns the fewest substeps
// that their turning allows.
double emitters_begin_frame(silt_group *group, span frame);
// Makes the particles that are born in this step.
void emitters_step(silt_group *group, span step);

#endif
