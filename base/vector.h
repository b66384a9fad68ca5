// Vectors, rotations and poses in double precision.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef union dvec3 {
    struct {
        double x, y, z;
    };
    double at[3];
} dvec3;

typedef struct quaternion {
    dvec3 v;
    double w;
} quaternion;

typedef struct pose {
    dvec3 position;
    quaternion rotation;
} pose;

static const dvec3 AXES[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};

static inline dvec3 dvec3_of(double x, double y, double z) {
    return (dvec3){{x, y, z}};
}

static inline dvec3 from_floats(const float v[3]) {
    return dvec3_of(v[0], v[1], v[2]);
}

static inline void to_floats(dvec3 v, float result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = (float)v.at[axis];
    }
}

static inline bool all_finite(const float *values, int count) {
    bool finite = true;
    for (int i = 0; i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

static inline bool all_positive(const float *values, int count) {
    bool positive = true;
    for (int i = 0; i < count; i++) {
        positive &= isnormal(values[i]) && values[i] > 0;
    }
    return positive;
}

static inline dvec3 vadd(dvec3 a, dvec3 b) {
    return dvec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline dvec3 vsub(dvec3 a, dvec3 b) {
    return dvec3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline dvec3 vscale(dvec3 v, double s) {
    return dvec3_of(s * v.x, s * v.y, s * v.z);
}

static inline dvec3 vlerp(dvec3 p, dvec3 q, double share) {
    return vadd(p, vscale(vsub(q, p), share));
}

static inline dvec3 vmul(dvec3 a, dvec3 b) {
    return dvec3_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline double dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 cross(dvec3 a, dvec3 b) {
    return dvec3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(dvec3 v) {
    return sqrt(dot(v, v));
}

// Zero stays zero.
static inline dvec3 normalize(dvec3 v) {
    double size = length(v);
    return size > 0 ? vscale(v, 1 / size) : v;
}

static inline quaternion conjugate(quaternion q) {
    return (quaternion){vscale(q.v, -1), q.w};
}

// First b, then a.
static inline quaternion qmul(quaternion a, quaternion b) {
    dvec3 v = vadd(vadd(vscale(b.v, a.w), vscale(a.v, b.w)), cross(a.v, b.v));
    double w = a.w * b.w - dot(a.v, b.v);
    double size = sqrt(dot(v, v) + w * w);
    return (quaternion){vscale(v, 1 / size), w / size};
}

static inline dvec3 rotate(quaternion q, dvec3 v) {
    return vadd(v, vscale(cross(q.v, vadd(cross(q.v, v), vscale(v, q.w))), 2));
}

// The rotation about this vector by its length in radians.
static inline quaternion from_rotation_vector(dvec3 angle) {
    double half = length(angle) / 2;
    return (quaternion){vscale(normalize(angle), sin(half)), cos(half)};
}

// Radians about x, then y, then z.
static inline quaternion from_euler(dvec3 angles) {
    return qmul(from_rotation_vector(dvec3_of(0, 0, angles.z)),
                qmul(from_rotation_vector(dvec3_of(0, angles.y, 0)),
                     from_rotation_vector(dvec3_of(angles.x, 0, 0))));
}

// The inverse of from_rotation_vector, the short way round.
static inline dvec3 to_rotation_vector(quaternion q) {
    return vscale(normalize(q.v), copysign(2, q.w) * atan2(length(q.v), fabs(q.w)));
}

// The rows of a matrix that scales [x, y, z, 1] along each axis, and then puts it at a pose.
static inline void pose_rows(pose at, dvec3 scale, double rows[3][4]) {
    for (int column = 0; column < 3; column++) {
        dvec3 edge = rotate(at.rotation, vscale(AXES[column], scale.at[column]));
        for (int row = 0; row < 3; row++) {
            rows[row][column] = edge.at[row];
        }
        rows[column][3] = at.position.at[column];
    }
}
