// The last step of either sort: carry some columns to their new slots.

void silt_run(int i) {
    silt_load(silt_route(i));
    SILT_GUARD_LOOPS
}
