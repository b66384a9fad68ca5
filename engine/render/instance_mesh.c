#include "instance_mesh.h"

#include "base/vector.h"
#include "engine/mesh/triangle_mesh.h"
#include "engine/mesh/triangulate.h"
#include "gl/render/effects.h"

typedef float corner[8]; // as effects.h has it

static void copy_triangles(const silt_mesh *mesh, corner *corners) {
    for (uint32_t k = 0; k < 3 * mesh->info.triangles; k++) {
        uint32_t from = mesh->inward ? k + 2 - 2 * (k % 3) : k;
        memcpy(corners[k], mesh->corners[from].position, 3 * sizeof(float));
        for (uint32_t axis = 0; axis < 3; axis++) {
            corners[k][4 + axis] = (float)(mesh->corners[from].normal >> 10 * axis & 1023) - 511.5F;
        }
        corners[k][3] = mesh->uvs ? mesh->uvs[from][0] : NAN;
        corners[k][7] = mesh->uvs ? mesh->uvs[from][1] : NAN;
    }
}

static void fill_polygon(const silt_mesh *mesh, corner *corners, sticky_error *errors) {
    uint32_t count = mesh->info.triangles;
    float(*edges)[9] = allocate(errors, count, sizeof *edges);
    uint32_t *indices = allocate(errors, count, 4 * sizeof *indices);
    if (edges && indices) {
        silt_mesh_get_corners(mesh, *edges);
        for (uint32_t k = 0; k < count; k++) {
            indices[k] = 3 * k;
        }
        silt_mesh_desc outline = {sizeof outline, 3 * count, *edges, 1, &count, .indices = indices};
        if (!triangulate(&outline, indices + count)) {
            silt_out_of_memory(sticky_slot(errors));
        }
        for (uint32_t k = 0; k < 3 * (count - 2) && sticky_ok(errors); k++) {
            memcpy(corners[k], edges[indices[count + k] / 3], 3 * sizeof(float));
            corners[k][3] = NAN;
        }
    }
    free(indices);
    free(edges);
}

// Where a corner has no place in the image, that is laid over the mesh from the front.
static void fit(const silt_mesh_info *info, corner *corners, uint32_t count) {
    dvec3 middle = vscale(vadd(from_floats(info->min), from_floats(info->max)), 0.5);
    middle.z = info->dimensions == 2 ? 0 : middle.z;
    double reach = 1e-30;
    for (uint32_t k = 0; k < count; k++) {
        reach = fmax(reach, length(vsub(from_floats(corners[k]), middle)));
    }
    for (uint32_t k = 0; k < count; k++) {
        for (int axis = 0, mapped = !isnan(corners[k][3]); axis < 2 && !mapped; axis++) {
            corners[k][3 + 4 * axis] = (corners[k][axis] - info->min[axis]) /
                                       fmaxf(info->max[axis] - info->min[axis], 1e-30F);
        }
        to_floats(vscale(vsub(from_floats(corners[k]), middle), 1 / reach), corners[k]);
    }
}

void instance_mesh_load(gpu_sprites *sprites, gpu_context *gpu) {
    const silt_mesh *mesh = sprites->style.mesh;
    bool flat = mesh->info.dimensions == 2;
    uint32_t count = 3 * (mesh->info.triangles - (flat ? 2 : 0));
    corner *corners = allocate(gpu->errors, count, sizeof *corners);
    if (corners && flat) {
        fill_polygon(mesh, corners, gpu->errors);
    } else if (corners) {
        copy_triangles(mesh, corners);
    }
    if (corners && gpu_ok(gpu)) {
        fit(&mesh->info, corners, count);
        gpu_instances_load(sprites, gpu, (const corner *)corners, count,
                           mesh->info.closed && !flat);
    }
    free(corners);
}
