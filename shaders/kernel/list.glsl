// for_within from a neighbour list, which may hold more than are wanted. Each layer of the lists has two runs of
// every particle, and an empty run ends them. A particle with too many for its list is given every candidate of
// its walk instead, in the same order.

struct SiltList {
    vec4 own;
    uvec2 run;   // what is left of the one being visited
    uvec4 ahead; // the next, and the one after if that has been loaded
    int layer;   // the last that was loaded
    bool is_odd; // the run is the second of its layer
    bool is_exact; // it names just those that are wanted
    int walked;  // candidates so far, if it has no list; else -1
    bool inside; // still true after the body has left by `break`
};

uvec4 silt_list_layer(int layer, int i) {
#if __VERSION__ >= 430
    return silt_lists(layer * world.silt_list_stride + i);
#else
    return silt_lists(layer, i);
#endif
}

// Drivers merge two fetches of one texel, but not two loads from a storage buffer. So there the test of a neighbour
// would cost a load of its own, and is left out if the list was made by the same test.
SiltList silt_begin_list(int i, float scale, float extra) {
    uvec4 head = silt_list_layer(0, i);
    bool is_listed = head.x != SILT_UNLISTED;
#if defined(SILT_STORED_silt_column0) && !defined(SILT_HAS_STRAYS)
    bool is_exact = is_listed && scale == 0.0 && world.silt_reach_slope == 0.0 && extra == world.silt_least_reach;
#else
    bool is_exact = false;
#endif
    return SiltList(silt_column0(i), head.xy, head.zwzw, 0, false, is_exact, is_listed ? -1 : 0, false);
}

// The walk is begun afresh for each run, so that it holds no registers in the body. Returns whether it goes on.
bool silt_walk_on(inout SiltList list, int i) {
    SiltWalk walk = silt_begin_own_walk(i);
    int skipped = list.walked;
    bool more = false;
    do {
        skipped -= walk.end - walk.first;
        more = silt_next_span(walk);
    } while (more && skipped >= walk.end - walk.first);
    int first = walk.first + skipped;
    int end = more ? min(walk.end, first + (walk.among_strays ? 1 : 32)) : first;
    list.walked += end - first;
    list.run = uvec2(first, silt_others_in_run(first, end, i));
#ifdef SILT_HAS_STRAYS
    if (more) {
        int at = first;
        int j;
        list.run.y = 0u;
        do {
            list.run.y |= silt_visits(walk, at, i, j) ? 1u << (at - first) : 0u;
        } while (++at < end);
        list.run.x = uint(walk.among_strays ? j : first);
    }
#endif
    return more;
}

bool silt_list_on(inout SiltList list, int i) {
    if (list.walked < 0 || list.inside) {
        return list.run.y != 0u && !list.inside;
    }
    return silt_walk_on(list, i);
}

bool silt_next_listed(inout SiltList list, int i, out int j) {
    if (list.run.y == 0u) {
        list.run = list.ahead.xy;
        list.ahead.xy = list.ahead.zw;
        list.is_odd = !list.is_odd;
        if (list.is_odd && list.run.y != 0u) {
            list.ahead = silt_list_layer(++list.layer, i);
        }
    }
    bool any_left = list.run.y != 0u;
    j = silt_pop(list.run);
    return any_left;
}

// A kept list still names those that have died since.
bool silt_is_wanted(vec4 own, vec4 other, float scale, float extra) {
#ifdef SILT_HAS_STRAYS
    return silt_is_within(own, other, scale, extra) && silt_is_alive(other);
#else
    return silt_is_within(own, other, scale, extra);
#endif
}

#define for_within(j, i, scale, extra) for (SiltList silt_list = silt_begin_list(i, scale, extra); silt_list_on(silt_list, i);) for (int j; (silt_list.inside = silt_next_listed(silt_list, i, j));) if (!silt_list.is_exact && !silt_is_wanted(silt_list.own, silt_column0(j), scale, extra)) {} else
