// Gives a new particle its phase. One from an emitter lands anywhere, perhaps on top of another, so it
// starts small and grows as there is room.
void assign_phase(int i) {
    if (rest_density(i) <= 0.0) {
        float volume = volume_of(radius(i));
        float rho0 = density(i) > 0.0 ? density(i) : mass(i) / volume;
        set_rest_density(rho0);
        set_mass(density(i) > 0.0 ? rho0 * volume : mass(i));
        set_radius(radius(i) * (world.dt > 0.0 ? 0.4 : 1.0));
    }
}
