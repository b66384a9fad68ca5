// Cells that divide, and froth that a peer sheds.

#ifdef KERNEL_decide
void decide(int i) { set_children(children(i) + id(i) % 3u); }
#endif

#ifdef KERNEL_divide
void divide(int parent, int nth) {
    set_position(position(parent) + vec(vec3(0.001 * float(nth + 1), 0.0, 0.0)));
    set_mother(id(parent));
}
#endif

// One for each of the four neighbours that a particle of a square lattice lacks.
#ifdef KERNEL_find_edges
void find_edges(int j) {
    uint missing = 5u;
    for_peers(k, peer_position(j)) {
        missing -= uint(distance(peer_position(k), peer_position(j)) < 2.2 * peer_radius(j));
    }
    set_shed(missing);
}
#endif

#ifdef KERNEL_froth
void froth(int parent, int nth) {
    set_mother(peer_id(parent));
    set_lifetime(1.0);
}
#endif
