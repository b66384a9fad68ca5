#include "places.h"

#include <stdlib.h>

places places_read(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    places all = {0};
    if (!group_settle(group) || group->particles.slots == 0) {
        return all;
    }
    uint32_t slots = group->particles.slots;
    all.position = allocate(gpu->errors, slots, sizeof *all.position);
    all.radius = allocate(gpu->errors, slots, sizeof *all.radius);
    void *values[GPU_MAX_FIELDS] = {
        [GPU_FIELD_POSITION] = all.position, [GPU_FIELD_RADIUS] = all.radius};
    gpu_particles_read(&group->particles, values);
    for (uint32_t slot = 0; slot < slots && gpu_ok(gpu); slot++) {
        if (all.radius[slot] > 0) {
            memmove(all.position[all.count], all.position[slot], sizeof *all.position);
            all.radius[all.count++] = all.radius[slot];
        }
    }
    return all;
}

void places_free(places *all) {
    free(all->position);
    free(all->radius);
}
