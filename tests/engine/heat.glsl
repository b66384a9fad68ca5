// Balls that gain energy from nowhere: by a factor, by a steady or rising push, or in one burst.
void heat(int i) {
    vec x = position(i);
    vec v = velocity(i) * exp(param.growth * world.dt);
    vec heading = length(v) > 0.0 ? normalize(v) : random_direction(id(i), 0u);
    float since = world.time - param.onset;
    if (since >= 0.0) {
        v += (param.push + param.jerk * since) * world.dt * heading;
        v = length(v) < 0.5 * param.burst ? param.burst * heading : v;
    }
    fly(x, v, acceleration(x, v), radius(i), mass(i), 1.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
