// Finding the strays. A particle strays once it has used up its half of the skin, by moving or by growing. So does
// one that is new, or dead. Only the living strays are sorted.
//
// The fragment backend gives them keys for its merge sort. Compute lists them, and takes the steps of
// counting_sort.glsl for them alone.

#define ANCHORED silt_args.x
#define TURN silt_args.z // which of two extents this step has; the other is emptied for the next

#ifdef SILT_STEP_mark
const float LEEWAY = 0.49; // of the skin: a little under half, by more than rounding could take

bool holds(vec4 now, vec4 then) {
    float used = length(separation(vec(now), vec(then))) + world.silt_reach_slope * max(now.w - then.w, 0.0);
    return !silt_is_stray(then) && silt_is_alive(now) && used < LEEWAY * world.silt_skin;
}

#if __VERSION__ < 430
void silt_run(int i) {
    bool stays = i < ANCHORED && holds(silt_column0(i), old_anchor(i));
    anchor = stays ? old_anchor(i) : vec4(-1.0);
    key = uint(stays ? silt_table_size() : silt_sort_key(silt_column0(i)));
}
#else
void silt_run(int i) {
    vec4 now = silt_column0(i);
    if (i >= ANCHORED || !holds(now, anchors[i])) {
        anchors[i].w = -1.0;
        if (silt_is_alive(now)) {
            uint at;
            SILT_APPEND(strays_extent[TURN], at)
            int key = silt_sort_key(now);
            tickets[at] = uvec4(key, atomicAdd(counts[key], 1u), i, 0);
        }
    }
    if (i == 0) {
        strays_extent[1 - TURN] = disturbed_extent[0] = uvec4(0u);
    }
}
#endif
#endif

#ifdef SILT_STEP_place
void silt_run(int i) {
    silt_target = int(start(int(ticket(i).x)) + ticket(i).y);
    result = ticket(i).z;
}
#endif

#ifdef SILT_STEP_rank
void silt_run(int i) {
    int key = int(ticket(i).x);
    int end = int(start(key + 1));
    result = ticket(i).z;
    silt_target = int(start(key));
    for (int at = silt_target; at < end; at++) {
        silt_target += int(placed(at) < result);
    }
}
#endif
