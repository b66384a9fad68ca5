// Implicit viscosity, with the whole stress tensor, so that a free surface bears no shear and a lump may turn
// (Batty and Bridson 2008). Stretching is found at a cell's centre, and shear on its lower edges. Each counts by
// the least mass among its faces, which bounds the eigenvalues for Chebyshev's iteration. See flip_schedule.c.

// The edge that axes a and b share. In 2D there is one.
int edge_of(int a, int b) { return DIMENSIONS == 2 ? 0 : 3 - a - b; }

#if defined(KERNEL_weigh_stresses) || defined(KERNEL_apply_viscosity)
// From a face to the nearest solid, in cells.
float face_gap(int n, int a) {
    vec cell = vec(node_cell(n)) + 0.5 - 0.5 * vec(axis_step(a));
    vec to_walls = min(cell, vec(lattice_cells) - cell) + 1e3 * (1.0 - param.closed);
    float gap = min(min(to_walls.x, to_walls.y), min(to_walls[DIMENSIONS - 1], 0.5 * (gap_at(n) + gap_at(below(n, a)))));
    return !node_exists(n) ? SOLID_REACH : openness(n)[a] == 0.0 && gap_at(n) < 0.5 ? min(gap, 0.0) : gap;
}

// The liquid's share of the room round a face that is so far from a solid.
float face_mass(int n, int a, float gap) {
    float hidden = 1.0 - clamp(gap, 0.0, 1.0);
    return weight(n)[a] / (1.0 - 0.5 * hidden * hidden);
}

Contact holder_of(int n) { return contact_with(gap_at(n) < 1.0 ? solid(n) : 0u, away(n)); }

float grip_at(int n) { return 1.0 - max(properties_of(holder_of(n)).slip, 0.0); }
#endif

#ifdef KERNEL_weigh_stresses
// For two faces side by side: their least mass, and how much a solid that holds one of them adds to their shear.
vec2 weigh_pair(int n, int m, int a) {
    vec2 gaps = vec2(face_gap(n, a), face_gap(m, a));
    vec2 masses = mix(vec2(1e3), vec2(face_mass(n, a, gaps.x), face_mass(m, a, gaps.y)), greaterThan(gaps, vec2(0.0)));
    float free_gap = max(gaps.x, gaps.y);
    bool held = free_gap > 0.0 && min(gaps.x, gaps.y) <= 0.0;
    return vec2(min(masses.x, masses.y), held ? grip_at(n) / max(free_gap / abs(gaps.x - gaps.y), 0.4) : -1.0);
}

void weigh_stresses(int n) {
    vec stretches = vec(0.0);
    vec shears = vec(0.0);
    vec yields = vec(0.0);
    vec start = former(n);
    vec centre = node_position(n);
    for_axes(a) {
        stretches[a] = weigh_pair(n, above(n, a), a).x;
        for (int b = a + 1; b < DIMENSIONS; b++) {
            vec2 first = weigh_pair(n, below(n, b), a);
            vec2 second = weigh_pair(n, below(n, a), b);
            float hold = max(first.y, second.y);
            shears[edge_of(a, b)] = min(first.x, second.x) * (hold < 0.0 ? 1.0 : hold);
        }
        if (face_gap(n, a) > 0.0) {
            yields[a] = ratio(1.0, face_mass(n, a, face_gap(n, a)));
        } else {
            vec x = face_position(centre, a);
            start[a] = (velocity_of_solid(holder_of(n), x) + trial_velocity(holder_of(n), x))[a];
        }
    }
    set_stretch_weight(stretches * vec(lessThan(stretches, vec(100.0))));
    set_shear_weight(shears * vec(lessThan(shears, vec(100.0))));
    set_mobility(yields);
    set_iterate(start);
}
#else
// The divergence of the stress on each face, over the viscosity.
vec viscous_force(int n) {
    vec force = vec(0.0);
    vec h = lattice_spacing;
    for_axes(a) {
        int back = below(n, a);
        float own = iterate(n)[a];
        force[a] = 2.0 * (stretch_weight(n)[a] * (iterate(above(n, a))[a] - own) - stretch_weight(back)[a] * (own - iterate(back)[a])) / (h[a] * h[a]);
        for (int turn = 1; turn < DIMENSIONS; turn++) {
            int b = (a + turn) % DIMENSIONS;
            int up = above(n, b);
            int up_back = node_near(n, axis_step(b) - axis_step(a));
            float lower = (own - iterate(below(n, b))[a]) / h[b] + (iterate(n)[b] - iterate(back)[b]) / h[a];
            float upper = (iterate(up)[a] - own) / h[b] + (iterate(up)[b] - iterate(up_back)[b]) / h[a];
            force[a] += (shear_weight(up)[edge_of(a, b)] * upper - shear_weight(n)[edge_of(a, b)] * lower) / h[b];
        }
    }
    return force;
}
#endif

#ifdef KERNEL_iterate_viscosity
void iterate_viscosity(int n) {
    vec left = flow(n) - iterate(n) + param.diffusion * mobility(n) * viscous_force(n);
    vec move = param.stride_gain * stride(n) + param.residual_gain * left * vec(greaterThan(mobility(n), vec(0.0)));
    set_stride(move);
    set_iterate(iterate(n) + move);
}
#endif

#ifdef KERNEL_apply_viscosity
// On a face that a solid holds, the velocity that falls to the solid's at its surface.
float ghost_velocity(int n, int a) {
    float gap = face_gap(n, a);
    float free_gap = 0.0;
    float free_velocity = iterate(n)[a];
    for (int k = 2; k < 2 * DIMENSIONS; k++) {
        int m = node_near(n, (2 * (k & 1) - 1) * axis_step((a + k / 2) % DIMENSIONS));
        if (face_gap(m, a) > free_gap && weight(m)[a] > 0.0) {
            free_gap = face_gap(m, a);
            free_velocity = iterate(m)[a];
        }
    }
    return mix(iterate(n)[a], free_velocity, max(gap / max(free_gap, 0.4), -1.0));
}

// A solid is dragged by the stress on the faces that it holds. It answers as if it had the mass of the liquid that
// viscosity ties to it in a step, if that is more than its own.
void apply_viscosity(int n) {
    vec held = vec(0.0);
    vec v = iterate(n);
    for_axes(a) {
        if (face_gap(n, a) <= 0.0) {
            held[a] = 1.0;
            v[a] = mix(flow(n)[a], ghost_velocity(n, a), grip_at(n));
        }
    }
    set_flow(v);

    float cell_mass = param.rest_density * product_of(lattice_spacing);
    vec drag = cell_mass * param.diffusion * held * viscous_force(n);
    if (drag != vec(0.0)) {
        float spread = param.diffusion / (param.cell * param.cell);
        press(holder_of(n), node_position(n), cell_mass * min(2.0 * spread, 2.0 * sqrt(spread) + 0.2 * spread), drag, vec(0.0));
    }
}
#endif
