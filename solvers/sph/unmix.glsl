// A drop of one particle, or a film of one layer, is too small to push its way past its neighbours,
// and would stay where the flow left it. So now and then it trades places with a neighbour of another
// phase that is on its wrong side, at about the speed at which such a drop rises or sinks.

#ifdef KERNEL_choose_partner
void choose_partner(int i) {
    vec up = -normalize(world.gravity);
    int kinship = 0;
    int chosen = -1;
    float best = 0.4 * param.pitch;
    for_within(j, i, 1.35, 0.0) {
        float heavier = rest_density(j) / rest_density(i) - 1.0;
        float gain = abs(heavier) < 1e-3 ? 0.0 : sign(heavier) * dot(separation(position(j), position(i)), up);
        kinship += abs(heavier) < 1e-3 ? 1 : -1;
        chosen = gain > best ? j : chosen;
        best = max(best, gain);
    }
    set_partner(chosen);
    set_stranded(int(kinship <= (DIMENSIONS == 2 ? 0 : 3)));
}
#else
void trade_places(int i) {
    int j = partner(i);
    if (j >= 0 && partner(j) == i && stranded(i) + stranded(j) > 0) {
        set_position(position(j));
        set_velocity(velocity(j));
    }
}
#endif
