// Lists the particles that asked about some space with a collider in it. Their order is left to chance, which
// cannot show: each still reads the same state, and writes its own slot.

#define NODE_BUDGET silt_args.x
#define TURN silt_args.y // which of two extents this run has; the other is emptied for the next

#ifdef SILT_HAS_MESHES
bool may_meet_mesh(SiltShape shape, vec3 middle, vec3 half_path, float reach) {
    SiltRay ray = silt_ray((middle - half_path) / shape.size, 2.0 * half_path / shape.size, (reach - length(half_path)) / abs(shape.size));
    int left = NODE_BUDGET;
    for (int node = 0; left > 0 && node < 2 * shape.triangles - 1; left--) {
        uvec4 low = silt_geometry(shape.at + 2 * node);
        uvec4 high = silt_geometry(shape.at + 2 * node + 1);
        bool met = silt_ray_meets(ray, 1.0, low, high);
        node = met ? node + 1 : int(low.w);
        left = met && int(high.w) >= 0 ? 0 : left;
    }
    return left <= 0;
}
#endif

// At any time in the step. See silt_ask_about for the sign of the radius.
bool may_meet(int row, vec4 space, vec3 half_path) {
    SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
    SiltShape shape = silt_shape_of(row);
    vec3 p = silt_unrotate(transform.rotation, space.xyz - transform.origin);
    float arm = length(p) + abs(space.w);
    float shift = length(transform.velocity) * world.dt;
    float reach = abs(space.w) + shift + length(transform.spin) * world.dt * (arm + shift) + 1e-6 * arm;
#ifdef SILT_HAS_MESHES
    if (shape.kind == SILT_MESH) {
        return (space.w < 0.0 && shape.side != 0) || may_meet_mesh(shape, p, silt_unrotate(transform.rotation, half_path), reach);
    }
#endif
    float width = silt_convex_gap(shape, p).width;
    return (shape.side == 0 ? abs(width) : float(shape.side) * width) <= reach;
}

bool may_meet_collider(vec4 space, vec3 half_path) {
    bool met = abs(space.w) >= SILT_EVERYWHERE;
    SiltRay ball = silt_ray(space.xyz, vec3(0.0), vec3(abs(space.w)));
    ball.inverse = vec3(1.0);
    int node = 0;
    do {
        int row = silt_next_collider(ball, 0.0, node);
        met = met || (row >= 0 && may_meet(row, space, half_path));
    } while (!met && silt_has_colliders_left(node));
    return met;
}

void silt_run(int i) {
    float radius = uintBitsToFloat(packed_ball(i).x);
    vec4 packed_offset = unpackSnorm4x8(packed_ball(i).y);
    vec3 offset = abs(radius) * packed_offset.xyz;
    // Rounding may have moved the far end of a path by twice what it moved the centre.
    vec4 space = vec4(silt_vec3(vec(place(i))) + offset, 1.015 * radius);
    if (radius != 0.0 && may_meet_collider(space, packed_offset.w * offset)) {
        uint at;
        SILT_APPEND(extent[TURN], at)
        near[at] = uint(i);
    }
    if (i == 0) {
        extent[1 - TURN] = uvec4(0u);
    }
}
