#include "mesh_pool.h"

#include "gl/device/scope.h"

#include <stdlib.h>

// Closes the gaps that released meshes have left, and puts the last in place.
static void lay_out(scenery *owner) {
    uint32_t at = 0;
    EACH (pooled_mesh, pooled, owner->meshes) {
        const silt_mesh *mesh = pooled->mesh;
        if ((uint64_t)at + mesh->texels > owner->gpu->max_length) {
            sticky_fail(owner->gpu->errors, SILT_ERROR_LIMIT,
                        "a mesh of %u triangles is too much: this device holds about %u in a world",
                        mesh->info.triangles, owner->gpu->max_length / 29 * 4);
        } else if (pooled->at != at) {
            gpu_geometry_upload(owner->gpu, &owner->globals->geometry, at, mesh->nodes,
                                mesh->texels);
            pooled->at = at;
        }
        at += mesh->texels;
    }
    owner->revision++;
}

pooled_mesh *mesh_pool_acquire(scenery *owner, silt_mesh *mesh, silt_error *error) {
    if (!mesh) {
        return NULL;
    }
    if (mesh->info.dimensions != owner->globals->domain.dimensions) {
        silt_fail(error, SILT_ERROR_INPUT, "a 2D world takes polygons, and a 3D world meshes");
        return NULL;
    }
    EACH (pooled_mesh, pooled, owner->meshes) {
        if (pooled->mesh == mesh) {
            pooled->users++;
            return pooled;
        }
    }
    pooled_mesh *pooled = list_new(&owner->meshes, sizeof *pooled, error);
    if (!pooled) {
        return NULL;
    }
    *pooled = (pooled_mesh){mesh_retain(mesh), UINT32_MAX, 1};
    gpu_enter(owner->gpu);
    lay_out(owner);
    if (!gpu_leave(owner->gpu, error)) {
        mesh_pool_release(owner, pooled);
        return NULL;
    }
    return pooled;
}

void mesh_pool_release(scenery *owner, pooled_mesh *pooled) {
    if (pooled && --pooled->users == 0) {
        silt_mesh_destroy(pooled->mesh);
        list_delete(&owner->meshes, pooled);
    }
}
