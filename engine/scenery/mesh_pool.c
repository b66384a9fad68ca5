#include "mesh_pool.h"

#include "engine/mesh/paint.h"
#include "gl/device/scope.h"

#include <math.h>
#include <stdlib.h>

static void refit_on_gpu(scenery *owner, const pooled_mesh *pooled) {
    deformation *changing = pooled->changing;
    gpu_refit(owner->gpu, &owner->refitter,
              (gpu_refit_job){&changing->on_gpu, &owner->globals->geometry, pooled->at,
                              (float)changing->rate,
                              pooled->shaded && owner->globals->domain.dimensions == 3});
}

// Closes the gaps that released meshes have left, and puts the last in place.
static void lay_out(scenery *owner) {
    uint32_t at = 0;
    EACH (pooled_mesh, pooled, owner->meshes) {
        const silt_mesh *mesh = pooled->mesh;
        uint32_t texels = pooled->changing ? gpu_deforming_texels(mesh->info.triangles)
                          : pooled->paint  ? pooled->paint_texels
                                           : mesh->texels;
        uint32_t used = at;
        at = pooled->changing ? gpu_whole_rows(at) : at;
        if ((uint64_t)at + texels > owner->gpu->max_length) {
            sticky_fail(owner->gpu->errors, SILT_ERROR_LIMIT,
                        "a mesh of %u triangles is too much: this device holds about %u in a world",
                        mesh->info.triangles,
                        owner->gpu->max_length / (pooled->changing ? 41 : 29) * 4);
        } else if (pooled->at != at && pooled->changing) {
            pooled->at = at;
            gpu_array_reserve(owner->gpu, &owner->globals->geometry, GPU_UVEC4, at + texels, used);
            refit_on_gpu(owner, pooled);
        } else if (pooled->at != at) {
            gpu_geometry_upload(owner->gpu, &owner->globals->geometry, at,
                                pooled->paint ? (void *)pooled->paint : mesh->nodes, texels);
            pooled->at = at;
        }
        at += texels;
    }
    owner->revision++;
}

static void discard(scenery *owner, pooled_mesh *pooled) {
    if (pooled->changing) {
        deformation_destroy(owner->gpu, pooled->changing);
    }
    free(pooled->paint);
    silt_mesh_destroy(pooled->mesh);
    list_delete(&owner->meshes, pooled);
}

// NULL on failure.
static pooled_mesh *hold(scenery *owner, silt_mesh *mesh, bool deforms, bool shaded) {
    gpu_context *gpu = owner->gpu;
    EACH (pooled_mesh, pooled, owner->meshes) {
        if (pooled->mesh == mesh && !pooled->changing && !pooled->paint && !deforms) {
            pooled->users++;
            pooled->shaded |= shaded;
            return pooled;
        }
    }
    pooled_mesh *pooled = list_new(&owner->meshes, sizeof *pooled, sticky_slot(gpu->errors));
    if (!pooled) {
        return NULL;
    }
    *pooled = (pooled_mesh){.mesh = mesh_retain(mesh),
                            .at = UINT32_MAX,
                            .users = 1,
                            .changing =
                                deforms ? deformation_create(gpu, mesh, scenery_now(owner)) : NULL,
                            .shaded = shaded};
    if (gpu_ok(gpu)) {
        lay_out(owner);
    }
    if (!gpu_ok(gpu)) {
        discard(owner, pooled);
        return NULL;
    }
    return pooled;
}

pooled_mesh *mesh_pool_acquire(scenery *owner, silt_mesh *mesh, pooled_mesh *before, bool shaded,
                               silt_error *error) {
    if (!mesh) {
        return NULL;
    }
    if (mesh->info.dimensions != owner->globals->domain.dimensions) {
        silt_fail(error, SILT_ERROR_INPUT, "a 2D world takes polygons, and a 3D world meshes");
        return NULL;
    }
    bool goes_on = before && before->mesh == mesh;
    if (goes_on && (before->shaded || !shaded)) {
        before->users++;
        return before;
    }
    gpu_enter(owner->gpu);
    pooled_mesh *pooled = goes_on ? before : hold(owner, mesh, mesh->info.pose_count > 1, shaded);
    if (goes_on) {
        before->users++;
        before->shaded = true;
    }
    if (goes_on && before->changing) {
        refit_on_gpu(owner, before);
    }
    if (!gpu_leave(owner->gpu, error)) {
        mesh_pool_release(owner, pooled);
        return NULL;
    }
    return pooled;
}

