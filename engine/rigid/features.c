#include "features.h"

#include <string.h>

int main_axis(dvec3 v) {
    int axis = fabs(v.x) > fabs(v.y) ? 0 : 1;
    return fabs(v.z) > fabs(v.at[axis]) ? 2 : axis;
}

double extent_along(const body *solid, dvec3 way) {
    dvec3 reach = vmul(solid->size, way);
    return solid->shape == GPU_SHAPE_CYLINDER
               ? sqrt(reach.x * reach.x + reach.z * reach.z) + fabs(reach.y)
               : fabs(reach.x) + fabs(reach.y) + fabs(reach.z);
}

dvec3 rim_point(const body *solid, double end, dvec3 way, int k, int count) {
    double angle = atan2(way.z, way.x) + 2 * M_PI * k / count;
    return vmul(solid->size, dvec3_of(cos(angle), end, sin(angle)));
}

int face_towards(const body *solid, dvec3 way, int dimensions, dvec3 *points) {
    if (solid->shape == GPU_SHAPE_CYLINDER) {
        bool cap = fabs(way.y) > M_SQRT1_2;
        for (int k = 0; k < (cap ? RIM_POINTS : 2); k++) {
            points[k] = cap ? rim_point(solid, copysign(1, way.y), way, k, RIM_POINTS)
                            : rim_point(solid, 2 * k - 1, way, 0, 1);
        }
        return cap ? RIM_POINTS : 2;
    }
    int face = main_axis(way);
    int count = dimensions == 3 ? 4 : 2;
    for (int i = 0; i < count; i++) {
        dvec3 signs = vscale(AXES[face], copysign(1, way.at[face]));
        signs.at[(face + 1) % dimensions] = i == 0 || i == 3 ? 1 : -1;
        signs.at[dimensions == 3 ? (face + 2) % 3 : 2] = i < 2 ? 1 : -1;
        points[i] = vmul(signs, solid->size);
    }
    return count;
}

int clip_to_plane(dvec3 *points, int count, int room, dvec3 inward, double offset) {
    dvec3 kept[2 * MOST_FEATURE_POINTS];
    int left = 0;
    for (int i = 0; i < count; i++) {
        dvec3 p = points[i];
        dvec3 q = points[(i + 1) % count];
        double p_in = offset + dot(inward, p);
        double q_in = offset + dot(inward, q);
        if (p_in >= 0) {
            kept[left++] = p;
        }
        if (p_in * q_in < 0 && (count > 2 || i == 0)) {
            kept[left++] = vlerp(p, q, p_in / (p_in - q_in));
        }
    }
    left = left < room ? left : room;
    memcpy(points, kept, (size_t)left * sizeof *kept);
    return left;
}
