// The closed walls and colliders round a point, for a solver that feels them from a distance.

// Up to three, which face different ways: as many as meet in a corner. Unused ones are not `found`.
struct Surfaces {
    Contact at[3];
};

// It takes the place of a further one that faces its way, or else of the furthest.
void silt_keep_surface(inout Surfaces near, Contact met) {
    int place = 0;
    float worst = -1e38;
    for (int k = 0; k < 3; k++) {
        float rank = dot(near.at[k].normal, met.normal) > 0.6 ? 1e38 : near.at[k].distance;
        place = rank > worst ? k : place;
        worst = max(worst, rank);
    }
    for (int k = 0; k < 3; k++) {
        if (k == place && met.distance < near.at[k].distance) {
            near.at[k] = met;
        }
    }
}

#ifdef SILT_HAS_COLLIDERS
void silt_keep_gap(inout Surfaces near, SiltGap gap, vec4 rotation, int row SILT_ALSO(vec3 flow)) {
    silt_keep_surface(near, Contact(true, gap.width, vec(silt_rotate(rotation, gap.normal)), silt_collider_id(row), row
                                    SILT_ALSO(vec(silt_rotate(rotation, flow)))));
}

// Of a mesh: its nearest point, and each face that p is squarely over. From within a box or cylinder: each side.
void silt_keep_collider(inout Surfaces near, int row, vec x, float reach) {
    SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
    SiltShape shape = silt_shape_of(row);
    vec3 p = silt_unrotate(transform.rotation, silt_vec3(x) - transform.origin + silt_velocity_at(transform, silt_vec3(x), world.dt) * world.dt);
    SiltGap nearest = SiltGap(vec3(0.0), reach, false);
#ifdef SILT_HAS_DEFORMING
    shape = silt_before(shape, world.dt);
    int triangle = -1;
#endif
#ifdef SILT_HAS_MESHES
    if (shape.kind == SILT_MESH) {
        SiltRay ball = silt_ray(p / shape.size, vec3(0.0), reach / abs(shape.size));
        ball.inverse = vec3(1.0);
        for (int node = 0, index = 0; (index = silt_next_triangle(shape, ball, 0.0, node)) >= 0;) {
            SiltGap gap = silt_triangle_gap(silt_triangle_of(shape, index, shape.size), p);
            if (gap.flat_there && gap.width < reach) {
                silt_keep_gap(near, gap, transform.rotation, row SILT_ALSO(silt_flow_under(shape, index, gap, p)));
            } else if (gap.width < nearest.width) {
                nearest = gap;
#ifdef SILT_HAS_DEFORMING
                triangle = index;
#endif
            }
        }
        // An edge is hidden by a nearer face, unless that is on the point's other side.
        vec way = vec(silt_rotate(transform.rotation, nearest.normal));
        for (int k = 0; k < 3; k++) {
            if (near.at[k].silt_row == row && near.at[k].distance <= nearest.width && dot(near.at[k].normal, way) > -0.1) {
                nearest.width = reach;
            }
        }
    }
#endif
    if (shape.kind != SILT_MESH) {
        nearest = silt_convex_gap(shape, p);
        if (shape.side < 0 || (shape.side == 0 && nearest.width < 0.0)) {
            nearest = SiltGap(-nearest.normal, -nearest.width, true);
            for (int axis = 0; axis < DIMENSIONS && shape.kind != SILT_PLANE && shape.rounding == 0.0; axis++) {
                SiltGap side = SiltGap(vec3(0.0), shape.size[axis] - abs(p[axis]), true);
                side.normal[axis] = p[axis] < 0.0 ? 1.0 : -1.0;
                if (DIMENSIONS == 3 && shape.kind == SILT_CYLINDER && axis != 1) {
                    side = silt_reversed(silt_convex_gap(silt_part_of(shape, 1), p), true);
                }
                silt_keep_gap(near, side, transform.rotation, row SILT_ALSO(vec3(0.0)));
            }
        }
    }
    if (nearest.width < reach) {
        silt_keep_gap(near, nearest, transform.rotation, row SILT_ALSO(silt_flow_under(shape, triangle, nearest, p)));
    }
}
#endif

Surfaces silt_surfaces_except(int skipped, vec x, float reach) {
    silt_ask_about(silt_vec3(x), reach, false);
    Surfaces near;
    for (int k = 0; k < 3; k++) {
        near.at[k] = Contact(false, reach, vec(0.0), 0u, SILT_WALL SILT_ALSO(vec(0.0)));
    }
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        vec2 gaps = vec2(x[axis] - world.domain_min[axis], world.domain_max[axis] - x[axis]);
        if (SILT_CLOSED[axis] && min(gaps.x, gaps.y) < reach) {
            near.at[axis].found = true;
            near.at[axis].distance = min(gaps.x, gaps.y);
            near.at[axis].normal[axis] = gaps.x < gaps.y ? 1.0 : -1.0;
        }
    }
#ifdef SILT_HAS_COLLIDERS
    SiltRay ball = silt_ray(silt_vec3(x), vec3(0.0), vec3(reach));
    ball.inverse = vec3(1.0);
    for (int node = 0, row = 0; (row = silt_next_collider(ball, 0.0, node)) >= 0;) {
        if (row != skipped) {
            silt_keep_collider(near, row, x, reach);
        }
    }
#endif
    return near;
}

// Colliders are taken where they start the step, as x is.
Surfaces surfaces_near(vec x, float reach) { return silt_surfaces_except(SILT_WALL, x, reach); }
