#include "fill_outline.h"

#include "io/mesh/mesh_ball.h"

static const float unit_box[8][3] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                     {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};

static silt_mesh *box_mesh(silt_error *error) {
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 4};
    static const uint32_t faces[] = {0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4,
                                     2, 3, 7, 6, 1, 2, 6, 5, 0, 4, 7, 3};
    silt_mesh_desc desc = silt_mesh_defaults();
    desc.vertex_count = SILT_COUNT(unit_box);
    desc.positions = (const float *)unit_box;
    desc.face_count = SILT_COUNT(sizes);
    desc.face_sizes = sizes;
    desc.indices = faces;
    return silt_mesh_create(&desc, error);
}

static silt_mesh *polygon_of(bool round, uint32_t count, silt_error *error) {
    enum { MOST_SIDES = 256 };
    float points[MOST_SIDES][2];
    uint32_t sides = round ? (uint32_t)fmin(fmax(4 * sqrt(count), 48), MOST_SIDES) : 4;
    for (uint32_t k = 0; k < sides; k++) {
        points[k][0] = round ? (float)cos(2 * M_PI * k / sides) : unit_box[k][0];
        points[k][1] = round ? (float)sin(2 * M_PI * k / sides) : unit_box[k][1];
    }
    return silt_mesh_create_polygon(*points, sides, error);
}

// Its faces are long, and are divided by the solid that carries it.
static silt_mesh *cylinder_mesh(uint32_t count, silt_error *error) {
    enum { MOST_SIDES = 128 };
    float positions[2 * MOST_SIDES + 2][3] = {{0, -1, 0}, {0, 1, 0}};
    uint32_t faces[4 * MOST_SIDES][3];
    uint32_t sides = (uint32_t)fmin(fmax(4 * cbrt(count), 48), MOST_SIDES);
    for (uint32_t k = 0; k < sides; k++) {
        uint32_t here = 2 + 2 * k;
        uint32_t next = 2 + 2 * ((k + 1) % sides);
        for (uint32_t end = 0; end < 2; end++) {
            double angle = 2 * M_PI * k / sides;
            to_floats(dvec3_of(sin(angle), end ? 1 : -1, cos(angle)), positions[here + end]);
        }
        const uint32_t sector[4][3] = {{0, next, here},
                                       {here, next, next + 1},
                                       {here, next + 1, here + 1},
                                       {1, here + 1, next + 1}};
        memcpy(faces[4 * (size_t)k], sector, sizeof sector);
    }
    silt_mesh_desc desc = silt_mesh_defaults();
    desc.vertex_count = 2 * sides + 2;
    desc.positions = (const float *)positions;
    desc.face_count = 4 * sides;
    desc.indices = (const uint32_t *)faces;
    return silt_mesh_create(&desc, error);
}

silt_mesh *fill_outline(const fill *region, uint32_t count, double transform[3][4],
                        silt_error *error) {
    const prism *shape = &region->prism;
    if (shape->dimensions) {
        dvec3 half = shape->half;
        half.z = shape->dimensions == 2 ? 1 : half.z;
        pose_rows(shape->at, half, transform);
        return shape->dimensions == 2 ? polygon_of(false, count, error)
                                      : cylinder_mesh(count, error);
    }
    for (int axis = 0; axis < 3; axis++) {
        bool used = axis < dimensions_of(region);
        transform[axis][axis] = used ? length_of(region, axis) / 2 : 1;
        transform[axis][3] = used ? region->min[axis] + transform[axis][axis] : 0;
    }
    return region->dimensions == 2 ? polygon_of(region->round, count, error)
           : region->round ? mesh_ball((uint32_t)fmax(12 * pow(count, 2.0 / 3), 720), false, error)
                           : box_mesh(error);
}
