// Finds how far to push a particle out of its overlaps, and whom it would collide with.

// What the walls refuse of a pair's push is shared out again, along the axes that are left. Sliding
// out from under a nearly square load opens the gap very slowly, so neither goes further than that.
vec pinned_push(float share_i, float share_j, vec n, vec refused_i, vec refused_j) {
    vec n_i = yielding(n, refused_i);
    vec n_j = yielding(n, refused_j);
    float give = share_i * dot(n_i, n_i) + share_j * dot(n_j, n_j);
    give = max(give, max(share_i * length(n_i), share_j * length(n_j)));
    return dot(refused_i - refused_j, n) * share_i / max(give, 1e-30) * n_i - refused_i;
}

// Corrects the pushes of pinned pairs, and takes those out of `free_pushes`. Few particles are near
// a wall, so this is cheaper as a second walk than as a test in the first.
void lean_on_walls(int i, inout vec pushes, inout vec free_pushes) {
    vec x = position(i);
    float r = radius(i);
    float m = mass(i);
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float reach = r + radius(j);
        float d2 = dot(d, d);
        if (d2 < reach * reach && d2 > 1e-12 * reach * reach) {
            vec n = d * inversesqrt(d2);
            vec overlap = reach * n - d;
            float share_i = mass(j) / (m + mass(j));
            float share_j = m / (m + mass(j));
            vec refused_i = refused(x, r, share_i * overlap);
            vec refused_j = refused(position(j), radius(j), -share_j * overlap);
            if (refused_i != vec(0.0) || refused_j != vec(0.0)) {
                pushes += pinned_push(share_i, share_j, n, refused_i, refused_j);
                free_pushes -= share_i * overlap;
            }
        }
    }
}

void search(int i, bool loads) {
    vec x = position(i);
    vec v = velocity(i);
    float r = radius(i);
    float m = mass(i);
    float two_steps = 2.0 * world.dt;

    vec pushes = vec(0.0);
    int touching = 0;
    float deepest = 0.0;
    float fastest = 0.0;
    bool pressed = false;
    int chosen = -1;
    int twin = -1;
    for_within(j, i, 1.0, 0.0) {
        vec d = separation(x, position(j));
        float reach = r + radius(j);
        float d2 = dot(d, d);
        if (d2 < reach * reach) {
            bool apart = d2 > 1e-12 * reach * reach;
            vec n = apart ? d * inversesqrt(d2) : vec(0.0);
            float depth = reach - dot(d, n);
            // An overlap is shared by inverse mass: w_i / (w_i + w_j) = m_j / (m_i + m_j).
            pushes += mass(j) / (m + mass(j)) * depth * n;
            touching++;
            deepest = max(deepest, depth / (2.0 * min(r, radius(j))));
            twin = apart ? twin : j;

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
    if (loads && touching > 0 && inside_walls(x, r + param.wall_zone) != x) {
        lean_on_walls(i, pushes, free_pushes);
    }

    // Particles at the very same place part along a direction that both agree on.
    if (twin >= 0) {
        vec n = random_direction(min(id(i), id(twin)), max(id(i), id(twin)));
        pushes += mass(twin) / (m + mass(twin)) * (r + radius(twin)) * (id(i) < id(twin) ? n : -n);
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

void find_contacts(int i) { search(i, true); }
void find_contacts_unloaded(int i) { search(i, false); }
