// A world's probes, and which groups each of them measures.
#pragma once

#include "base/list.h"
#include "engine/particles/quantity.h"
#include "gl/probes/region.h"

#include <silt/probe.h>

typedef struct probe_set {
    gpu_context *gpu;
    const silt_world_desc *domain;
    list groups; // the particle_set of each
    list all;
    uint32_t made;
    gpu_region_reader reader;
} probe_set;

struct silt_probe {
    probe_set *owner;
    silt_probe_desc desc;
    char value_names[SILT_PROBE_VALUES][SCALAR_NAME_SIZE];
    size_t value_count;
};

silt_probe *probe_create(probe_set *owner, const silt_probe_desc *desc, silt_error *error);
// Whether it measures this group, and if so which quantity. A vector stands for its components if
// the probe has three values.
bool probe_measures(const silt_probe *probe, const particle_set *group, gpu_quantity *quantity);
void probes_free(probe_set *owner);
