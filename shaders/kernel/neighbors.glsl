// for_neighbors(j, i) { ... } visits every particle j other than i that was within the solver's
// reach of i at the last sort, once each and in a repeatable order. It visits some that are further
// off too, so the body tests the distance. `break` and `continue` work as in any loop.

struct SiltWalk {
    ivec3 home;
    ivec3 offset; // of the next cell to visit
    int first;    // the span of slots being visited
    int end;
    bool inside; // still true after the body has left by `break`
    int stride, skip; // of a sample
#ifdef SILT_HAS_LARGE
    vec3 reach; // in cells
#endif
};

#ifdef SILT_HAS_LARGE
// The walk begins before its first row, with key 0.
SiltWalk silt_begin_walk(vec4 place) {
    float reach = world.silt_reach_slope * place.w + world.silt_least_reach;
    vec3 cells = silt_is_large(place) ? reach * world.silt_cell_scale.xyz + 0.005 : vec3(1.0);
    cells.z = DIMENSIONS == 2 ? 1e-9 : cells.z;
    ivec3 most = ivec3(ceil(cells - 1e-6));
    return SiltWalk(silt_cell_of(place), ivec3(0, -most.y - 1, -most.z), 0, 0, false, 1, 0, cells);
}

// Each row of a ball of cells is a span, or two if it crosses the end of the table. `offset.x` is how many
// of its cells are done. None includes key 0.
bool silt_next_span(inout SiltWalk walk) {
    ivec3 most = ivec3(ceil(walk.reach - 1e-6));
    if (walk.inside || walk.offset.z > most.z) {
        return false;
    }
    if (walk.offset.y < -most.y) {
        walk.first = 0;
        walk.end = int(silt_cell_start(1));
        walk.offset.y++;
        return true;
    }
    vec2 aside = vec2(max(abs(walk.offset.yz) - 1, 0)) / walk.reach.yz;
    int half_row = int(ceil(walk.reach.x * sqrt(max(1.0 - dot(aside, aside), 0.0))));
    int key = silt_key_of(walk.home + ivec3(walk.offset.x - half_row, walk.offset.yz));
    int cells = min(2 * half_row + 1 - walk.offset.x, silt_table_size() - key);
    walk.first = int(silt_cell_start(max(key, 1)));
    walk.end = int(silt_cell_start(key + cells));

    walk.offset.x += cells;
    if (walk.offset.x > 2 * half_row) {
        walk.offset = walk.offset.y < most.y ? ivec3(0, walk.offset.y + 1, walk.offset.z) : ivec3(0, -most.y, walk.offset.z + 1);
    }
    return true;
}
#else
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
#endif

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
// are listed first, so that a GPU's threads stay together in the body. Spans are cut into runs of up
// to 32 slots, and a run is listed as its first slot and a bit for each slot that is near.
const int SILT_LISTED = 12;
uvec2 silt_listed[SILT_LISTED];

struct SiltList {
    SiltWalk walk;
    int walked;    // runs, whether listed or not
    int count, at; // of those listed
    uvec2 run;     // what is left of the one being visited
};

SiltList silt_begin_list(int i) { return SiltList(silt_begin_walk(silt_column0(i)), 0, 0, 0, uvec2(0u)); }

uint silt_near_bit(vec4 own, vec4 other, float scale, float extra) {
    vec d = separation(vec(own), vec(other));
    float reach = scale == 0.0 ? extra : scale * (own.w + abs(other.w)) + extra;
    return dot(d, d) < reach * reach ? 1u : 0u;
}

