// Building a bounding volume hierarchy over boxes.
#pragma once

#include "gl/sim/scenery_table.h"

typedef struct bvh_box {
    float min[3], max[3];
} bvh_box;

// Fills in 2 count - 1 nodes, with one box in each leaf. Returns the depth, or 0 if memory ran out.
// The same boxes give the same tree. With no boxes it writes nothing, and returns 1.
uint32_t bvh_build(const bvh_box *boxes, uint32_t count, gpu_node *nodes);
// Gives each branch the box round its children, once the leaves have theirs.
void bvh_fit_branches(gpu_node *nodes);
