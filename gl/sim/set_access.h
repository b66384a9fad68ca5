// What any kernel may be given of its solver's sets and scalars: the ports, and the GLSL.
#pragma once

#include "accessors.h"
#include "scalars.h"

static inline bool gpu_needs_lattice(const gpu_set_access *access) {
    return access->on_lattice || access->finds_nodes;
}

// Adds the ports and the GLSL. A kernel on the lattice has GPU_EXTENTS_IN as its first port.
void gpu_declare_set_access(const gpu_particles *particles, const gpu_set_access *access,
                            gpu_ports *ports, text *shader);
// Lists the arrays of those ports, and returns where the next go. Fails, naming `reader`, if
// anything that it reads has lapsed.
gpu_array **gpu_list_set_access(gpu_particles *particles, const gpu_set_access *access,
                                gpu_span span, const char *reader, gpu_array **arrays);
// The name of a set's input ports, less the column's number.
void gpu_name_set_ports(const gpu_sets *sets, const gpu_set *set, char name[16]);
// The lattice's geometry, which the passes that build it share with kernels.
void gpu_declare_lattice(text *shader);