pooled_mesh *mesh_pool_acquire_paint(scenery *owner, silt_mesh *mesh, silt_error *error) {
    EACH (pooled_mesh, pooled, owner->meshes) {
        if (pooled->mesh == mesh && pooled->paint && !pooled->paint[0][0] == !mesh->texture) {
            pooled->users++;
            return pooled;
        }
    }
    pooled_mesh *pooled =
        paint_check(mesh, error) ? list_new(&owner->meshes, sizeof *pooled, error) : NULL;
    if (!pooled) {
        return NULL;
    }
    *pooled = (pooled_mesh){.mesh = mesh_retain(mesh), .at = UINT32_MAX, .users = 1};
    pooled->paint = paint_pack(mesh, &pooled->paint_texels);
    gpu_enter(owner->gpu);
    if (pooled->paint || silt_out_of_memory(sticky_slot(owner->gpu->errors))) {
        lay_out(owner);
    }
    if (!gpu_leave(owner->gpu, error)) {
        discard(owner, pooled);
        return NULL;
    }
    return pooled;
}

// This may be called from within a public call, whose failure must outlast it.
void mesh_pool_release(scenery *owner, pooled_mesh *pooled) {
    if (!pooled || --pooled->users > 0) {
        return;
    }
    if (!pooled->changing && !owner->refitter.bound_leaves) {
        discard(owner, pooled);
        return;
    }
    sticky_error earlier = *owner->gpu->errors;
    gpu_enter(owner->gpu);
    discard(owner, pooled);
    if (owner->meshes.count == 0) {
        gpu_refitter_free(owner->gpu, &owner->refitter);
    }
    gpu_leave(owner->gpu, NULL);
    *owner->gpu->errors = earlier;
}

static void make_deforming(scenery *owner, pooled_mesh **pooled, bool deforms) {
    if (pooled_deforms(*pooled) != deforms) {
        pooled_mesh *other = hold(owner, (*pooled)->mesh, deforms, (*pooled)->shaded);
        if (other) {
            mesh_pool_release(owner, *pooled);
            *pooled = other;
            owner->revision++;
        }
    }
}

bool mesh_pool_deform(scenery *owner, pooled_mesh **pooled, const float *positions, uint32_t count,
                      silt_error *error) {
    if (!*pooled) {
        return silt_fail(error, SILT_ERROR_INPUT, "only a mesh or a polygon has vertices");
    }
    if (!deformation_accepts((*pooled)->mesh, positions, count, error)) {
        return false;
    }
    if (!pooled_deforms(*pooled)) {
        gpu_enter(owner->gpu);
        make_deforming(owner, pooled, true);
        if (!gpu_leave(owner->gpu, error)) {
            return false;
        }
    }
    deformation_aim((*pooled)->changing, positions);
    return true;
}

void archive_pooled_mesh(archive *file, scenery *owner, pooled_mesh **pooled) {
    bool deforms = archive_peek(file, pooled_deforms(*pooled), 1);
    if (!*pooled && deforms) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has a deforming mesh where the scene has another shape");
    }
    if (!*pooled || !sticky_ok(file->errors)) {
        return;
    }
    if (!deforms && (*pooled)->mesh->info.pose_count > 1) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has a mesh that keeps its shape where the scene has an animated one");
    }
    if (archive_is_reading(file)) {
        make_deforming(owner, pooled, deforms);
    }
    if (deforms) {
        archive_deformation(file, owner->gpu, (*pooled)->mesh, (*pooled)->changing,
                            owner->globals->time);
    }
    if (deforms && archive_is_reading(file)) {
        refit_on_gpu(owner, *pooled);
    }
}

double mesh_pool_begin_frame(scenery *owner, pooled_mesh *pooled, const float scale[3],
                             double start, double end) {
    if (!pooled_deforms(pooled)) {
        return 0;
    }
    if (deformation_advance(owner->gpu, pooled->changing, start, end)) {
        refit_on_gpu(owner, pooled);
    }
    float last = fabsf(scale[owner->globals->domain.dimensions - 1]);
    return pooled->changing->speed * fmaxf(fmaxf(fabsf(scale[0]), fabsf(scale[1])), last);
}

void mesh_pool_refit(const pooled_mesh *pooled) {
    if (pooled_deforms(pooled)) {
        deformation_refit(pooled->changing);
    }
}
