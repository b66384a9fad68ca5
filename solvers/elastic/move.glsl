void move(int i) {
    vec x = position(i);
    vec v = velocity(i);
    fly(x, v, radius(i));
    set_position(x);
    set_velocity(v);
}
