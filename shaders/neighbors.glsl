// for_neighbors(j, i) { ... } visits every particle j other than i that was within the solver's
// reach of i at the last sort, once each and in a repeatable order. It visits some that are further
// off too, so the body tests the distance. `break` and `continue` work as in any loop.

struct SiltWalk {
    ivec3 home;
    ivec3 offset; // of the next cell to visit
    int first;    // the span of slots being visited
    int end;
    bool inside; // still true after the body has left by `break`
};

SiltWalk silt_begin_walk(int i) {
    return SiltWalk(silt_cell_of(silt_column0(i)), ivec3(-1, -1, 2 - DIMENSIONS), 0, 0, false);
}

// Three cells of a row have consecutive keys and so are one span of slots, unless the row crosses a
// periodic wall or the end of the table. Then they are taken one at a time.
bool silt_next_span(inout SiltWalk walk) {
    if (walk.inside || walk.offset.z > DIMENSIONS - 2) {
        return false;
    }
    ivec3 cell = walk.home + walk.offset;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        if (SILT_PERIODIC[axis]) {
            int wrap = world.silt_wrap[axis];
            cell[axis] += cell[axis] < 0 ? wrap : cell[axis] >= wrap ? -wrap : 0;
        }
    }
    int key = silt_key_of(cell);
    bool at_wall = SILT_PERIODIC.x && (walk.home.x == 0 || walk.home.x == world.silt_last_cell.x);
    int cells = walk.offset.x == -1 && key + 3 <= silt_table_size() && !at_wall ? 3 : 1;
    walk.first = int(silt_cell_start(key));
    walk.end = int(silt_cell_start(key + cells));

    walk.offset.x += cells;
    if (walk.offset.x > 1) {
        walk.offset = walk.offset.y < 1 ? ivec3(-1, walk.offset.y + 1, walk.offset.z)
                                        : ivec3(-1, -1, walk.offset.z + 1);
    }
    return true;
}

// GLSL 3.30 cannot continue a line.
#define for_neighbors(j, i) for (SiltWalk silt_walk = silt_begin_walk(i); silt_next_span(silt_walk);) for (int j = silt_walk.first; (silt_walk.inside = j < silt_walk.end); j++) if (j == (i)) {} else
