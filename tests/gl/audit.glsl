#ifdef KERNEL_stir
// From the time `upset`, which no plan can foresee, some jump anywhere, some swell, some die and some race.
void stir(int i) {
    vec x = position(i) + velocity(i) * world.dt;
    float lot = world.time >= param.upset ? random(id(i), 1u) : 1.0;
    if (lot < 0.002) {
        x = vec(vec3(random(id(i), 2u), random(id(i), 3u), random(id(i), 4u)));
    } else if (lot < 0.02) {
        set_radius(min(1.1 * radius(i), param.largest));
    } else if (lot < 0.022) {
        remove_particle();
    } else if (lot < 0.03) {
        set_velocity(0.3 * random_direction(id(i), 5u));
    }
    set_position(x);
}
#else
// Who is met, in any order. A pair within rounding of touching is left out.
uvec2 term(int i, int j) {
    vec d = separation(position(i), position(j));
    bool touches = length(d) < 0.9999 * (radius(i) + radius(j));
    return touches ? uvec2(1u, (id(j) + 1u) * (id(j) + 1u) * 2654435761u) : uvec2(0u);
}

void audit(int i) {
    uvec2 all = uvec2(0u);
    for (int j = 0; j < silt_count; j++) {
        all += j != i && alive(j) ? term(i, j) : uvec2(0u);
    }
    uvec2 within = uvec2(0u);
    uint order = trace(i);
    int visited = 0;
    bool wrong = false;
    for_within(j, i, 1.0, 0.0) {
        within += term(i, j);
        order = order * 31u + id(j);
        visited++;
        wrong = wrong || !alive(j) || length(separation(position(i), position(j))) > 1.0001 * (radius(i) + radius(j));
    }
    uvec2 walked = uvec2(0u);
    for_neighbors(j, i) {
        walked += term(i, j);
    }
    uvec2 sampled = uvec2(0u);
    for_some_neighbors(j, i, 0) {
        sampled += term(i, j);
    }
    int until_break = 0;
    for_within(j, i, 1.0, 0.0) {
        if (++until_break == 2) {
            break;
        }
    }
    wrong = wrong || within != all || walked != all || sampled != all || until_break != min(visited, 2);
    set_faults(faults(i) + float(wrong));
    set_met(float(all.x));
    set_trace(order);
}
#endif
