// Choosing the cloth's steps, and which kernels run in each.
#pragma once

#include <silt/plugin.h>

void cloth_plan(const silt_host *host, silt_plan *plan);
void cloth_step(const silt_host *host);
