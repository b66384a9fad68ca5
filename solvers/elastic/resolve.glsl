// The step's last round of collisions, and the removal of overlaps.

// Collisions alone hand weight down a pile one pair at a time, which cannot keep a deep one up. So
// a particle that is held between others keeps some of its push as velocity, as from a spring. The
// limit is a few times its own weight: a start full of overlaps does not explode, and without
// gravity, or at restitution 1, there is no such term.
vec support(int i, vec moved) {
    vec dv = 0.3 * moved / world.dt;
    float limit = min(8.0, 80.0 * (1.0 - param.restitution)) * length(world.gravity) * world.dt;
    return contacts(i) < 2 ? vec(0.0) : dv * min(1.0, limit / max(length(dv), 1e-30));
}

void resolve(int i) {
    vec x = inside_walls(position(i) + push(i), radius(i));
    vec v = velocity(i) + support(i, x - position(i));
    int j = partner(i);
    if (j >= 0 && partner(j) == i) {
        v += impulse(i, j, contacts(i) + contacts(j));
    }
    if (param.moves_on) {
        fly(x, v, radius(i));
    }
    set_position(x);
    set_velocity(v);
}
