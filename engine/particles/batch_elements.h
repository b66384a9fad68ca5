// The elements that a solver gives with new particles.
#pragma once

#include "batch.h"

#include <silt/mesh.h>

// Gives the batch the services that make them.
void batch_offer_elements(batch *added);
void batch_check_elements(const batch *added);
bool batch_has_elements(const batch *added);
// Adds them to their sets. The batch's particles must have been appended, from the slot `first`.
void batch_append_elements(batch *added, uint32_t first);
// Keeps the mesh, if the solver draws solids. The transform is as for silt_group_fill_mesh.
void batch_carry(batch *added, const silt_mesh *mesh, const double *transform);
// Notes how the drawn elements lie, and embeds the carried mesh. Walls must not have moved them
// yet.
void batch_mark_elements(batch *added);
