// What runs round a solver's kernel.

void silt_run(int i) {
#ifdef SILT_HAS_THREAD_ORDER
    silt_target = i = int(silt_thread_order(i));
#endif
    silt_load(i);
#ifdef SILT_HAS_MEASURED
    silt_reaction0 = silt_reaction1 = silt_reaction2 = silt_reaction3 = vec4(0.0);
#endif
#ifdef SILT_TAKES_NOTES
    silt_notes0 = silt_notes1 = silt_notes2 = uvec4(0u);
#endif
#ifdef SILT_WHOLE_GROUPS
    SILT_KERNEL(i);
    if (!alive(i)) {
        silt_load(i);
    }
#endif
    if (alive(i)) {
#ifndef SILT_WHOLE_GROUPS
        SILT_KERNEL(i);
#endif
#ifdef SILT_MOVES
        silt_apply_walls(silt_out0);
#endif
        SILT_GUARD_LOOPS
    }
    SILT_STORE_TERMS
}