// Four candidates are loaded at a time, so that there are fewer waits. They are written out, since as a
// loop they take llvmpipe's fragment shaders four times as long. Those do best with one at a time.
uint silt_test_run(int first, int end, int i, vec4 own, float scale, float extra) {
    uint near = 0u;
#ifdef SILT_LOADS_SINGLY
    for (int j = first; j < end; j++) {
        near |= silt_near_bit(own, silt_column0(j), scale, extra) << (j - first);
    }
#else
    for (int j = first; j < end; j += 4) {
        vec4 a = silt_column0(j);
        vec4 b = silt_column0(min(j + 1, end - 1));
        vec4 c = silt_column0(min(j + 2, end - 1));
        vec4 d = silt_column0(min(j + 3, end - 1));
        near |= (silt_near_bit(own, a, scale, extra) | silt_near_bit(own, b, scale, extra) << 1 |
                 silt_near_bit(own, c, scale, extra) << 2 | silt_near_bit(own, d, scale, extra) << 3) << (j - first);
    }
#endif
    near &= 0xffffffffu >> ((first - end) & 31);
    return uint(i - first) < 32u ? near & ~(1u << (i - first)) : near;
}

// A particle's notes are the bits of its first twelve runs. Until something moves, a later kernel
// walks the same runs, and need test only those beyond.
uint silt_near_in_run(int run, int first, int end, int i, vec4 own, float scale, float extra) {
#ifdef SILT_USES_NOTES
    if (run < 12) {
        uvec4 four = run < 4 ? silt_notes0(i) : run < 8 ? silt_notes1(i) : silt_notes2(i);
        uvec2 two = (run & 2) == 0 ? four.xy : four.zw;
        return (run & 1) == 0 ? two.x : two.y;
    }
#endif
    uint near = silt_test_run(first, end, i, own, scale, extra);
#ifdef SILT_TAKES_NOTES
    silt_notes0 |= uvec4(equal(ivec4(run), ivec4(0, 1, 2, 3))) * near;
    silt_notes1 |= uvec4(equal(ivec4(run), ivec4(4, 5, 6, 7))) * near;
    silt_notes2 |= uvec4(equal(ivec4(run), ivec4(8, 9, 10, 11))) * near;
#endif
    return near;
}

bool silt_list_more(inout SiltList list, int i, float scale, float extra) {
    vec4 own = silt_column0(i);
    list.count = list.at = 0;
    while (list.count < SILT_LISTED && (list.walk.first < list.walk.end || silt_next_span(list.walk))) {
        int first = list.walk.first;
        int end = min(list.walk.end, first + 32);
        list.walk.first = end;
        uint near = silt_near_in_run(list.walked++, first, end, i, own, scale, extra);
        if (near != 0u) {
            silt_listed[list.count++] = uvec2(first, near);
        }
    }
    return list.count > 0;
}

int silt_lowest_bit(uint bits) {
#if __VERSION__ >= 400
    return findLSB(bits);
#else
    return (floatBitsToInt(float(bits & ~(bits - 1u))) >> 23) - 127;
#endif
}

bool silt_next_listed(inout SiltList list, out int j) {
    if (list.run.y == 0u && list.at < list.count) {
        list.run = silt_listed[list.at++];
    }
    uint near = list.run.y;
    j = int(list.run.x) + silt_lowest_bit(near);
    list.run.y &= near - 1u;
    return near != 0u;
}

// GLSL 3.30 cannot continue a line.
#define for_neighbors(j, i) for (SiltWalk silt_walk = silt_begin_walk(silt_column0(i)); silt_next_span(silt_walk);) for (int j = silt_walk.first; (silt_walk.inside = j < silt_walk.end); j++) if (j == (i)) {} else
#define for_some_neighbors(j, i, most) for (SiltWalk silt_walk = silt_begin_sample(silt_column0(i), i, most); silt_next_span(silt_walk);) for (int j = silt_walk.first + silt_walk.skip; (silt_walk.inside = (silt_walk.skip = j - silt_walk.end) < 0); j += silt_walk.stride) if (j == (i)) {} else
#define for_within(j, i, scale, extra) for (SiltList silt_list = silt_begin_list(i); !silt_list.walk.inside && silt_list_more(silt_list, i, scale, extra);) for (int j; (silt_list.walk.inside = silt_next_listed(silt_list, j));)
