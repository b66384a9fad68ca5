// Runs once per particle. It may read any particle, writes only particle i, and sees every
// particle as it was before the pass. `vec` is vec2 or vec3, as the scene says.
void advance(int i) {
    vec x = position(i);
    vec push = vec(0.0);
    int touching = 0;

    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float depth = radius(i) + radius(j) - length(d);
        if (depth > 0.0 && length(d) > 0.0) {
            float share = 2.0 * mass(j) / (mass(i) + mass(j));
            push += share * param.stiffness * depth * normalize(d);
            touching++;
        }
    }

    // The engine adds gravity and the scene's forces, and bounces it off walls and colliders.
    vec v = (velocity(i) + push * world.dt) * exp(-param.drag * world.dt);
    fly(x, v, acceleration(x, v), radius(i), mass(i), 0.5, 0.0, BOUNCE);

    set_position(x);
    set_velocity(v);
    set_contacts(touching);
}
