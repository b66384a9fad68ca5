// When each emitter's particles are born. The GPU works out the rest; see birth.glsl.
#pragma once

#include "emitter.h"
#include "engine/particles/insertion.h"
#include "gl/spawn/litter.h"

// A group's emitters, and the passes that serve them.
typedef struct emission {
    list emitters;
    gpu_variants births;
    gpu_litter litter;
    gpu_kernel follow_emitter, guide_newborn;
} emission;

// Frees the passes, which are compiled again for the particles' columns as they then are.
void emission_forget_passes(emission *sources, gpu_context *gpu);
// Takes up the glides that were asked for.
void emission_begin_frame(emission *sources, interval frame);
void emission_sample(emission *sources, sampling how, interval time);
// Widens a group's expected statistics by what its emitters will make. Returns the fewest substeps
// that their turning allows.
double emission_predict(emission *sources, interval frame, solver_hooks solver,
                        silt_stats *expected);
double emitter_births_in_period(const silt_emitter *emitter); // of a world that has one; at most
double emission_largest_radius(const emission *sources);
// Before the solver takes a step, for its kernels that read `emitters.inlets`.
void emission_show_inlets(const emission *sources, particle_set *set, interval step);
// Makes the particles that are born in this step.
void emission_step(emission *sources, particle_set *set, interval step);
// The shapes of their meshes. If they are not as many as were stored, `group` is blamed.
void archive_emitter_meshes(archive *file, emission *sources, const char *group);
