// The last step of either sort: carry some columns to their new slots.

void silt_run(int i) {
    silt_load(silt_route(i));
#ifdef SILT_CUT_FLAG
    SILT_CUT_FLAG += float(silt_loops_were_cut());
#endif
}
