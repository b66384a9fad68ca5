#include "revolution.h"

#include "base/allocate.h"

#include <math.h>
#include <stdlib.h>

// With steps of 5 degrees both ways, the middle of a face is 1 - cos(5 / sqrt 2 degrees) = 0.19%
// of the radius below the true surface.
enum { QUARTER = 18, AROUND = 4 * QUARTER, MAX_ROWS = 2 * QUARTER + 2 };

// Half the outline, from the lower pole to the upper: distance from the axis, and height.
typedef struct profile {
    uint32_t rows;
    float at[MAX_ROWS][2];
} profile;

static profile capsule_profile(float radius, float length) {
    profile half = {0};
    for (int cap = 0; cap < 2; cap++) {
        // A sphere's caps share their rim.
        for (int step = cap && length == 0; step <= QUARTER; step++) {
            int from_pole = cap ? QUARTER - step : step;
            double height = length / 2 + radius * sin(M_PI_2 * (QUARTER - from_pole) / QUARTER);
            half.at[half.rows][0] = (float)(radius * sin(M_PI_2 * from_pole / QUARTER));
            half.at[half.rows++][1] = (float)(cap ? height : -height);
        }
    }
    return half;
}

static silt_mesh *mirror(const profile *half, silt_error *error) {
    float points[2 * MAX_ROWS][2];
    for (uint32_t row = 0; row < half->rows; row++) {
        uint32_t opposite = 2 * half->rows - 1 - row;
        points[row][0] = half->at[row][0];
        points[opposite][0] = -half->at[row][0];
        points[row][1] = points[opposite][1] = half->at[row][1];
    }
    return silt_mesh_create_polygon(points[0], 2 * half->rows, error);
}

static silt_mesh *revolve(const profile *half, silt_error *error) {
    struct {
        float positions[MAX_ROWS * AROUND * 3];
        uint32_t indices[MAX_ROWS * AROUND * 6];
    } *made = allocate_or_fail(1, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    silt_mesh_desc desc = silt_mesh_defaults();
    float *position = made->positions;
    for (uint32_t row = 0; row < half->rows; row++) {
        for (uint32_t step = 0; step < AROUND; step++, desc.vertex_count++) {
            *position++ = (float)(half->at[row][0] * sin(2 * M_PI * step / AROUND));
            *position++ = half->at[row][1];
            *position++ = (float)(half->at[row][0] * cos(2 * M_PI * step / AROUND));
            uint32_t a = row * AROUND + step, b = row * AROUND + (step + 1) % AROUND;
            // Each edge of a ring between the poles has a triangle above it and one below.
            if (row > 0 && row + 1 < half->rows) {
                uint32_t pair[6] = {a, b, b + AROUND, b, a, a - AROUND};
                memcpy(&made->indices[3 * (size_t)desc.face_count], pair, sizeof pair);
                desc.face_count += 2;
            }
        }
    }
    desc.positions = made->positions;
    desc.indices = made->indices;
    silt_mesh *mesh = silt_mesh_create(&desc, error);
    free(made);
    return mesh;
}

silt_mesh *mesh_create_capsule(int dimensions, float radius, float length, silt_error *error) {
    if (!(radius > 0 && length >= 0 && radius + length <= SILT_MAX_COORDINATE)) {
        silt_fail(error, SILT_ERROR_INPUT, "a capsule cannot have radius %g and length %g", radius,
                  length);
        return NULL;
    }
    profile half = capsule_profile(radius, length);
    return dimensions == 2 ? mirror(&half, error) : revolve(&half, error);
}

silt_mesh *mesh_create_cylinder(float radius, float length, silt_error *error) {
    float end = length / 2;
    return revolve(&(profile){4, {{0, -end}, {radius, -end}, {radius, end}, {0, end}}}, error);
}
