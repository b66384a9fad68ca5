// What runs round a solver's kernel.

void silt_run(int i) {
    silt_load(i);
    if (alive(i)) {
        SILT_KERNEL(i);
#ifdef SILT_MOVES
        silt_apply_walls(silt_out0);
#endif
#ifdef SILT_CUT_FLAG
        SILT_CUT_FLAG += float(silt_loops_were_cut());
#endif
    }
}
