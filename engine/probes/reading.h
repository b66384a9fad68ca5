// Reading a probe. The GPU picks out the particles that it can see, and the host sums them in
// double precision, in order of group and slot.
#pragma once

#include "probe_set.h"

// Every group's summary must be up to date.
void probe_read(silt_probe *probe, double values[SILT_PROBE_VALUES]);
