// The quadratic B-spline, of an offset in cells.
float weight(vec to_node) {
    vec d = abs(to_node);
    vec w = mix(0.75 - d * d, 0.5 * (1.5 - d) * (1.5 - d), greaterThan(d, vec(0.5)));
    return w.x * w.y * (DIMENSIONS == 3 ? w[DIMENSIONS - 1] : 1.0);
}

#if defined(KERNEL_spread)
void spread(int i, vec to_node) {
    float m = weight(to_node) * mass(i);
    float pressure = param.sound_speed * param.sound_speed * compression(i); // over the density
    add_node_mass(m);
    add_momentum(m * (velocity(i) + gradient(i) * (to_node * lattice_spacing) + 4.0 * world.dt * pressure * to_node / lattice_spacing));
}
#elif defined(KERNEL_accelerate)
void accelerate(int n) {
    vec x = node_position(n);
    vec v = momentum(n) / max(node_mass(n), 1e-30);
    v += world.dt * acceleration(x, v);
    vec out_of_solids = inside_walls(push_out(x, 0.0), 0.0) - x;
    set_flow(v - out_of_solids * min(dot(v, out_of_solids), 0.0) / max(dot(out_of_solids, out_of_solids), 1e-30));
}
#else
void advance(int i) {
    vec v = vec(0.0);
    mat slope = mat(0.0);
    float swelling = 0.0;
    for (int k = 0; k < NEAR_NODES; k++) {
        vec to_node = offset_to_node(position(i)) + vec(near_step(k));
        vec share = weight(to_node) * flow(node_near(node_at(position(i)), near_step(k)));
        v += share;
        slope += outerProduct(share, 4.0 * to_node / lattice_spacing);
        swelling += dot(share, 4.0 * to_node / lattice_spacing);
    }
    set_position(slide(position(i), world.dt * v, radius(i)));
    set_velocity(v);
    set_gradient(slope);
    set_compression(max(compression(i) - world.dt * swelling * (1.0 - compression(i)), 0.0));
}
#endif
