// What a kernel may do while its group is coupled with another.

// As for_peers(j, x), it visits each of the peer's particles that is within the coupling's reach of x, and some that are
// further off. In a kernel over the peers it is for_particles_near(i, x), and visits the solver's own.
#define SILT_FOR_AROUND(j, x) for (SiltWalk silt_walk = silt_begin_walk(vec4(silt_vec3(x), 0.0)); silt_next_span(silt_walk);) for (int silt_at = silt_walk.first, j; (silt_walk.inside = silt_at < silt_walk.end); silt_at++) if (!silt_visits(silt_walk, silt_at, -1, j)) {} else

#ifdef SILT_MOVES_PEERS
// These add up, and take effect when the kernel ends, unless the particle is pinned.
void shift_peer(vec travel) { silt_peer_shift += vec4(silt_vec3(travel), 0.0); }
void kick_peer(vec change_of_velocity) { silt_peer_kick += vec4(silt_vec3(change_of_velocity), 0.0); }
void remove_peer() { silt_peer_kick.w = 1.0; }
#endif
