// Symplectic Euler: every force changes the velocity, and the particle then goes straight unless it meets a surface.

void advance(int i) {
    vec force = contact_force(i);
    vec2 loads = vec2(0.0);
    for_tetrahedra(e, corner, i) {
        force += at_corner(corner_forces(e), corner);
        loads += vec2(shear_load(e), load_weight(e));
    }
    set_stress(loads.y > 0.0 ? loads.x / loads.y : 0.0);

    vec x = position(i);
    vec v = vec(0.0);
    if (pinned(i) == 0) {
        v = velocity(i) + world.dt * (force / mass(i) + acceleration(x, velocity(i)));
        fly(x, v, vec(0.0), radius(i), mass(i), 0.0, param.friction, BOUNCE);
    }
    set_position(x);
    set_velocity(v);
}
