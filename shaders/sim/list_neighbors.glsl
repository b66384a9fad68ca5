// Makes a particle's list of runs.
//
// Where lists are kept, this also mends them. A particle then lists the strays that are within reach now, and after
// them the others whose anchors are within the reach and the skin. Only strays, and those that they reach, need
// that. The fragment backend asks every particle whether it is one. Compute mends the strays' lists first, and
// learns from those who else is disturbed.

#define OF_STRAYS (silt_args.x != 0)
#define SERIAL uint(silt_args.y) // of this mending
#define SLOPE (SILT_SLOPED ? SAFETY * world.silt_reach_slope : 0.0)
#define LEAST_REACH ((SILT_SLOPED ? SAFETY : 1.0) * world.silt_least_reach)

const float SAFETY = 1.000001; // a sloped reach is a sum, which a kernel may round another way

uvec2 held;
int listed = 0;

void add_run(int i, uvec2 run) {
    if ((listed & 1) == 1 && listed < 2 * SILT_LAYERS) {
        silt_store_layer(listed >> 1, i, uvec4(held, run));
    }
    held = run;
    listed++;
}

void end_list(int i) {
    bool fits = listed < 2 * SILT_LAYERS;
    uvec2 last = fits && (listed & 1) == 1 ? held : uvec2(fits ? 0u : SILT_UNLISTED, 0u);
    silt_store_layer(fits ? listed >> 1 : 0, i, uvec4(last, 0u, 0u));
}

#if defined(SILT_HAS_STRAYS) && __VERSION__ >= 430
void disturb(uvec2 run) {
    if (OF_STRAYS && run.y != 0u) {
        do {
            int j = silt_pop(run);
            if (atomicExchange(disturbed_at[j], SERIAL) != SERIAL) {
                uint at;
                SILT_APPEND(disturbed_extent[0], at)
                disturbed[at] = uint(j);
            }
        } while (run.y != 0u);
    }
}
#else
void disturb(uvec2 run) {}
#endif

void list_sorted(int i, vec4 own) {
    SiltWalk walk = silt_begin_walk(own);
    do {
        if (walk.first == walk.end) {
            silt_next_span(walk);
        }
        int first = walk.first;
        walk.first = min(walk.end, first + 32);
        uvec2 run = uvec2(first, silt_test_run(first, walk.first, i, own, SLOPE, LEAST_REACH + world.silt_skin));
        if (run.y != 0u) {
            add_run(i, run);
        }
        disturb(run);
    } while (walk.first < walk.end || silt_has_cells_left(walk));
}

#ifndef SILT_HAS_STRAYS
void silt_run(int i) {
    if (silt_is_alive(silt_column0(i))) {
        list_sorted(i, silt_column0(i));
    }
    end_list(i);
}
#else
ivec2 next_strays(inout SiltWalk walk) {
    ivec2 keys = silt_next_keys(walk);
    return ivec2(silt_stray_start(keys.x), silt_stray_start(keys.y));
}

// Those that follow each other closely share a run.
void list_strays(int i, vec4 own) {
    SiltWalk walk = silt_begin_walk(own);
    ivec2 span = ivec2(0);
    uvec2 run = uvec2(0u);
    do {
        if (span.x == span.y) {
            span = next_strays(walk);
        }
        if (span.x < span.y) {
            uint j = silt_stray_order(span.x++);
            if (int(j) != i && silt_is_within(own, silt_column0(int(j)), SLOPE, LEAST_REACH)) {
                if (run.y != 0u && (j - run.x >= 32u || run.y >> (j - run.x) != 0u)) {
                    add_run(i, run);
                    run.y = 0u;
                }
                run.x = run.y == 0u ? j : run.x;
                run.y |= 1u << (j - run.x);
            }
        }
    } while (span.x < span.y || silt_has_cells_left(walk));
    if (run.y != 0u) {
        add_run(i, run);
    }
}

void mend(int i) {
    list_strays(i, silt_column0(i));
    list_sorted(i, silt_is_stray(silt_anchor(i)) ? silt_column0(i) : silt_anchor(i));
    end_list(i);
}

#if __VERSION__ >= 430
void silt_run(int at) { mend(int(to_mend(at))); }
#else
// A stray finds itself.
void silt_run(int i) {
    if (silt_stray_start(silt_table_size()) == 0u || !silt_is_alive(silt_column0(i))) {
        discard;
    }
    SiltWalk walk = silt_begin_walk(silt_column0(i));
    int strays = 0;
    do {
        ivec2 span = next_strays(walk);
        strays += span.y - span.x;
    } while (silt_has_cells_left(walk));
    if (strays == 0) {
        discard;
    }
    mend(i);
}
#endif
#endif
