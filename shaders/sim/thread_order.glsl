// Threads run in step, so one particle that goes deep into a mesh's hierarchy holds up all those beside
// it. This lists such particles first, and the others from the end. Their order is left to chance, which
// cannot show: each still reads the same state, and writes its own slot.

#define slots silt_args.x

#define NODE_BUDGET silt_args.y

shared uint in_group[2], before_group[2];

// A guess, by whether a short walk gets through the hierarchies.
bool is_slow(int i) {
    vec3 x = silt_vec3(position(i));
    vec3 travel = silt_vec3(velocity(i)) * world.dt;
    SiltRay path = silt_ray(x, travel, vec3(radius(i)));
    int left = NODE_BUDGET;
    for (int at = 0, row = 0; left > 0 && (row = silt_next_collider(path, 1.0, at)) >= 0;) {
        SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
        SiltShape shape = silt_shape_of(row);
        SiltRay ray = silt_ray(silt_unrotate(transform.rotation, x - transform.origin) / shape.size,
                               silt_unrotate(transform.rotation, travel) / shape.size, radius(i) / abs(shape.size));
        for (int node = 0; left > 0 && node < 2 * shape.triangles - 1; left--) {
            uvec4 low = silt_geometry(shape.at + 2 * node);
            uvec4 high = silt_geometry(shape.at + 2 * node + 1);
            bool met = silt_ray_meets(ray, 1.0, low, high);
            node = met ? node + 1 : int(low.w);
            left = met && int(high.w) >= 0 ? 0 : left;
        }
    }
    return left <= 0;
}

void silt_run(int i) {
    uint thread = gl_LocalInvocationIndex;
    if (thread < 2u) {
        in_group[thread] = 0u;
    }
    memoryBarrierShared();
    barrier();
    int kind = i < slots && alive(i) && is_slow(i) ? 0 : 1;
    uint rank = i < slots ? atomicAdd(in_group[kind], 1u) : 0u;
    memoryBarrierShared();
    barrier();
    if (thread < 2u) {
        before_group[thread] = atomicAdd(taken[thread], in_group[thread]);
    }
    memoryBarrierShared();
    barrier();
    if (i < slots) {
        rank += before_group[kind];
        order[kind == 0 ? rank : uint(slots) - 1u - rank] = uint(i);
    }
}
