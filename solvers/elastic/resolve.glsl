// The step's last round of collisions, and the removal of overlaps.
void resolve(int i) {
    vec x = inside_walls(position(i) + push(i), radius(i));
    vec v = velocity(i);
    int j = partner(i);
    if (j >= 0 && partner(j) == i) {
        v += impulse(i, j);
    }
    if (param.moves_on) {
        fly(x, v, radius(i));
    }
    set_position(x);
    set_velocity(v);
}
