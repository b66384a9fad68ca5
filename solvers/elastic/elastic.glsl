// Hard discs and spheres.
//
// A particle that summed the impulses of all its contacts would gain or lose energy, since each was
// worked out as if it were the only one. So each particle chooses the neighbour that approaches it
// fastest, and only a pair that chose each other collides. Every collision is then a true two-body
// one, which conserves momentum, and at restitution 1 energy, to rounding.

// The part of a move that the walls block.
vec blocked(vec x, float r, vec move) { return x + move - inside_walls(x + move, r); }

// A particle with no room for its share of an overlap is pinned. On that axis the wall takes the
// load, as if the particle were infinitely heavy; on the others it still slides. This is the part
// of the normal n along which it gives way.
vec free_normal(vec n, vec blocked_move) { return n * (1.0 - abs(sign(blocked_move))); }

// The change in i's velocity when it collides with j:
//     dv = -(1 + e) (v_i . n_i - v_j . n_j) / (n_i^2 / m_i + n_j^2 / m_j) n_i / m_i,
// where n_i = n_j = n unless one is pinned. A wall does no work, so e = 1 keeps energy either way.
// The pair already overlaps, so n is taken from when it touched, t ago: |d - u t| = r_i + r_j.
//
// A crowd that is being crushed would lose all its relative motion, and with it the pressure that
// resists. So, as in Luding and McNamara 1998, collisions inside one lose nothing.
vec impulse(int i, int j, int contacts_of_both, bool loads) {
    vec d = separation(position(i), position(j));
    vec u = velocity(i) - velocity(j);
    float radii = radius(i) + radius(j);
    float penetration = max(radii * radii - dot(d, d), 0.0);
    float closing = -dot(d, u);
    float t = penetration / max(closing + sqrt(closing * closing + dot(u, u) * penetration), 1e-30);
    vec n = d - u * min(t, world.dt);

    bool crushed = contacts_of_both >= 6 && length(d) < 0.95 * radii;
    float e = crushed ? 1.0 : param.restitution;
    float share_i = mass(j) / (mass(i) + mass(j));
    float share_j = mass(i) / (mass(i) + mass(j));
    vec n_i = n;
    vec n_j = n;
    if (loads) {
        vec overlap = d * (radii / length(d) - 1.0);
        n_i = free_normal(n, blocked(position(i), radius(i), share_i * overlap));
        n_j = free_normal(n, blocked(position(j), radius(j), -share_j * overlap));
    }
    float approach = max(-dot(u, n_i) - dot(velocity(j), n_i - n_j), 0.0);
    float inverse_mass = share_i * dot(n_i, n_i) + share_j * dot(n_j, n_j);
    return inverse_mass > 0.0 ? (1.0 + e) * share_i * approach / inverse_mass * n_i : vec(0.0);
}

#if defined(KERNEL_collide_pairs) || defined(KERNEL_relax) || defined(KERNEL_resolve) || defined(KERNEL_resolve_and_integrate)
vec velocity_after_collision(int i, bool loads) {
    vec v = velocity(i);
    int j = partner(i);
    if (j >= 0 && partner(j) == i) {
        v += impulse(i, j, contacts(i) + contacts(j), loads);
    }
    return v;
}
#endif
