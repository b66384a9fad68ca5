// A cloth on the host, as it is made: points, and the triangles or links between them.
#pragma once

#include <silt/plugin.h>

#include <math.h>

typedef struct point {
    double x, y, z;
} point;

static inline point add(point a, point b) {
    return (point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline point subtract(point a, point b) {
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline point times(point a, double k) {
    return (point){a.x * k, a.y * k, a.z * k};
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double norm(point a) {
    return sqrt(dot(a, a));
}

static inline point unit(point a) {
    return times(a, 1 / fmax(norm(a), 1e-300));
}

// A link uses the first two corners.
typedef struct face {
    uint32_t corners[3];
    float uvs[3][2];
} face;

typedef struct net {
    silt_batch *batch; // which hears of any failure
    point *points;
    face *faces;
    uint32_t point_count, face_count;
    bool has_uvs;
    double side; // the longer one, if it is a sheet in 3D
} net;

// Zeroed memory, or NULL once the batch has been refused.
void *net_allocate(const net *cloth, size_t count, size_t size);
// Keeps what it has. Returns false, with the batch refused, if there is no room for so many.
bool net_reserve(net *cloth, double points, double faces);
void net_free(net *cloth);

static inline point net_corner(const net *cloth, const face *of, uint32_t k) {
    return cloth->points[of->corners[k % 3]];
}

// Twice its area long.
static inline point net_normal(const net *cloth, const face *of) {
    point first = net_corner(cloth, of, 0);
    return cross(subtract(net_corner(cloth, of, 1), first),
                 subtract(net_corner(cloth, of, 2), first));
}

// The corners at each point, as 3 * face + corner: entries[starts[p]] to entries[starts[p + 1]].
typedef struct net_fans {
    uint32_t *starts, *entries;
} net_fans;

bool net_find_fans(const net *cloth, net_fans *fans);
void net_free_fans(net_fans *fans);

#define NET_NONE UINT32_MAX

// An edge is 3 * face + the corner opposite. Returns an array with the edge that each lies against,
// or NET_NONE unless exactly two triangles meet there.
uint32_t *net_pair_edges(const net *cloth);
