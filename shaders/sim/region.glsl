// Picks out the particles in a box, and packs their columns for the host.

#ifdef SILT_CLIP
bool is_between(float x, int axis) { return x >= corner(0)[axis] && x < corner(1)[axis]; }

// Those outside the box get the negative radius of the removed.
void silt_run(int i) {
    vec4 sphere = place(i);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        float x = sphere[axis];
        float period = SILT_PERIODIC[axis] ? world.silt_period[axis] : 0.0;
        bool inside = is_between(x, axis) || is_between(x - period, axis) || is_between(x + period, axis);
        sphere.w = inside ? sphere.w : -1.0;
    }
    result = sphere;
}
#else
void silt_run(int i) { result = column(nth_marked(i, silt_args.x)); }
#endif
