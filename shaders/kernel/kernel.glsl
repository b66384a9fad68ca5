// What runs round a solver's kernel.

void silt_run(int i) {
#if defined(SILT_HAS_CULL) && !defined(SILT_SKIPS_COLLIDERS)
    silt_target = i = int(silt_near_colliders(i));
#endif
    silt_load(i);
#ifdef SILT_HAS_MEASURED
    silt_reaction0 = silt_reaction1 = silt_reaction2 = silt_reaction3 = vec4(0.0);
#elif defined(SILT_LEAVES_NO_REACTION)
    silt_reaction0 = vec4(0.0);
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
#ifdef SILT_SKIPS_COLLIDERS
    silt_packed_ball = silt_pack_ball(silt_column0(i));
#endif
    SILT_STORE_TERMS
}
