// Hard discs and spheres.
//
// A particle that summed the impulses of all its contacts would gain or lose energy, since each was
// worked out as if it were the only one. So each particle chooses the neighbour that approaches it
// fastest, and only a pair that chose each other collides. Every collision is then a true two-body
// one, which conserves momentum, and at restitution 1 energy, to rounding.
//
// A particle among far smaller ones is struck several times in a step. It is a hub, and those that
// chose it are its spokes. Their collisions are solved together, which conserves the same.

// The part of a move that the walls block.
vec blocked(vec x, float r, vec move) { return x + move - inside_walls(x + move, r); }

// A particle with no room for its share of an overlap is pinned. On that axis the wall takes the
// load, as if the particle were infinitely heavy; on the others it still slides. This is the part
// of the normal n along which it gives way.
vec free_normal(vec n, vec blocked_move) { return n * (1.0 - abs(sign(blocked_move))); }
