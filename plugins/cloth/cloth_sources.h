// The generators: `sheet`, `rope` and `mesh`.
#pragma once

#include <silt/plugin.h>

void cloth_generate_sheet(const silt_host *host, silt_batch *batch);
void cloth_generate_rope(const silt_host *host, silt_batch *batch);
void cloth_generate_mesh(const silt_host *host, silt_batch *batch);
