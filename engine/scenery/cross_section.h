// What a point, disc, sphere or box shows to a flow that passes through it, as a square lattice.
#pragma once

#include "site.h"

typedef struct cross_section {
    const silt_emitter_desc *desc;
    int dimensions;
    double pitch;
    dvec3 flow, across[2]; // unit vectors
    double half_width[2];  // along `across`
    double area;           // in cells of the lattice, and at least 1
} cross_section;

cross_section cross_section_of(const silt_emitter_desc *desc, int dimensions, dvec3 flow,
                               double pitch);
// Adds the fewest sites that are at least its area. Returns false if memory ran out.
bool cross_section_sites(const cross_section *section, site_list *sites);
