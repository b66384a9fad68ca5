// Kernels whose every result the tests can work out for themselves.

#if defined(KERNEL_spread)
float weight(vec to_node) {
    vec d = abs(to_node);
    vec w = mix(0.75 - d * d, 0.5 * (1.5 - d) * (1.5 - d), greaterThan(d, vec(0.5)));
    return w.x * w.y * (DIMENSIONS == 3 ? w[DIMENSIONS - 1] : 1.0);
}

void spread(int i, vec to_node) {
    add_node_mass(weight(to_node) * mass(i));
    add_momentum(weight(to_node) * mass(i) * velocity(i));
    add_moment(weight(to_node) * mass(i) * to_node);
}
#elif defined(KERNEL_survey)
void survey(int n) {
    float count = 0.0;
    for_particles_in(j, n) {
        count += 1.0;
        reduce_astray(length(offset_to_node(position(j)) * lattice_spacing + position(j) - node_position(n)));
    }
    set_held(count);
    reduce_listed(count);
    reduce_total_mass(node_mass(n));
    reduce_total_moment(moment(n).y);
}
#elif defined(KERNEL_coarsen)
void coarsen(int n) {
    float sum = 0.0;
    for (int k = 0; k < CHILDREN; k++) {
        sum += finer_held(child_of(n, k));
    }
    set_held(sum);
}
#elif defined(KERNEL_look_round)
void look_round(int n) {
    float sum = 0.0;
    for (int k = 0; k < NEAR_NODES; k++) {
        sum += held(node_near(n, near_step(k)));
    }
    set_nearby(sum);
}
#elif defined(KERNEL_hand_down)
void hand_down(int n) { set_nearby(coarser_nearby(parent_of(n))); }
#endif

#ifdef KERNEL_read_back
void read_back(int i) {
    int n = node_at(position(i));
    set_found_mass(node_mass(n));
    set_found_flow(momentum(n) / node_mass(n));
    set_found_nearby(nearby(n));
    set_turned(turned(i) + outerProduct(position(i), velocity(i)));
    set_turned_back(turned(i) * vec(vec3(1.0, 10.0, 100.0)));
    reduce_slowest(length(velocity(i)));
}
#endif

#ifdef KERNEL_fly_on
void fly_on(int i) { set_position(position(i) + world.dt * velocity(i)); }
#endif

#ifdef KERNEL_keep_count
void keep_count(int n) {
    if (n > 0) {
        set_tally_of(tally_of(n) + n);
    }
    reduce_counted(float(tally_of(n)) + listed() - previous_listed());
}
#endif

#ifdef KERNEL_try_push
void try_push(int n) {
    set_trial_impulse(nearest_collider(node_position(n), 10.0), node_position(n), momentum(n));
}
#endif

#ifdef KERNEL_push
void push(int n) {
    Contact body = nearest_collider(node_position(n), 10.0);
    press(body, node_position(n) + body.distance * body.normal, 0.0, momentum(n), vec(0.0));
    reduce_answer(trial_velocity(body, properties_of(body).position + vec(vec3(0.0, 1.0, 0.0))).x);
}
#endif
