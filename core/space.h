// Vectors, rotations and poses in double precision.
#ifndef CORE_SPACE_H
#define CORE_SPACE_H

#include <math.h>

typedef union triple {
    struct {
        double x, y, z;
    };
    double at[3];
} triple;

typedef struct quaternion {
    triple v;
    double w;
} quaternion;

typedef struct pose {
    triple position;
    quaternion turn;
} pose;

static inline triple triple_of(double x, double y, double z) {
    return (triple){{x, y, z}};
}

static inline triple from_floats(const float v[3]) {
    return triple_of(v[0], v[1], v[2]);
}

static inline void to_floats(triple v, float result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = (float)v.at[axis];
    }
}

static inline triple plus(triple a, triple b) {
    return triple_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline triple minus(triple a, triple b) {
    return triple_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline triple scaled(triple v, double s) {
    return triple_of(s * v.x, s * v.y, s * v.z);
}

static inline triple between(triple p, triple q, double share) {
    return plus(p, scaled(minus(q, p), share));
}

static inline triple times(triple a, triple b) {
    return triple_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline double dot(triple a, triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline triple cross(triple a, triple b) {
    return triple_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(triple v) {
    return sqrt(dot(v, v));
}

// Zero stays zero.
static inline triple unit(triple v) {
    double size = length(v);
    return size > 0 ? scaled(v, 1 / size) : v;
}

static inline quaternion inverse(quaternion q) {
    return (quaternion){scaled(q.v, -1), q.w};
}

// First b, then a.
static inline quaternion compose(quaternion a, quaternion b) {
    triple v = plus(plus(scaled(b.v, a.w), scaled(a.v, b.w)), cross(a.v, b.v));
    double w = a.w * b.w - dot(a.v, b.v);
    double size = sqrt(dot(v, v) + w * w);
    return (quaternion){scaled(v, 1 / size), w / size};
}

static inline triple turned(quaternion q, triple v) {
    return plus(v, scaled(cross(q.v, plus(cross(q.v, v), scaled(v, q.w))), 2));
}

// The turn about this vector by its length in radians.
static inline quaternion turn_by(triple angle) {
    double half = length(angle) / 2;
    return (quaternion){scaled(unit(angle), sin(half)), cos(half)};
}

// The inverse of turn_by, the short way round.
static inline triple angle_of(quaternion q) {
    return scaled(unit(q.v), copysign(2, q.w) * atan2(length(q.v), fabs(q.w)));
}

#endif
