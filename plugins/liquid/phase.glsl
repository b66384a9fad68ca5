// Gives a new particle its phase. One that an emitter has put where there is no room for it, as under
// water, starts small and grows as room is made.
void assign_phase(int i) {
    if (rest_density(i) > 0.0) {
        return;
    }
    float r = radius(i);
    float rho0 = density(i) > 0.0 ? density(i) : mass(i) / volume_of(r);
    set_rest_density(rho0);
    set_mass(density(i) > 0.0 ? rho0 * volume_of(r) : mass(i));
    if (world.dt > 0.0) {
        float taken = 0.0;
        float nearest = param.reach;
        for_within(j, i, 0.0, param.reach) {
            vec d = separation(position(i), position(j));
            taken += volume_of(radius(j)) * W(d);
            nearest = min(nearest, length(d) / (CORE_DISTANCE * 1.05) - radius(j));
        }
        float room = (1.02 - taken) / W(vec(0.0));
        set_radius(clamp(min(radius_of(max(room, 1e-30)), nearest), 0.1 * r, r));
    }
}
