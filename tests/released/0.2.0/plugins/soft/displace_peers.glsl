// Removes another group's particles from within a body as it starts, when each of its own still stands for a cube along
// the axes. Those inside it reach further, since a fill's cells may be oblong.

void displace_peers(int j) {
    for_particles_near(i, peer_position(j)) {
        vec d = abs(separation(peer_position(j), position(i)));
        float width = pow(volume(i), 1.0 / float(DIMENSIONS));
        bool within = all(lessThan(d, vec((rest_area(i) == vec(0.0) ? 0.8 : 0.52) * width)));
        if (within && alive(i) && body(i) != 0u) {
            remove_peer();
        }
    }
}
