// Gives a group's particles what another group's kernel has asked for them. They slide along their own colliders.

void silt_run(int i) {
    silt_load(i);
    if (alive(i) && !silt_is_pinned(i)) {
        bool leaves = silt_kick(i).w != 0.0;
        if (leaves) {
            remove_particle();
        }
        if (leaves || vec(silt_shift(i)) != vec(0.0)) {
            set_position(slide(position(i), vec(silt_shift(i)), radius(i)));
            silt_apply_walls(silt_out0);
        }
        set_velocity(velocity(i) + vec(silt_kick(i)));
    }
    SILT_GUARD_LOOPS
}
