// Half a kick and a drift, then the new pull and the other half kick.

#ifdef KERNEL_drift
void drift(int i) {
    vec x = position(i);
    vec v = velocity(i) + 0.5 * world.dt * pull(i);
    fly(x, v, acceleration(x, v), radius(i), mass(i), 1.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
#else
shared vec places[WORKGROUP_SIZE];
shared vec2 bodies[WORKGROUP_SIZE]; // G m, and the radius

// A kernel that reads `workgroup` runs in every invocation, even one with no particle, so that all
// reach each barrier. Each fetches one body of a tile, and then all use the whole tile.
void attract(int i) {
    int own = int(gl_LocalInvocationIndex);
    vec x = position(i);
    float r = radius(i);
    float gm = param.constant * mass(i);
    vec a = vec(0.0);
    float depth = 0.0;
    float haste2 = 0.0;
    for (int first = 0; first < slot_count; first += WORKGROUP_SIZE) {
        int fetched = first + own;
        places[own] = alive(fetched) ? position(fetched) : vec(0.0);
        bodies[own] = alive(fetched) ? vec2(param.constant * mass(fetched), radius(fetched)) : vec2(0.0);
        memoryBarrierShared();
        barrier();
        int count = alive(i) ? min(slot_count - first, WORKGROUP_SIZE) : 0;
        for (int k = 0; k < count; k++) {
            vec d = separation(places[k], x);
            float soft = param.softening * 0.5 * (r + bodies[k].y);
            float squared = dot(d, d) + soft * soft;
            float near = first + k != i && bodies[k].x > 0.0 && squared > 0.0 ? inversesqrt(squared) : 0.0;
            a += bodies[k].x * near * near * (near * d);
            depth += bodies[k].x * near;
            haste2 = max(haste2, (gm + bodies[k].x) * near * near * near);
        }
        memoryBarrierShared();
        barrier();
    }
    set_velocity(velocity(i) + 0.5 * world.dt * a);
    set_pull(a);
    set_potential(-0.5 * mass(i) * depth);
    set_haste(sqrt(haste2));
}
#endif
