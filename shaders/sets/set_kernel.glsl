// What runs round a kernel over a set.

void silt_run(int n) {
    silt_load(n);
#ifdef SILT_HAS_MEASURED
    silt_reaction0 = silt_reaction1 = silt_reaction2 = silt_reaction3 = vec4(0.0);
#endif
#ifdef SILT_WRITES_TRIAL
    silt_tried0 = silt_tried1 = vec4(0.0);
#endif
#ifdef SILT_MOVES_PEERS
    silt_peer_shift = silt_peer_kick = vec4(0.0);
#endif
#if defined(SILT_OVER_PEERS)
    if (silt_is_alive(silt_peer0(n)))
#elif defined(SILT_ON_LATTICE)
    if (n < int(silt_extents(lattice_level).w) && silt_is_node(n))
#endif
    {
        SILT_KERNEL(n);
        SILT_GUARD_LOOPS
    }
    SILT_STORE_TERMS
}
