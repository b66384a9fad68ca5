// What a pass over particles may use beside their fields: the grid, colliders, forces and emitters.
//
// A pass is compiled for the features that its group's scenery has, so that a scene pays only for
// what is in it. It keeps a variant for each set of features that it has met.
#pragma once

#include "particles.h"

enum {
    GPU_USES_NEIGHBORS = 1,
    GPU_USES_COLLIDERS = 2,
    GPU_USES_FLIGHT = 4, // which needs the colliders
    GPU_USES_FORCES = 8,
    GPU_USES_EMITTERS = 16,
    GPU_TAKES_NOTES = 32, // of the neighbours that it finds; this and the next need the neighbours
    GPU_USES_NOTES = 64,
    GPU_USES_WORKGROUP = 128, // this and the next two need the compute backend
    GPU_USES_TALLY = 256,
    GPU_WRITES_TALLY = 512,
    GPU_USES_PROPERTIES = 1024, // of the colliders, which it needs
    GPU_USES_INLETS = 2048,     // which needs the colliders
    GPU_READS_TRIAL = 4096, // this and the next need the properties, and are for kernels over sets
    GPU_WRITES_TRIAL = 8192,
    GPU_USES_PEERS = 16384,  // it walks one of a coupling's grids
    GPU_MOVES_PEERS = 32768, // for a kernel over the peers
    GPU_USES_ORDER = 65536,  // the particles that it walks were left in place
    GPU_USES_AIR = 1048576,  // which needs the forces
};

typedef struct gpu_services {
    uint32_t uses, features;
} gpu_services;

typedef struct gpu_variants {
    gpu_pass *of[GPU_FEATURE_SETS];
} gpu_variants;

// Keeps those of the group's features that matter to these uses.
gpu_services gpu_services_for(const gpu_particles *particles, uint32_t uses);
// The further ones of a kernel that searches its own group.
uint32_t gpu_neighbor_features(const gpu_neighbors *neighbors, uint32_t uses);
// Adds their ports, and their GLSL with that of the walls and random numbers.
void gpu_declare_services(gpu_services services, gpu_ports *ports, text *shader);
// Lists the arrays of those ports, and returns where the next go. `searched` is the grid that the
// pass walks.
gpu_array **gpu_list_services(gpu_services services, gpu_particles *particles,
                              gpu_neighbors *searched, gpu_array **arrays);
void gpu_variants_free(gpu_context *gpu, gpu_variants *variants);
