// Removes the particles that touch a collider that removes. A solver may bounce a particle within a step, so its path
// is followed both ahead from where it starts and back from where it ends, each as far as the first thing in the way.

bool silt_removes(int row) { return row >= 0 && silt_words(SILT_COLLIDERS, row, 8).w != 0u; }

#ifdef KERNEL_drain_ahead
void drain_ahead(int i) {
    vec travel = velocity(i) * world.dt;
    if (silt_removes(silt_sweep(silt_vec3(position(i)), silt_vec3(travel), radius(i), world.dt).row)) {
        remove_particle();
    }
}
#else
bool silt_touches_remover(vec3 x, float r) {
    bool touches = false;
    SiltRay ball = silt_ray(x, vec3(0.0), vec3(r));
    ball.inverse = vec3(1.0);
    for (int node = 0, row = 0; !touches && (row = silt_next_collider(ball, 0.0, node)) >= 0;) {
        if (silt_removes(row)) {
            SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
            touches = silt_gap(silt_shape_of(row), silt_unrotate(transform.rotation, x - transform.origin), r).width < r;
        }
    }
    return touches;
}

// One that moves was not in that place when the particle was, so only the look ahead counts for it.
void silt_drain(int i, float flown) {
    vec3 x = silt_vec3(position(i));
    int row = silt_sweep(x, silt_vec3(-flown * velocity(i)), radius(i), 0.0).row;
    bool crossed = silt_removes(row) && silt_velocity_at(silt_transform_hit(row), x, 0.0) == vec3(0.0);
    if (crossed || silt_touches_remover(x, radius(i) + silt_slop(x, radius(i)))) {
        remove_particle();
    }
}
#endif

#ifdef KERNEL_drain_behind
void drain_behind(int i) { silt_drain(i, world.dt); }
#endif

#ifdef KERNEL_drain_since_birth
void drain_since_birth(int i) { silt_drain(i, min(age(i), world.dt)); }
#endif
