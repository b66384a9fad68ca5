// Hard discs and spheres.
//
// A particle that summed the impulses of all its contacts would gain or lose energy, since each was
// worked out as if it were the only one. So each particle chooses the neighbour that approaches it
// fastest, and only a pair that chose each other collides. Every collision is then a true two-body
// one, which conserves momentum, and at restitution 1 energy, to rounding.

// Free flight for one step: exact under constant gravity.
void fly(inout vec x, inout vec v, float r) {
    x += (v + 0.5 * world.gravity * world.dt) * world.dt;
    v += world.gravity * world.dt;
    bounce_off_walls(x, v, r, param.restitution, 0.0);
}

// The change in i's velocity when it collides with j:
//     dv = -(1 + e) m_j / (m_i + m_j) (u . n) n,    u = v_i - v_j.
// The pair already overlaps, so n is taken from when it touched, t ago: |d - u t| = r_i + r_j.
//
// A crowd that is being crushed would lose all its relative motion, and with it the pressure that
// resists. So, as in Luding and McNamara 1998, collisions inside one lose nothing.
vec impulse(int i, int j, int contacts_of_both) {
    vec d = separation(position(i), position(j));
    vec u = velocity(i) - velocity(j);
    float reach = radius(i) + radius(j);
    float gap = max(reach * reach - dot(d, d), 0.0);
    float closing = -dot(d, u);
    float t = gap / max(closing + sqrt(closing * closing + dot(u, u) * gap), 1e-30);
    vec n = d - u * min(t, world.dt);

    bool crushed = contacts_of_both >= 6 && length(d) < 0.95 * reach;
    float e = crushed ? 1.0 : param.restitution;
    float share = mass(j) / (mass(i) + mass(j));
    return -(1.0 + e) * share * dot(u, n) / dot(n, n) * n;
}
