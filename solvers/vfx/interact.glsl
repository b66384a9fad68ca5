// Particles among themselves.

#ifdef KERNEL_count_contacts
void count_contacts(int i) {
    int touching = 0;
    if (param.collide) {
        for_some_neighbors(j, i, param.max_neighbors) {
            vec d = separation(position(i), position(j));
            float reach = radius(i) + radius(j);
            touching += int(dot(d, d) < reach * reach);
        }
    }
    set_contacts(touching);
}
#else
// 1 out to where two particles touch, and fading to nothing at `range` times that distance.
float falloff(float apart, float range) { return clamp((range - apart) / (range - 1.0), 0.0, 1.0); }

// A particle with n contacts brings 1/n of its mass to each (Tonge et al. 2012), so that momentum is
// kept and a crowd cannot gain energy. One that is stuck is infinitely heavy.
void interact(int i) {
    vec x = position(i);
    vec push = vec(0.0);
    vec change = vec(0.0);
    float lapse = world.dt * float(param.interact_every);
    for_some_neighbors(j, i, param.max_neighbors) {
        vec d = separation(x, position(j));
        float reach = radius(i) + radius(j);
        float apart = length(d) / reach;
        vec n = d / max(length(d), 1e-30);
        if (apart < 1e-6) { // they part along a direction that both agree on
            n = random_direction(min(id(i), id(j)), max(id(i), id(j))) * (id(i) < id(j) ? 1.0 : -1.0);
        }
        float a = param.repulsion * falloff(apart, param.repulsion_range) -
                  param.attraction * falloff(apart, param.attraction_range);
        change += neighbor_weight * 2.0 * mass(j) / (mass(i) + mass(j)) * a * lapse * n;

        if (param.collide && apart < 1.0) {
            float yield = stuck(j) != 0u ? 0.0 : float(max(contacts(j), 1)) * mass(i) / mass(j);
            float share = 1.0 / (float(max(contacts(i), 1)) + yield);
            float approach = max(dot(velocity(j) - velocity(i), n), 0.0);
            float depth = (1.0 - apart) * reach;
            push += share * depth * n;
            change += share * (1.0 + param.restitution) * approach * n;

            // Collisions alone cannot bear a load, so in a crowd the overlap is a spring too. The
            // bound on its depth spares particles that are born inside each other.
            if (contacts(i) + contacts(j) > 2) {
                float rate = min(param.stiffness * lapse, 1.0 / lapse);
                change += share * rate * min(depth, 0.4 * reach) * n;
            }
        }
    }
    if (stuck(i) == 0u) {
        set_position(slide(x, push, radius(i)));
        set_velocity(velocity(i) + change);
    }
}
#endif
