// Gives a new particle its phase. One from an emitter lands anywhere, perhaps on top of another, so it
// starts small and swells as there is room.
void adopt(int i) {
    if (rest_density(i) <= 0.0) {
        float volume = volume_of(radius(i));
        float rest = density(i) > 0.0 ? density(i) : mass(i) / volume;
        set_rest_density(rest);
        set_mass(density(i) > 0.0 ? rest * volume : mass(i));
        set_radius(radius(i) * (world.dt > 0.0 ? 0.4 : 1.0));
    }
}
