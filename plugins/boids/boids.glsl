// Each rule asks for a change of velocity, at its own rate. Boids bear their own weight, so they feel the
// scene's forces but not its gravity.

const float SEPARATION_RANGE = 0.4; // of its sight
const float SPEED_RELAXATION = 4.0; // how fast it gets back to its speed, 1/s

// It veers from a surface in sight, the harder the nearer that is.
vec avoid(Contact contact) {
    float nearness = contact.found ? 1.0 - max(contact.distance, 0.0) / param.reach : 0.0;
    return 3.0 * nearness * param.speed * param.speed / param.reach * contact.normal;
}

void steer(int i) {
    vec x = position(i);
    vec v = velocity(i);
    vec alignment = vec(0.0);
    vec cohesion = vec(0.0);
    vec repulsion = vec(0.0);
    int count = 0;
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(position(j), x) / param.reach;
        alignment += velocity(j) - v;
        cohesion += d;
        repulsion -= d / max(length(d), 1e-6) * max(1.0 - length(d) / SEPARATION_RANGE, 0.0);
        count++;
    }

    vec a = (param.alignment * alignment + param.cohesion * param.speed * cohesion) / float(max(count, 1));
    a += param.spacing * param.speed * repulsion / max(length(repulsion), 1.0);
    a += avoid(nearest_wall(x, param.reach)) + avoid(nearest_collider(x, param.reach));
    v += (a + acceleration(x, v) - world.gravity) * world.dt;

    vec noise = random_direction(id(i), 0u);
    v += param.speed * sqrt(float(2 * DIMENSIONS) / float(DIMENSIONS - 1) * param.wander * world.dt) * noise;
    vec heading = length(v) > 0.0 ? normalize(v) : noise;
    v = heading * mix(param.speed, length(v), exp(-SPEED_RELAXATION * world.dt));

    fly(x, v, vec(0.0), radius(i), mass(i), 1.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_seen(count);
}
