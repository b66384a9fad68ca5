// Where a group's particles are, copied to the host in no particular order.
#ifndef CORE_PLACES_H
#define CORE_PLACES_H

#include "internal.h"

typedef struct places {
    uint32_t count;
    float (*position)[3];
    float *radius;
} places;

// Runs between gpu_enter and gpu_leave. On failure there are none.
places places_read(silt_group *group);
void places_free(places *all);

#endif
