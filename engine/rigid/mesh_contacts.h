// From a mesh to points in its frame. Its triangles have two sides, and those farther away than
// `range` are ignored.
#pragma once

#include "rigid_body.h"

enum { MOST_MESH_CONTACTS = 4 };

// The gaps are to the ball's centre. Returns how many there are.
int ball_on_mesh(const body *shape, dvec3 centre, double range, contact found[MOST_MESH_CONTACTS]);
// For a corner p of a box. The gap is infinite if it is over no triangle.
contact corner_on_mesh(const body *shape, dvec3 centre, dvec3 p, double range);
// What deformation adds to the velocity of the mesh's nearest point within `range`. Both are in the
// world's frame.
dvec3 flow_on_mesh(const body *shape, dvec3 point, double range);
