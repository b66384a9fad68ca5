// Particles under pressure settle into a packing that bears shear, as grains do. Its stress is p M, with
//
//     M = sum_j V_j F d d^T,
//
// where a liquid's would be p I. That is a yield stress of about a hundredth of the pressure, enough to
// hold up a body that is a little denser, or to stall a slow slump. These two kernels cancel the part of M
// that has no trace, which to first order is the gradient correction of Bonet and Lok 1999.

#ifdef KERNEL_measure_jamming
// Near a surface, M is lopsided only because neighbours are missing.
void measure_jamming(int i) {
    vec x = position(i);
    vec diagonal = vec(0.0);
    vec shear = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float weight = volume_of(radius(j)) * F(d);
        diagonal += weight * d * d;
        shear += weight * shear_of(d);
    }
    float mean = dot(diagonal, vec(1.0)) / float(DIMENSIONS);
    Surfaces near = surfaces_near(x, param.reach);
    float gap = min(near.at[0].distance, min(near.at[1].distance, near.at[2].distance));
    float in_bulk = smoothstep(0.85, 0.95, mean) * smoothstep(param.reach - param.pitch, param.reach - 0.5 * param.pitch, gap);
    set_jam_diagonal(in_bulk * pressure(i) * (diagonal - mean));
    set_jam_shear(in_bulk * pressure(i) * shear);
}
#else
void relieve_jamming(int i) {
    vec x = position(i);
    vec force = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        force -= volume_of(radius(j)) * F(d) * symmetric_times(jam_diagonal(i) + jam_diagonal(j), jam_shear(i) + jam_shear(j), d);
    }
    set_velocity(velocity(i) + force / inertia_of(rest_density(i)) * world.dt);
}
#endif
