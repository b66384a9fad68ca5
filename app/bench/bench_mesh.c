// How long a mesh and its hierarchy take to build.
#include "bench.h"

#include "base/os/process.h"

#include <math.h>
#include <stdlib.h>

enum { AROUND = 1000, ACROSS = 500, VERTICES = AROUND * ACROSS };

// A rippled torus, whose quadrilaterals each make two triangles.
static void make_torus(float (*positions)[3], uint32_t (*triangles)[2][3]) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t ring = i / ACROSS;
        double u = 2 * M_PI * ring / AROUND;
        double w = 2 * M_PI * (i % ACROSS) / ACROSS;
        double r = 0.4 + 0.03 * sin(23 * u) * sin(11 * w);
        positions[i][0] = (float)((1 + r * cos(w)) * cos(u));
        positions[i][1] = (float)(r * sin(w));
        positions[i][2] = (float)((1 + r * cos(w)) * sin(u));
        uint32_t next = ring * ACROSS + (i + 1) % ACROSS;
        const uint32_t pair[2][3] = {{i, next, (next + ACROSS) % VERTICES},
                                     {i, (next + ACROSS) % VERTICES, (i + ACROSS) % VERTICES}};
        memcpy(triangles[i], pair, sizeof pair);
    }
}

bool bench_mesh(bool json, silt_error *error) {
    float(*positions)[3] = malloc(VERTICES * sizeof *positions);
    uint32_t(*triangles)[2][3] = malloc(VERTICES * sizeof *triangles);
    silt_mesh *mesh = NULL;
    double seconds = 0;
    if (positions && triangles) {
        make_torus(positions, triangles);
        silt_mesh_desc desc = {sizeof desc, VERTICES, positions[0], 2 * VERTICES,
                               .indices = triangles[0][0]};
        seconds = -os_seconds();
        mesh = silt_mesh_create(&desc, error);
        seconds += os_seconds();
    } else {
        silt_out_of_memory(error);
    }
    if (mesh) {
        printf(json ? "{\"scene\": \"hierarchy\", \"triangles\": %u, \"seconds\": %.6g}"
                    : "hierarchy: %u triangles, one thread\n  %9.3f s to build\n",
               silt_mesh_get_info(mesh)->triangles, seconds);
    }
    bool built = mesh != NULL;
    silt_mesh_destroy(mesh);
    free(triangles);
    free(positions);
    return built;
}
