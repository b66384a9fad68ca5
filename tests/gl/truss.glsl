#if defined(KERNEL_measure_bars)
void measure_bars(int e) {
    ivec4 ends = corners_of_bars(e);
    set_stretch(distance(position(ends.x), position(ends.y)) - rest_length(e));
    set_runs(runs(e) + 1);
}
#elif defined(KERNEL_gather)
// The sum depends on the order, and on which corner the particle is.
void gather(int i) {
    float total = 0.0;
    uint trace = 0u;
    for_bars(e, end, i) {
        total += stretch(e);
        trace = trace * 31u + uint(2 * e + end) + (corners_of_bars(e)[end] == i ? 1u : 1000u);
    }
    set_load(total);
    set_order(trace);
    set_age_of_bars(0);
    for_bars(e, end, i) {
        set_age_of_bars(runs(e));
        break;
    }
}
#elif defined(KERNEL_drift)
void drift(int i) { set_position(position(i) + velocity(i) * world.dt); }
#elif defined(KERNEL_take_change)
void take_change(int i) { set_velocity(velocity(i) + change(i)); }
#elif defined(KERNEL_count_near)
void count_near(int i) {
    int within = 0;
    for_within(j, i, 1.0, 0.0) {
        within += int(id(j)) + 1;
    }
    int walked = 0;
    for_neighbors(j, i) {
        vec d = separation(position(i), position(j));
        walked += dot(d, d) < (radius(i) + radius(j)) * (radius(i) + radius(j)) ? int(id(j)) + 1 : 0;
    }
    set_near(within == walked ? within : -1);
}
#else

// Each pair within reach trades a share of its relative velocity, split among the partners of both.
vec impulse(int i, int j, float partners_of_i, float partners_of_j) {
    float reduced = 1.0 / (partners_of_i / mass(i) + partners_of_j / peer_mass(j));
    return 0.5 * reduced * (peer_velocity(j) - velocity(i));
}

bool meet(int i, int j) { return length(separation(position(i), peer_position(j))) < param.range; }

#if defined(KERNEL_count_peers)
void count_peers(int i) {
    float count = 0.0;
    float tint = 0.0;
    for_peers(j, position(i)) {
        count += float(meet(i, j));
#ifdef PEER_HAS_viscosity
        tint = max(tint, peer_viscosity(j));
#endif
    }
    set_partners(count);
    set_seen(tint);
}
#elif defined(KERNEL_count_own)
void count_own(int j) {
    float count = 0.0;
    for_particles_near(i, peer_position(j)) {
        count += float(meet(i, j));
    }
    set_their_partners(count);
}
#elif defined(KERNEL_find_change)
void find_change(int i) {
    vec total = vec(0.0);
    for_peers(j, position(i)) {
        total += meet(i, j) ? impulse(i, j, partners(i), their_partners(j)) : vec(0.0);
    }
    set_change(total / mass(i));
}
#elif defined(KERNEL_drag_peers)
void drag_peers(int j) {
    for_particles_near(i, peer_position(j)) {
        kick_peer(meet(i, j) ? -impulse(i, j, partners(i), their_partners(j)) / peer_mass(j) : vec(0.0));
    }
    shift_peer(peer_is_pinned(j) ? vec(0.0) : param.shift);
}
#endif
#endif
