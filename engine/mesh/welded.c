#include "welded.h"

#include "adjacency.h"
#include "base/allocate.h"
#include "triangle_mesh.h"

#include <string.h>

// Faces that name a point twice are left out. In 2D a face is an edge, whose end is repeated.
static void keep_faces(silt_welded_mesh *welded, const silt_mesh *mesh, const uint32_t *point_of,
                       float (*points)[3], uint32_t (*faces)[3], float (*uvs)[3][2]) {
    bool flat = mesh->info.dimensions == 2;
    for (size_t t = 0; t < mesh->info.triangles; t++) {
        const uint32_t *face = &point_of[3 * t];
        for (size_t k = 0; k < 3; k++) {
            memcpy(points[face[k]], mesh->corners[3 * t + k].position, sizeof *points);
        }
        if (face[0] != face[1] && (flat || (face[1] != face[2] && face[2] != face[0]))) {
            if (uvs) {
                memcpy(uvs[welded->face_count], &mesh->uvs[3 * t], sizeof *uvs);
            }
            memcpy(faces[welded->face_count++],
                   (const uint32_t[3]){face[0], face[1], face[flat ? 1 : 2]}, sizeof *faces);
        }
    }
}

silt_welded_mesh mesh_weld(const silt_mesh *mesh, sticky_error *errors) {
    uint32_t count = 3 * mesh->info.triangles;
    float(*points)[3] = allocate(errors, count, sizeof *points);
    uint32_t(*faces)[3] = allocate(errors, mesh->info.triangles, sizeof *faces);
    float(*uvs)[3][2] = mesh->uvs ? allocate(errors, mesh->info.triangles, sizeof *uvs) : NULL;
    silt_welded_mesh welded = {.size = sizeof welded,
                               .points = (const float(*)[3])points,
                               .faces = (const uint32_t(*)[3])faces,
                               .uvs = (const float(*)[3][2])uvs};
    if (!points || !faces) {
        return welded;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        memcpy(points[corner], mesh->corners[corner].position, sizeof *points);
        faces[corner / 3][corner % 3] = corner;
    }
    mesh_adjacency adjacency = {0};
    if (mesh_adjacency_build(&adjacency,
                             &(silt_mesh_desc){.vertex_count = count, .positions = *points}, *faces,
                             count)) {
        welded.point_count = adjacency.point_count;
        keep_faces(&welded, mesh, adjacency.point_of, points, faces, uvs);
    } else {
        silt_out_of_memory(sticky_slot(errors));
    }
    mesh_adjacency_free(&adjacency);
    return welded;
}

void welded_mesh_free(silt_welded_mesh *welded) {
    free((void *)welded->points);
    free((void *)welded->faces);
    free((void *)welded->uvs);
}
