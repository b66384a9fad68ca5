// Leapfrog: half a kick and a drift, then the new pull and the other half kick.

#ifdef KERNEL_kick_drift
void kick_drift(int i) {
    vec x = position(i);
    vec v = velocity(i) + 0.5 * world.dt * pull(i);
    fly(x, v, acceleration(x, v), radius(i), mass(i), 1.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
#else
shared vec tile_positions[WORKGROUP_SIZE];
shared vec2 tile_bodies[WORKGROUP_SIZE]; // G m, and the radius

// A kernel that reads `workgroup` runs in every invocation, even one with no particle, so that all
// reach each barrier. Each fetches one body of a tile, and then all use the whole tile.
void force_kick(int i) {
    int lane = int(gl_LocalInvocationIndex);
    vec x = position(i);
    float r = radius(i);
    float gm = param.constant * mass(i);
    vec a = vec(0.0);
    float phi = 0.0;
    float omega2 = 0.0;
    for (int first = 0; first < slot_count; first += WORKGROUP_SIZE) {
        int fetched = first + lane;
        tile_positions[lane] = alive(fetched) ? position(fetched) : vec(0.0);
        tile_bodies[lane] = alive(fetched) ? vec2(param.constant * mass(fetched), radius(fetched)) : vec2(0.0);
        memoryBarrierShared();
        barrier();
        int count = alive(i) ? min(slot_count - first, WORKGROUP_SIZE) : 0;
        for (int k = 0; k < count; k++) {
            vec d = separation(tile_positions[k], x);
            float epsilon = param.softening * 0.5 * (r + tile_bodies[k].y);
            float r2 = dot(d, d) + epsilon * epsilon;
            float inverse_r = first + k != i && tile_bodies[k].x > 0.0 && r2 > 0.0 ? inversesqrt(r2) : 0.0;
            a += tile_bodies[k].x * inverse_r * inverse_r * (inverse_r * d);
            phi += tile_bodies[k].x * inverse_r;
            omega2 = max(omega2, (gm + tile_bodies[k].x) * inverse_r * inverse_r * inverse_r);
        }
        memoryBarrierShared();
        barrier();
    }
    set_velocity(velocity(i) + 0.5 * world.dt * a);
    set_pull(a);
    set_potential(-0.5 * mass(i) * phi);
    set_haste(sqrt(omega2));
}
#endif
