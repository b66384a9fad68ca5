// What a kernel may be given of the group that its own is coupled with.
#pragma once

#include "accessors.h"

// Adds the ports and the GLSL for the peer's fields. Outside a coupling, where a kernel is only
// checked, its own group stands in.
void gpu_declare_peer_access(const gpu_particles *particles, const gpu_set_access *access,
                             gpu_ports *ports, text *shader);
gpu_array **gpu_list_peer_access(gpu_particles *particles, const gpu_set_access *access,
                                 gpu_array **arrays);
// The grid that a kernel with this access walks.
gpu_neighbors *gpu_searched_by(gpu_particles *particles, const gpu_set_access *access);
