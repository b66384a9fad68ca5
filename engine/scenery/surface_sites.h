// Sites that are a pitch apart on the surface of a sphere or a mesh, and head away from it.
#pragma once

#include "site.h"

double surface_area(const silt_emitter_desc *desc, int dimensions); // in 2D, the perimeter
// A mesh's sites are a pitch apart as seen along `flow`, unless that is zero. Returns false if
// memory ran out.
bool surface_sites(const silt_emitter_desc *desc, int dimensions, dvec3 flow, double pitch,
                   site_list *sites);
