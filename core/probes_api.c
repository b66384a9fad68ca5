// Entry points that give a world its probes, and read them.
#include "engine/probes/reading.h"
#include "group.h"

silt_probe *silt_probe_add(silt_world *world, const silt_probe_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, desc);
    return probe_create(&world->probes, desc, error);
}

silt_probe *silt_world_probe(const silt_world *world, size_t index) {
    RETURN_IF_NULL(NULL, NULL, world);
    return list_at(&world->probes.all, index);
}

bool silt_probe_read(silt_probe *probe, double values[SILT_PROBE_VALUES], silt_error *error) {
    RETURN_IF_NULL(false, error, probe, values);
    silt_world *world = (silt_world *)((char *)probe->owner - offsetof(silt_world, probes));
    gpu_enter(world->gpu);
    world_sync(world);
    probe_read(probe, values);
    return gpu_leave(world->gpu, error);
}
