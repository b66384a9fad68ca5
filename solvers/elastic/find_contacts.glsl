// Particles at the very same place part along a direction that both agree on.
vec parting(int i, int j) {
    vec n = random_direction(min(id(i), id(j)), max(id(i), id(j)));
    return id(i) < id(j) ? n : -n;
}

void find_contacts(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float r = radius(i);
    float m = mass(i);

    vec pushes = vec(0.0);
    float contacts = 0.0;
    float deepest = 0.0;
    float fastest = 0.0;
    int chosen = -1;
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float reach = r + radius(j);
        float d2 = dot(d, d);
        if (d2 >= reach * reach) {
            continue;
        }
        bool apart = d2 > 1e-12 * reach * reach;
        vec n = apart ? d * inversesqrt(d2) : parting(i, j);
        float depth = reach - dot(d, n);

        // The overlap is shared by inverse mass: w_i / (w_i + w_j) = m_j / (m_i + m_j).
        pushes += n * depth * mass(j) / (m + mass(j));
        contacts += 1.0;
        deepest = max(deepest, depth / (2.0 * min(r, radius(j))));

        float approach = dot(velocity(j) - v, n);
        if (apart && approach > fastest) {
            fastest = approach;
            chosen = j;
        }
    }
    // More than two pushes at full strength would overshoot, and rock a dense packing.
    set_push(pushes * 2.0 / max(contacts, 2.0));
    set_overlap(deepest);
    set_partner(chosen);
}
