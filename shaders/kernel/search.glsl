// for_within where there are no lists: the kernel searches the grid for itself, a dozen runs at a time.

const int SILT_FOUND = 12;
uvec2 silt_found[SILT_FOUND];

struct SiltSearch {
    SiltWalk walk;
    int count, at; // of the runs found
    uvec2 run;     // what is left of the one being visited
};

SiltSearch silt_begin_search(int i) { return SiltSearch(silt_begin_own_walk(i), 0, 0, uvec2(0u)); }

bool silt_search_on(inout SiltSearch search, int i, float scale, float extra) {
    vec4 own = silt_column0(i);
    search.count = search.at = 0;
    while (search.count < SILT_FOUND && (search.walk.first < search.walk.end || silt_next_span(search.walk))) {
        int first = search.walk.first;
        int end = min(search.walk.end, first + 32);
        search.walk.first = end;
#ifdef SILT_USES_ORDER
        uint near = silt_test_run(first, end, -1, own, scale, extra);
#else
        uint near = silt_test_run(first, end, i, own, scale, extra);
#endif
        if (near != 0u) {
            silt_found[search.count++] = uvec2(first, near);
        }
    }
    return search.count > 0;
}

bool silt_next_found(inout SiltSearch search, out int j) {
    if (search.run.y == 0u && search.at < search.count) {
        search.run = silt_found[search.at++];
    }
    bool any_left = search.run.y != 0u;
    j = silt_pop(search.run);
#ifdef SILT_USES_ORDER
    j = any_left ? int(silt_order(j)) : 0;
#endif
    return any_left;
}

// A particle that was left in place does not know where it is in the order, and so finds itself.
#ifdef SILT_USES_ORDER
#define SILT_UNLESS_SELF(j, i) if (j == (i)) {} else
#else
#define SILT_UNLESS_SELF(j, i)
#endif

#define for_within(j, i, scale, extra) for (SiltSearch silt_search = silt_begin_search(i); !silt_search.walk.inside && silt_search_on(silt_search, i, scale, extra);) for (int j; (silt_search.walk.inside = silt_next_found(silt_search, j));) SILT_UNLESS_SELF(j, i)
