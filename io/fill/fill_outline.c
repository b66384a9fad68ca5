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

silt_mesh *fill_outline(const fill *region, uint32_t count, double transform[3][4],
                        silt_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        bool used = axis < dimensions_of(region);
        transform[axis][axis] = used ? length_of(region, axis) / 2 : 1;
        transform[axis][3] = used ? region->min[axis] + transform[axis][axis] : 0;
    }
    return region->dimensions == 2 ? polygon_of(region->round, count, error)
           : region->round ? mesh_ball((uint32_t)fmax(12 * pow(count, 2.0 / 3), 720), false, error)
                           : box_mesh(error);
}
