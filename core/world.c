// A world's life.
#include "internal.h"

#include "engine/scenery/group_filter.h"

#include <math.h>
#include <stdlib.h>

static bool check(const silt_world_desc *desc, silt_error *error) {
    if (desc->dimensions != 2 && desc->dimensions != 3) {
        return silt_fail(error, SILT_ERROR_INPUT, "dimensions must be 2 or 3, not %d",
                         desc->dimensions);
    }
    for (int axis = 0; axis < desc->dimensions; axis++) {
        char name = "xyz"[axis];
        if (!(desc->min[axis] < desc->max[axis]) || !isfinite(desc->max[axis] - desc->min[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "the domain must be finite with min below max, but %c is %g to %g",
                             name, desc->min[axis], desc->max[axis]);
        }
        if (desc->walls[axis] > SILT_WALL_PERIODIC || !isfinite(desc->gravity[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT, "the walls or gravity along %c are invalid",
                             name);
        }
    }
    const char *fault = fault_of_material(desc->restitution, desc->friction);
    return !fault || silt_fail(error, SILT_ERROR_INPUT, "the walls' %s", fault);
}

static bool read_world_desc(silt_world_desc *known, const silt_world_desc *desc,
                            silt_error *error) {
    *known = silt_world_defaults();
    if (!silt_read_desc(known, desc, "silt_world_desc", error) || !check(known, error)) {
        return false;
    }
    if (known->dimensions == 2) {
        known->min[2] = known->max[2] = known->gravity[2] = 0;
    }
    return true;
}

bool silt_world_check(const silt_world_desc *desc, silt_error *error) {
    silt_world_desc known;
    return read_world_desc(&known, desc, error);
}

silt_world *silt_world_create(silt_device *device, const silt_world_desc *desc, silt_error *error) {
    silt_world_desc known;
    if (!read_world_desc(&known, desc, error)) {
        return NULL;
    }
    silt_world *world = malloc(sizeof *world);
    if (!world) {
        silt_out_of_memory(error);
        return NULL;
    }
    *world = (silt_world){.gpu = &device->gpu, .state = {.desc = known}, .revision = 1};
    world->picture = (gpu_picture){.gpu = world->gpu, .world = &world->state.desc};
    return world;
}

void silt_world_destroy(silt_world *world) {
    if (world) {
        gpu_enter(world->gpu);
        EACH (silt_group, group, world->groups) {
            group_destroy(group);
        }
        while (world->colliders.count) {
            silt_collider_remove(world->colliders.items[world->colliders.count - 1]);
        }
        while (world->forces.count) {
            silt_force_remove(world->forces.items[world->forces.count - 1]);
        }
        gpu_array_free(world->gpu, &world->state.geometry);
        gpu_picture_free(&world->picture);
        gpu_solids_free(world->gpu, &world->solids);
        gpu_fence_free(world->gpu, &world->stepped);
        gpu_leave(world->gpu, NULL);
        list_free(&world->groups);
        list_free(&world->colliders);
        list_free(&world->forces);
        list_free(&world->meshes);
        free(world);
    }
}

double silt_world_time(const silt_world *world) {
    return world->state.time;
}

uint32_t silt_world_frame(const silt_world *world) {
    return world->state.frames;
}

const silt_world_desc *silt_world_get_desc(const silt_world *world) {
    return &world->state.desc;
}

silt_group *silt_world_group(const silt_world *world, size_t index) {
    return index < world->groups.count ? world->groups.items[index] : NULL;
}

bool silt_world_is_ready(silt_world *world) {
    return gpu_fence_passed(world->gpu, world->stepped);
}
