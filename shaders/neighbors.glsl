// for_neighbors(j, i) { ... } visits every particle j other than i that was within the solver's
// reach of i at the last sort, once each and in a repeatable order. It visits some that are further
// off too, so the body tests the distance. `break` and `continue` work as in any loop.

struct SiltWalk {
    ivec3 home;
    ivec3 offset; // of the next cell to visit
    int first;    // the span of slots being visited
    int end;
    bool inside; // still true after the body has left by `break`
    int stride;  // of a sample
    int skip;    // of a sample; or how many are listed
};

SiltWalk silt_begin_walk(vec4 place) {
    return SiltWalk(silt_cell_of(place), ivec3(-1, -1, 2 - DIMENSIONS), 0, 0, false, 1, 0);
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

// Every so many of the candidates, from a random one on: the first few would all lie to one side.
SiltWalk silt_begin_sample(vec4 place, int i, int most) {
    int total = 0;
    for (SiltWalk walk = silt_begin_walk(place); most > 0 && silt_next_span(walk);) {
        total += walk.end - walk.first;
    }
    SiltWalk walk = silt_begin_walk(place);
    walk.stride = total <= most + 1 ? 1 : (total + most - 1) / most;
    walk.skip = int(random(uint(i), 0x5a3c9u) * float(walk.stride));
    return walk;
}

// In the body of for_some_neighbors, how many candidates each one visited stands for.
#define neighbor_weight float(silt_walk.stride)

// for_within(j, i, scale, extra) { ... } visits just those nearer than scale (r_i + r_j) + extra. They
// are listed first, four candidates at a time, so that a GPU waits for fewer loads and its threads
// stay together in the body.
const int SILT_LISTED = 32;
int silt_listed[SILT_LISTED];

bool silt_list_more(inout SiltWalk walk, int i, float scale, float extra) {
    vec4 own = silt_column0(i);
    extra += scale * own.w;
    int count = 0;
    while (count <= SILT_LISTED - 4 && (walk.first < walk.end || silt_next_span(walk))) {
        for (; walk.first < walk.end && count <= SILT_LISTED - 4; walk.first += 4) {
            vec4 others[4];
            for (int k = 0; k < 4; k++) {
                others[k] = silt_column0(min(walk.first + k, walk.end - 1));
            }
            for (int k = 0; k < 4; k++) {
                int j = walk.first + k;
                vec d = separation(vec(own), vec(others[k]));
                float reach = scale * abs(others[k].w) + extra;
                if (dot(d, d) < reach * reach && j < walk.end && j != i) {
                    silt_listed[count++] = j;
                }
            }
        }
    }
    walk.skip = count;
    return count > 0;
}

// GLSL 3.30 cannot continue a line.
#define for_neighbors(j, i) for (SiltWalk silt_walk = silt_begin_walk(silt_column0(i)); silt_next_span(silt_walk);) for (int j = silt_walk.first; (silt_walk.inside = j < silt_walk.end); j++) if (j == (i)) {} else
#define for_some_neighbors(j, i, most) for (SiltWalk silt_walk = silt_begin_sample(silt_column0(i), i, most); silt_next_span(silt_walk);) for (int j = silt_walk.first + silt_walk.skip; (silt_walk.inside = (silt_walk.skip = j - silt_walk.end) < 0); j += silt_walk.stride) if (j == (i)) {} else
#define for_within(j, i, scale, extra) for (SiltWalk silt_walk = silt_begin_walk(silt_column0(i)); !silt_walk.inside && silt_list_more(silt_walk, i, scale, extra);) for (int silt_at = 0, j = silt_listed[0]; (silt_walk.inside = silt_at < silt_walk.skip); j = silt_listed[++silt_at % SILT_LISTED])
