// Reading back only the particles that lie in a box. It looks at every slot, and needs no grid.
#pragma once

#include "gl/device/select.h"
#include "gl/sim/particles.h"

// From `min` up to but not including `max`. It goes on across periodic walls.
typedef struct gpu_region {
    float min[3], max[3];
} gpu_region;

// It serves every group of one world. All of it is made on first use.
typedef struct gpu_region_reader {
    gpu_pass *clip, *gather[GPU_UVEC4 + 1]; // for each format of column
    gpu_array corners, clipped, gathered[GPU_UVEC4 + 1];
    gpu_selection selection;
} gpu_region_reader;

// Waits to learn how many particles are in the region.
uint32_t gpu_region_select(gpu_region_reader *reader, gpu_particles *particles,
                           const gpu_region *region);
// Reads those `count` in order of slot. `values` has a host array for each field, or NULL.
void gpu_region_read(gpu_region_reader *reader, gpu_particles *particles, uint32_t count,
                     void *const *values);
void gpu_region_reader_free(gpu_context *gpu, gpu_region_reader *reader);
