#include "mesh_pool.h"

#include <stdlib.h>

// Closes the gaps that released meshes have left, and puts the last in place.
static void lay_out(silt_world *world) {
    uint32_t at = 0;
    EACH (held_mesh, held, world->meshes) {
        const silt_mesh *mesh = held->mesh;
        if ((uint64_t)at + mesh->texels > world->gpu->max_length) {
            sticky_fail(world->gpu->errors, SILT_ERROR_LIMIT,
                        "a mesh of %u triangles is too much: this device holds about %u in a world",
                        mesh->info.triangles, world->gpu->max_length / 29 * 4);
        } else if (held->at != at) {
            gpu_geometry_upload(world->gpu, &world->state.geometry, at, mesh->nodes, mesh->texels);
            held->at = at;
        }
        at += mesh->texels;
    }
    world->revision++;
}

held_mesh *geometry_hold(silt_world *world, silt_mesh *mesh, silt_error *error) {
    if (!mesh) {
        return NULL;
    }
    if (mesh->info.dimensions != world->state.desc.dimensions) {
        silt_fail(error, SILT_ERROR_INPUT, "a 2D world takes polygons, and a 3D world meshes");
        return NULL;
    }
    EACH (held_mesh, held, world->meshes) {
        if (held->mesh == mesh) {
            held->users++;
            return held;
        }
    }
    held_mesh *held = malloc(sizeof *held);
    if (!held || !list_add(&world->meshes, held)) {
        free(held);
        silt_out_of_memory(error);
        return NULL;
    }
    *held = (held_mesh){mesh_retain(mesh), UINT32_MAX, 1};
    gpu_enter(world->gpu);
    lay_out(world);
    if (!gpu_leave(world->gpu, error)) {
        geometry_release(world, held);
        return NULL;
    }
    return held;
}

void geometry_release(silt_world *world, held_mesh *held) {
    if (held && --held->users == 0) {
        list_remove(&world->meshes, held);
        silt_mesh_destroy(held->mesh);
        free(held);
    }
}
