// for_neighbors(j, i) { ... } visits every particle j other than i that was within the solver's
// reach of i at the last sort, once each and in a repeatable order. It visits some that are further
// off too, so the body tests the distance. `break` and `continue` work as in any loop.
//
// A walk goes through spans of slots. Where lists are kept, it goes through the strays' grid first, whose
// spans are of `silt_stray_order`, and must then pass over the strays in the other. Where particles are
// left in place, every span is of `silt_order`.

struct SiltWalk {
    ivec3 home;
    ivec3 offset; // of the next cell to visit
    int first;    // the span being visited
    int end;
    bool inside; // still true after the body has left by `break`
    int stride, skip; // of a sample
    bool among_strays;
    bool among_large;    // they are still to come
    int row, end_of_rows; // a large particle's, in silt_large_spans; -1 for a small one
};

const ivec3 SILT_FIRST_OFFSET = ivec3(-1, -1, 2 - DIMENSIONS);

SiltWalk silt_begin_walk(vec4 place) {
    return SiltWalk(silt_cell_of(place), SILT_FIRST_OFFSET, 0, 0, false, 1, 0, false, true, -1, -1);
}

bool silt_has_cells_left(SiltWalk walk) { return walk.offset.z <= DIMENSIONS - 2; }

// Three cells of a row have consecutive keys and so are one span of slots, unless the row crosses a
// periodic wall or the end of the table. Then they are taken one at a time.
ivec2 silt_next_keys(inout SiltWalk walk) {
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
    walk.offset.x += cells;
    if (walk.offset.x > 1) {
        walk.offset = walk.offset.y < 1 ? ivec3(-1, walk.offset.y + 1, walk.offset.z)
                                        : ivec3(-1, -1, walk.offset.z + 1);
    }
    return ivec2(key, key + cells);
}

#if defined(SILT_HAS_LARGE)
// Everyone begins with key 0. A large particle then takes the spans that were found for it, or if there was no
// room for those, goes through every slot.
bool silt_next_span(inout SiltWalk walk) {
    ivec2 keys = ivec2(0, walk.row >= 0 && walk.row == walk.end_of_rows ? silt_table_size() : 1);
    if (walk.inside || !silt_has_cells_left(walk)) {
        return false;
    }
    if (!walk.among_large && walk.row >= 0) {
        bool more = walk.row < walk.end_of_rows;
        ivec3 span = ivec3(silt_large_spans(more ? walk.row : 0));
        walk.first = span.x;
        walk.end = more ? span.y : span.x;
        walk.row = more ? span.z : walk.row;
        return more;
    }
    if (!walk.among_large) {
        keys = max(silt_next_keys(walk), 1);
    }
    walk.among_large = false;
    walk.first = int(silt_cell_start(keys.x));
    walk.end = int(silt_cell_start(keys.y));
    return true;
}
#else
bool silt_next_span(inout SiltWalk walk) {
    if (walk.among_strays && !silt_has_cells_left(walk)) {
        walk.among_strays = false;
        walk.offset = SILT_FIRST_OFFSET;
    }
    if (walk.inside || !silt_has_cells_left(walk)) {
        return false;
    }
    ivec2 keys = silt_next_keys(walk);
#ifdef SILT_HAS_STRAYS
    if (walk.among_strays) {
        walk.first = int(silt_stray_start(keys.x));
        walk.end = int(silt_stray_start(keys.y));
        return true;
    }
#endif
    walk.first = int(silt_cell_start(keys.x));
    walk.end = int(silt_cell_start(keys.y));
    return true;
}
#endif

// Gives the particle at this place in the span, and whether it is to be visited.
bool silt_visits(SiltWalk walk, int at, int i, out int j) {
#ifdef SILT_USES_ORDER
    j = int(silt_order(at));
#else
    j = at;
#endif
#ifdef SILT_HAS_STRAYS
    if (walk.among_strays) {
        j = int(silt_stray_order(at));
    } else if (silt_is_stray(silt_anchor(at))) {
        return false;
    }
#endif
    return j != i;
}

#ifndef SILT_USES_PEERS
SiltWalk silt_begin_own_walk(int i) {
    SiltWalk walk = silt_begin_walk(silt_column0(i));
#ifdef SILT_HAS_STRAYS
    walk.among_strays = world.silt_has_strays;
#endif
#ifdef SILT_HAS_LARGE
    if (silt_is_large(silt_column0(i))) {
        walk.row = 2 * silt_large_rows() * min(i, world.silt_large_room);
        walk.end_of_rows = 2 * silt_large_rows() * min(i + 1, world.silt_large_room);
    }
#endif
    return walk;
}

// Every so many of the candidates, from a random one on: the first few would all lie to one side.
SiltWalk silt_begin_sample(int i, int most) {
    int total = 0;
    for (SiltWalk walk = silt_begin_own_walk(i); most > 0 && silt_next_span(walk);) {
        total += walk.end - walk.first;
    }
    SiltWalk walk = silt_begin_own_walk(i);
    walk.stride = total <= most + 1 ? 1 : (total + most - 1) / most;
    walk.skip = int(random(uint(i), 0x5a3c9u) * float(walk.stride));
    return walk;
}

// In the body of for_some_neighbors, how many candidates each one visited stands for.
#define neighbor_weight float(silt_walk.stride)

// GLSL 3.30 cannot continue a line.
#define for_neighbors(j, i) for (SiltWalk silt_walk = silt_begin_own_walk(i); silt_next_span(silt_walk);) for (int silt_at = silt_walk.first, j; (silt_walk.inside = silt_at < silt_walk.end); silt_at++) if (!silt_visits(silt_walk, silt_at, i, j)) {} else
#define for_some_neighbors(j, i, most) for (SiltWalk silt_walk = silt_begin_sample(i, most); silt_next_span(silt_walk);) for (int silt_at = silt_walk.first + silt_walk.skip, j; (silt_walk.inside = (silt_walk.skip = silt_at - silt_walk.end) < 0); silt_at += silt_walk.stride) if (!silt_visits(silt_walk, silt_at, i, j)) {} else
#endif
