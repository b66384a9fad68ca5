// Asks the colliders about a particle's place and path, and leaves it where it is.
void query(int i) {
    set_gap(nearest_collider(position(i), 1e6).distance);
    set_share(sweep(position(i), velocity(i), radius(i)).distance);
}
