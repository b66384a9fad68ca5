// Finds how far to push a particle out of its overlaps, and whom it would collide with.

// What the walls block of a pair's push is shared out again, along the axes that are left. Sliding
// out from under a nearly square load opens the gap very slowly, so neither goes further than that.
vec pinned_push(float share_i, float share_j, vec n, vec blocked_i, vec blocked_j) {
    vec n_i = free_normal(n, blocked_i);
    vec n_j = free_normal(n, blocked_j);
    float inverse_mass = share_i * dot(n_i, n_i) + share_j * dot(n_j, n_j);
    inverse_mass = max(inverse_mass, max(share_i * length(n_i), share_j * length(n_j)));
    return dot(blocked_i - blocked_j, n) * share_i / max(inverse_mass, 1e-30) * n_i - blocked_i;
}

// Corrects the pushes of pinned pairs, and takes those out of `free_pushes`. Few particles are near
// a wall, so this is cheaper as a second walk than as a test in the first.
void correct_pinned_pairs(int i, inout vec pushes, inout vec free_pushes) {
    vec x = position(i);
    float r = radius(i);
    float m = mass(i);
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float radii = r + radius(j);
        float d2 = dot(d, d);
        if (d2 < radii * radii && d2 > 1e-12 * radii * radii) {
            vec n = d * inversesqrt(d2);
            vec overlap = radii * n - d;
            float share_i = mass(j) / (m + mass(j));
            float share_j = m / (m + mass(j));
            vec blocked_i = blocked(x, r, share_i * overlap);
            vec blocked_j = blocked(position(j), radius(j), -share_j * overlap);
            if (blocked_i != vec(0.0) || blocked_j != vec(0.0)) {
                pushes += pinned_push(share_i, share_j, n, blocked_i, blocked_j);
                free_pushes -= share_i * overlap;
            }
        }
    }
}

void detect(int i, bool loads) {
    vec x = position(i);
    vec v = velocity(i);
    float r = radius(i);
    float m = mass(i);
    float two_steps = 2.0 * world.dt;

    vec pushes = vec(0.0);
    int touching = 0;
    float deepest = 0.0;
    float widest = r;
    float fastest = 0.0;
    bool pressed = false;
    int chosen = -1;
    int coincident = -1;
    for_within(j, i, 1.0, 0.0) {
        vec d = separation(x, position(j));
        float radii = r + radius(j);
        float d2 = dot(d, d);
        if (d2 < radii * radii) {
            bool distinct = d2 > 1e-12 * radii * radii;
            vec n = distinct ? d * inversesqrt(d2) : vec(0.0);
            float depth = radii - dot(d, n);
            // An overlap is shared by inverse mass: w_i / (w_i + w_j) = m_j / (m_i + m_j).
            pushes += mass(j) / (m + mass(j)) * depth * n;
            touching++;
            widest = max(widest, radius(j));
            deepest = max(deepest, depth / (2.0 * min(r, radius(j))));
            coincident = distinct ? coincident : j;

            // Deeper than one step's flight can explain: something presses the pair together.
            vec u = velocity(j) - v;
            pressed = pressed || depth * depth > dot(u, u) * two_steps * two_steps;

            float approach = dot(u, n);
            if (approach > fastest) {
                fastest = approach;
                chosen = j;
            }
        }
    }
    vec free_pushes = pushes;
    // A neighbour that is pinned lies within its diameter of the wall.
    if (loads && touching > 0 && inside_walls(x, r + 2.0 * widest) != x) {
        correct_pinned_pairs(i, pushes, free_pushes);
    }

    // Particles at the very same place part along a direction that both agree on.
    if (coincident >= 0) {
        vec n = random_direction(min(id(i), id(coincident)), max(id(i), id(coincident)));
        pushes += mass(coincident) / (m + mass(coincident)) * (r + radius(coincident)) * (id(i) < id(coincident) ? n : -n);
    }
    // More than two pushes at full strength would overshoot, and rock a dense packing.
    set_push(pushes * 2.0 / float(max(touching, 2)));
    set_contacts(touching);
    set_overlap(deepest);
    set_partner(chosen);
    if (loads) {
        set_traded(dot(world.gravity, free_pushes));
        set_loaded(int(pressed || touching >= 2));
    }
}

void find_contacts(int i) { detect(i, true); }
void find_contacts_unloaded(int i) { detect(i, false); }
