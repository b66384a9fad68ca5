void integrate(int i) {
    vec x = position(i);
    vec v = velocity(i);
    fly(x, v, acceleration(x, v), radius(i), mass(i), param.restitution, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
