// Finds how far to push a particle out of its overlaps, and whom it would collide with.

// An overlap is shared by inverse mass: w_i / (w_i + w_j) = m_j / (m_i + m_j).
float share_of(int i, int j) { return mass(j) / (mass(i) + mass(j)); }

void find_contacts(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float r = radius(i);

    vec pushes = vec(0.0);
    int touching = 0;
    float deepest = 0.0;
    float fastest = 0.0;
    int chosen = -1;
    int twin = -1;
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float reach = r + radius(j);
        float d2 = dot(d, d);
        if (d2 < reach * reach) {
            bool apart = d2 > 1e-12 * reach * reach;
            vec n = apart ? d * inversesqrt(d2) : vec(0.0);
            float depth = reach - dot(d, n);
            pushes += share_of(i, j) * depth * n;
            touching++;
            deepest = max(deepest, depth / (2.0 * min(r, radius(j))));
            twin = apart ? twin : j;

            float approach = dot(velocity(j) - v, n);
            if (approach > fastest) {
                fastest = approach;
                chosen = j;
            }
        }
    }
    // Particles at the very same place part along a direction that both agree on.
    if (twin >= 0) {
        vec n = random_direction(min(id(i), id(twin)), max(id(i), id(twin)));
        pushes += share_of(i, twin) * (r + radius(twin)) * (id(i) < id(twin) ? n : -n);
    }
    // More than two pushes at full strength would overshoot, and rock a dense packing.
    set_push(pushes * 2.0 / float(max(touching, 2)));
    set_contacts(touching);
    set_overlap(deepest);
    set_partner(chosen);
}
