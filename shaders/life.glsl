// The engine's own kernels, which follow the solver's step.

#ifdef KERNEL_grow_older
void grow_older(int i) {
    set_age(age(i) + world.dt);
    if (lifetime(i) > 0.0 && age(i) + world.dt >= lifetime(i)) {
        remove_particle();
    }
}
#endif

// To simulate in an emitter's own space is to be moved and turned with it.
#ifdef KERNEL_follow_emitter
void follow_emitter(int i) {
    int row = silt_find_row(SILT_EMITTERS, emitter(i));
    if (row >= 0 && silt_words(SILT_EMITTERS, row, 2).w != 0u) {
        SiltFrame frame = silt_frame_of(SILT_EMITTERS, row);
        vec travel = vec(silt_velocity_at(frame, silt_widen(position(i)), world.dt)) * world.dt;
        set_position(slide(position(i), travel, radius(i)));
        set_velocity(velocity(i) +
                     vec(silt_swing(frame.spin, silt_widen(velocity(i)), world.dt)) * world.dt);
    }
}
#endif
