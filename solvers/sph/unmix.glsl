// An artistic aid, with no physics behind it. Now and then a stranded drop or film trades places with a
// neighbour of another phase that is on its wrong side, at about the speed at which it would rise or sink.

#ifdef KERNEL_choose_partner
// A film has about a third of its own phase around it, and the edge of a body of liquid a half.
const float STRANDED = 0.36;

void choose_partner(int i) {
    vec up = -normalize(world.gravity);
    float phase_excess = 0.0;
    int chosen = -1;
    float best = 0.4 * param.pitch;
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(position(j), position(i));
        float density_contrast = rest_density(j) / rest_density(i) - 1.0;
        bool alike = rest_density(j) <= 0.0 || same_phase(rest_density(i), rest_density(j));
        float rise = alike || length(d) > 1.35 * param.pitch ? 0.0 : sign(density_contrast) * dot(d, up);
        phase_excess += float(alike) - STRANDED;
        if (rise > best && rest_density(i) > 0.0 && !sweep(position(i), d, 0.05 * param.pitch).found) {
            chosen = j;
            best = rise;
        }
    }
    set_partner(chosen);
    set_stranded(int(phase_excess < 0.0));
}
#else
void swap_partners(int i) {
    int j = partner(i);
    if (j >= 0 && partner(j) == i && stranded(i) + stranded(j) > 0) {
        set_position(position(j));
        set_velocity(velocity(j));
    }
}
#endif
