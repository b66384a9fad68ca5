// Keeps an inelastic group under gravity from gaining energy as its overlaps are removed.
#pragma once

#include <silt/plugin.h>

// Whether that applies in this frame.
bool elastic_limits_energy(const silt_host *host);
// Call it from `plan`.
void elastic_plan_limit(const silt_host *host);
// How many further rounds this step needs, so that an impact does not crush the pile. Call it once
// the step's contacts have been found.
int elastic_impact_rounds(const silt_host *host);
// Call it after the frame's last step.
void elastic_repay_lift(const silt_host *host);
