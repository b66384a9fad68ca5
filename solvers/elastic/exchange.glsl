// An extra round of collisions, at the same positions.
void exchange(int i) {
    vec v = velocity(i);
    int j = partner(i);
    if (j >= 0 && partner(j) == i) {
        v += impulse(i, j, contacts(i) + contacts(j), param.wall_zone > 0.0);
    }
    set_velocity(v);
}
