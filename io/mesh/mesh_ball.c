// An icosahedron with each edge cut into equal parts, pushed out to a sphere and then rippled.
#include "mesh_ball.h"

#include <math.h>
#include <stdlib.h>

typedef struct ball {
    uint32_t cuts;
    uint32_t vertex_count, face_count;
    float (*positions)[3];
    uint32_t (*faces)[3];
} ball;

// The cyclic permutations of (0, +-1, +-phi).
static void icosahedron_corner(int index, float corner[3]) {
    corner[index / 4] = 0;
    corner[(index / 4 + 1) % 3] = index & 1 ? -1 : 1;
    corner[(index / 4 + 2) % 3] = index & 2 ? -1.618034F : 1.618034F;
}

// Whether these are neighbours, anticlockwise from outside.
static bool is_face(const float a[3], const float b[3], const float c[3]) {
    float determinant = 0, sides = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += a[i] * (b[j] * c[k] - b[k] * c[j]);
        sides += a[i] * b[i] + b[i] * c[i] + c[i] * a[i];
    }
    return determinant > 0 && sides > 4; // neighbours give phi each, and others less than 0
}

static void add_vertex(ball *made, const double p[3]) {
    double size = sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
    double x = p[0] / size, y = p[1] / size, z = p[2] / size;
    double radius = 0.95 + 0.0499 * sin(9 * x + 1) * sin(9 * y + 2) * sin(9 * z + 3);
    for (int axis = 0; axis < 3; axis++) {
        made->positions[made->vertex_count][axis] = (float)(radius * p[axis] / size);
    }
    made->vertex_count++;
}

static void add_face(ball *made, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(made->faces[made->face_count++], (uint32_t[]){a, b, c}, sizeof *made->faces);
}

// Rows run from a down to the edge b c. Floats times small whole numbers add exactly as doubles,
// so two patches give the very same points along the edge that they share.
static void add_patch(ball *made, const float a[3], const float b[3], const float c[3]) {
    for (uint32_t row = 0; row <= made->cuts; row++) {
        for (uint32_t step = 0; step <= row; step++) {
            uint32_t here = made->vertex_count, above = here - row;
            double p[3];
            for (int axis = 0; axis < 3; axis++) {
                p[axis] = (double)a[axis] * (made->cuts - row) + (double)b[axis] * (row - step) +
                          (double)c[axis] * step;
            }
            add_vertex(made, p);
            if (step < row) {
                add_face(made, above, here, here + 1);
            }
            if (step + 1 < row) {
                add_face(made, above, here + 1, above + 1);
            }
        }
    }
}

static void add_patches(ball *made) {
    float corners[12][3];
    for (int i = 0; i < 12; i++) {
        icosahedron_corner(i, corners[i]);
    }
    for (int a = 0; a < 12; a++) {
        for (int b = a + 1; b < 12; b++) {
            for (int c = a + 1; c < 12; c++) {
                if (b != c && is_face(corners[a], corners[b], corners[c])) {
                    add_patch(made, corners[a], corners[b], corners[c]);
                }
            }
        }
    }
}

silt_mesh *mesh_bumpy_ball(uint32_t triangles, silt_error *error) {
    if (triangles > SILT_MAX_TRIANGLES) {
        silt_fail(error, SILT_ERROR_LIMIT, "a ball of %u triangles is past the limit of %u",
                  triangles, SILT_MAX_TRIANGLES);
        return NULL;
    }
    size_t cuts = (size_t)fmax(1, round(sqrt(triangles / 20.0)));
    ball made = {.cuts = (uint32_t)cuts,
                 .positions = malloc(10 * (cuts + 1) * (cuts + 2) * sizeof *made.positions),
                 .faces = malloc(20 * cuts * cuts * sizeof *made.faces)};
    silt_mesh *mesh = NULL;
    if ((made.positions && made.faces) || silt_out_of_memory(error)) {
        add_patches(&made);
        silt_mesh_desc desc = silt_mesh_defaults();
        desc.vertex_count = made.vertex_count;
        desc.positions = (const float *)made.positions;
        desc.face_count = made.face_count;
        desc.indices = (const uint32_t *)made.faces;
        mesh = silt_mesh_create(&desc, error);
    }
    free(made.positions);
    free(made.faces);
    return mesh;
}
