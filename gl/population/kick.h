// Changing particles' velocities by a pull to a goal, or by a vector field. See kick.glsl.
#pragma once

#include "gl/sim/particles.h"

typedef enum gpu_kick_kind {
    GPU_KICK_SURFACE,
    GPU_KICK_FIELD,
    GPU_KICK_HOME,
    GPU_NOTE_HOMES, // these two give a home to each particle that has none
    GPU_NOTE_BIRTHPLACES,
    GPU_KICK_KINDS,
} gpu_kick_kind;

// The block `force` of kick.glsl, laid out by std140.
typedef struct gpu_kick {
    float position[3], radius;
    float rotation[4];
    float scale[3], size;
    float least[3], strength; // the field's least corner
    float cells_a_metre[3], drag;
    uint32_t cells[3];
    float seconds;
    uint32_t triangles, tiled, padding[2];
} gpu_kick;

// `geometry` is the mesh or the field, for the kinds that have one.
void gpu_kick_run(gpu_pass **pass, gpu_block *block, gpu_particles *particles, gpu_kick_kind kind,
                  const gpu_kick *kick, gpu_array *geometry);
