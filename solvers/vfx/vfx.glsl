// A particle's flight through the step, or its ride on what it is stuck to.
void advance(int i) {
    vec x = position(i);
    vec v = velocity(i);
    uint holder = stuck(i);
    if (holder == 0u || !ride(holder - 1u, x, v)) {
        Impact hit = fly(x, v, acceleration(x, v), radius(i), mass(i), param.restitution,
                         param.friction, param.on_hit == on_hit_bounce ? BOUNCE : STOP);
        holder = hit.found && param.on_hit == on_hit_stick ? hit.collider + 1u : 0u;
        if (hit.found && param.on_hit == on_hit_die) {
            remove_particle();
        }
    }
    set_position(x);
    set_velocity(v);
    set_stuck(holder);
}
