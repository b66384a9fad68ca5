// The faces that a box or a cylinder turns to what it meets, and cutting one to another.
#pragma once

#include "rigid_body.h"

enum { RIM_POINTS = 12, MOST_FEATURE_POINTS = 2 * RIM_POINTS };

int main_axis(dvec3 v);
// How far it extends along a unit direction in its frame.
double extent_along(const body *solid, dvec3 way);
// The kth of `count` points round the rim at one end of a cylinder, -1 or 1. The first is furthest
// along `way`.
dvec3 rim_point(const body *solid, double end, dvec3 way, int k, int count);
// The corners of the face that looks most nearly this way, in order. A cylinder's side is a line.
int face_towards(const body *solid, dvec3 way, int dimensions, dvec3 *points);
// Cuts a segment or convex polygon to where `offset + inward . p` is not negative (Sutherland and
// Hodgman 1974). Returns how many points are left, which is at most `room`.
int clip_to_plane(dvec3 *points, int count, int room, dvec3 inward, double offset);
