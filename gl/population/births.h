// Making particles on the GPU, from the emitters and batches of the group's scenery.
#pragma once

#include "gl/sim/services.h"

// Appends `count` particles, numbered from `first_id`. The group's life column must be awake,
// and the device must have room for them.
void gpu_spawn(gpu_variants *variants, gpu_particles *particles, uint32_t batches, uint32_t count,
               uint32_t first_id);

// For any pass that makes an emitter's particles: its services, and then their ports and its GLSL.
gpu_services gpu_birth_services(const gpu_particles *particles);
void gpu_declare_birth(const gpu_particles *particles, gpu_ports *ports, text *shader);
