// What runs round a kernel that sets up a child.

void silt_run(int child) {
    int nth;
    int parent = silt_parent_of(child, nth);
    silt_load(parent);
    SILT_CLEAR_LINKS
    silt_out0 = SILT_PARENT_PLACE(parent);
    silt_out0.w = abs(silt_out0.w);
    silt_out1 = SILT_PARENT_MOTION(parent);
    silt_out2 = child_id = silt_id_of(child);
    SILT_KERNEL(parent, nth);
    silt_apply_walls(silt_out0);
    SILT_GUARD_LOOPS
}
