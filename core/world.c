// A world's life.
#include "engine/loop/periodicity.h"
#include "group.h"

static bool check_domain(const silt_world_desc *desc, silt_error *error) {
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
    const char *fault = material_fault(desc->restitution, desc->friction, desc->slip);
    return !fault || silt_fail(error, SILT_ERROR_INPUT, "the walls' %s", fault);
}

static bool read_world_desc(silt_world_desc *known, const silt_world_desc *desc,
                            silt_error *error) {
    *known = silt_world_defaults();
    if (!silt_read_desc(known, desc, "silt_world_desc", error) || !check_domain(known, error) ||
        !period_check(known, error)) {
        return false;
    }
    if (known->dimensions == 2) {
        known->min[2] = known->max[2] = known->gravity[2] = 0;
    }
    return true;
}

bool silt_world_check(const silt_world_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, desc);
    silt_world_desc known;
    return read_world_desc(&known, desc, error);
}

silt_world *silt_world_create(silt_device *device, const silt_world_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, device, desc);
    silt_world_desc known;
    if (!read_world_desc(&known, desc, error)) {
        return NULL;
    }
    silt_world *world = allocate_or_fail(1, sizeof *world, error);
    if (!world) {
        return NULL;
    }
    *world =
        (silt_world){.gpu = &device->gpu,
                     .globals.domain = known,
                     .scenery = {.gpu = &device->gpu, .globals = &world->globals, .revision = 1},
                     .probes = {.gpu = &device->gpu, .domain = &world->globals.domain},
                     .renderer.picture = {.gpu = &device->gpu, .domain = &world->globals.domain}};
    return world;
}

void silt_world_destroy(silt_world *world) {
    if (!world) {
        return;
    }
    scenery *props = &world->scenery;
    gpu_enter(world->gpu);
    while (world->groups.count) {
        group_destroy(world->groups.items[world->groups.count - 1]);
    }
    while (props->colliders.count) {
        silt_collider_remove(props->colliders.items[props->colliders.count - 1]);
    }
    while (props->forces.count) {
        silt_force_remove(props->forces.items[props->forces.count - 1]);
    }
    gpu_array_free(world->gpu, &world->globals.geometry);
    gpu_reaction_reader_free(world->gpu, &props->reactions);
    probes_free(&world->probes);
    renderer_free(&world->renderer);
    gpu_fence_free(world->gpu, &world->stepped);
    gpu_fence_free(world->gpu, &world->progress.throttle.fence);
    gpu_leave(world->gpu, NULL);
    animator_free(&world->animated);
    list_free(&world->groups);
    list_free(&world->pairs);
    list_free(&props->colliders);
    list_free(&props->forces);
    list_free(&props->meshes);
    free(world);
}

double silt_world_time(const silt_world *world) {
    RETURN_IF_NULL(0, NULL, world);
    return world->globals.time;
}

uint32_t silt_world_frame(const silt_world *world) {
    RETURN_IF_NULL(0, NULL, world);
    return world->globals.frames;
}

const silt_world_desc *silt_world_get_desc(const silt_world *world) {
    RETURN_IF_NULL(NULL, NULL, world);
    return &world->globals.domain;
}

silt_group *silt_world_group(const silt_world *world, size_t index) {
    RETURN_IF_NULL(NULL, NULL, world);
    return list_at(&world->groups, index);
}

void silt_world_watch_progress(silt_world *world, silt_progress_fn *progress, void *user) {
    RETURN_IF_NULL(, NULL, world);
    world->progress.report = progress;
    world->progress.user = user;
}

bool silt_world_is_ready(silt_world *world) {
    RETURN_IF_NULL(true, NULL, world);
    return gpu_fence_passed(world->gpu, world->stepped);
}
