// Particles among themselves.

#ifdef KERNEL_count_contacts
void count_contacts(int i) {
    int touching = 0;
    if (param.collide) {
        for_some_neighbors(j, i, param.max_neighbors) {
            vec d = separation(position(i), position(j));
            float radii = radius(i) + radius(j);
            touching += int(dot(d, d) < radii * radii);
        }
    }
    set_contacts(touching);
}
#else
// q is the distance over the sum of the radii. This is 1 up to q = 1, and fades to 0 at q = range.
float falloff(float q, float range) { return clamp((range - q) / (range - 1.0), 0.0, 1.0); }

// A particle with n contacts brings 1/n of its mass to each (Tonge et al. 2012), so that momentum is
// kept and a crowd cannot gain energy. One that is stuck is infinitely heavy.
void interact(int i) {
    vec x = position(i);
    vec dx = vec(0.0);
    vec dv = vec(0.0);
    float dt = world.dt * float(param.interact_every);
    for_some_neighbors(j, i, param.max_neighbors) {
        vec d = separation(x, position(j));
        float radii = radius(i) + radius(j);
        float q = length(d) / radii;
        vec n = d / max(length(d), 1e-30);
        if (q < 1e-6) { // they part along a direction that both agree on
            n = random_direction(min(id(i), id(j)), max(id(i), id(j))) * (id(i) < id(j) ? 1.0 : -1.0);
        }
        float a = param.repulsion * falloff(q, param.repulsion_range) -
                  param.attraction * falloff(q, param.attraction_range);
        dv += neighbor_weight * 2.0 * mass(j) / (mass(i) + mass(j)) * a * dt * n;

        if (param.collide && q < 1.0) {
            float other_weight = stuck(j) != 0u ? 0.0 : float(max(contacts(j), 1)) * mass(i) / mass(j);
            float share = 1.0 / (float(max(contacts(i), 1)) + other_weight);
            float approach = max(dot(velocity(j) - velocity(i), n), 0.0);
            float depth = (1.0 - q) * radii;
            dx += share * depth * n;
            dv += share * (1.0 + param.restitution) * approach * n;

            // Collisions alone cannot bear a load, so in a crowd the overlap is a spring too. The
            // bound on its depth spares particles that are born inside each other.
            if (contacts(i) + contacts(j) > 2) {
                float rate = min(param.stiffness * dt, 1.0 / dt);
                dv += share * rate * min(depth, 0.4 * radii) * n;
            }
        }
    }
    if (stuck(i) == 0u) {
        set_position(slide(x, dx, radius(i)));
        set_velocity(velocity(i) + dv);
    }
}
#endif
