// What a kernel that reads `colliders` may ask of them and of the closed walls.

// What a kernel learns of a wall or collider.
struct Contact {
    bool found;
    float distance; // to the surface, or for a sweep the share of the path before it
    vec normal;     // away from the surface
    uint collider;  // its id; 0 for a wall
    int silt_row;
#ifdef SILT_HAS_DEFORMING
    vec silt_flow; // what deformation adds to the surface's velocity there
#endif
};

uint silt_collider_id(int row) {
#ifdef SILT_HAS_COLLIDERS
    return row < 0 ? 0u : silt_words(SILT_COLLIDERS, row, 0).w;
#else
    return 0u;
#endif
}

SiltTransform silt_transform_hit(int row) {
#ifdef SILT_HAS_COLLIDERS
    if (row >= 0) {
        return silt_transform_of(SILT_COLLIDERS, row);
    }
#endif
    return SILT_IDENTITY;
}

// Restitution and friction: the surface's own where it has them.
vec2 silt_material(int row, vec2 fallback) {
    vec2 own = vec2(world.silt_wall_restitution, world.silt_wall_friction);
#ifdef SILT_HAS_COLLIDERS
    own = row < 0 ? own : silt_floats(SILT_COLLIDERS, row, 7).xy;
#endif
    return mix(own, fallback, lessThan(own, vec2(0.0)));
}

vec surface_velocity(Contact met, vec x) {
    vec v = vec(silt_velocity_at(silt_transform_hit(met.silt_row), silt_vec3(x), 0.0));
#ifdef SILT_HAS_DEFORMING
    v += met.silt_flow;
#endif
    return v;
}

float friction_of(Contact met, float fallback) { return silt_material(met.silt_row, vec2(fallback)).y; }

// The nearest closed wall within `reach`. Behind it, the distance is negative.
Contact nearest_wall(vec x, float reach) {
    Contact nearest = Contact(false, reach, vec(0.0), 0u, SILT_WALL SILT_ALSO(vec(0.0)));
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        vec2 gaps = vec2(x[axis] - world.domain_min[axis], world.domain_max[axis] - x[axis]);
        if (SILT_CLOSED[axis] && min(gaps.x, gaps.y) < nearest.distance) {
            nearest = Contact(true, min(gaps.x, gaps.y), vec(0.0), 0u, SILT_WALL SILT_ALSO(vec(0.0)));
            nearest.normal[axis] = gaps.x < gaps.y ? 1.0 : -1.0;
        }
    }
    return nearest;
}

// The first wall or collider on a straight path, with colliders where they end the step.
Contact sweep(vec x, vec travel, float r) {
    SiltHit hit = silt_sweep(silt_vec3(x), silt_vec3(travel), r, 0.0);
    return Contact(hit.row != SILT_NOTHING, hit.fraction, vec(hit.normal), silt_collider_id(hit.row), hit.row SILT_ALSO(vec(silt_hit_flow)));
}

// The nearest collider within `reach` at the end of the step. Inside a solid, or outside a
// container, the distance is negative and the normal points the way back.
Contact nearest_collider(vec x, float reach) {
    Contact nearest = Contact(false, reach, vec(0.0), 0u, SILT_NOTHING SILT_ALSO(vec(0.0)));
    silt_ask_about(silt_vec3(x), reach, true);
#ifdef SILT_HAS_COLLIDERS
    SiltRay ball = silt_ray(silt_vec3(x), vec3(0.0), vec3(reach));
    ball.inverse = vec3(1.0);
    int node = 0;
    int row = silt_next_collider(ball, 0.0, node);
    if (row >= 0) {
        do {
            SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
            vec3 p = silt_unrotate(transform.rotation, silt_vec3(x) - transform.origin);
            SiltGap gap = silt_gap(silt_shape_of(row), p, reach);
            if (gap.width < nearest.distance) {
                vec normal = vec(silt_rotate(transform.rotation, gap.normal));
                nearest = Contact(true, gap.width, normal, silt_collider_id(row), row
                              SILT_ALSO(vec(silt_rotate(transform.rotation, silt_flow_under(silt_shape_of(row), silt_nearest_triangle, gap, p)))));
            }
        } while ((row = silt_next_collider(ball, 0.0, node)) >= 0);
    }
#endif
    return nearest;
}

// Moves a sphere by `travel` in no time, sliding along whatever is in the way.
vec slide(vec x, vec travel, float r) {
#ifdef SILT_HAS_COLLIDERS
    for (int k = 0; k < 4 && travel != vec(0.0); k++) {
        SiltHit hit = silt_sweep(silt_vec3(x), silt_vec3(travel), r, 0.0);
        vec normal = vec(hit.normal);
        x += hit.fraction * travel + hit.depth * normal;
        travel = (1.0 - hit.fraction) * (travel - dot(travel, normal) * normal);
    }
    return inside_walls(x, r);
#else
    silt_ask_about(silt_vec3(x), length(travel) + r, false);
    return inside_walls(x + travel, r);
#endif
}

// Moves a sphere out of the colliders that it overlaps at the end of the step. Only one whose
// centre is buried is taken through a surface.
vec push_out(vec x, float r) {
    silt_ask_about(silt_vec3(x), r, true);
#ifdef SILT_HAS_COLLIDERS
    float slop = silt_slop(silt_vec3(x), r);
    r = max(r, 4.0 * slop);
    for (int k = 0; k < 4; k++) {
        Contact nearest = nearest_collider(x, r - 0.125 * slop);
        if (!nearest.found) {
            break;
        }
        if (nearest.distance < 0.0) {
            x += (slop - nearest.distance) * nearest.normal;
            nearest.distance = slop;
        }
        x = slide(x, (r - nearest.distance) * nearest.normal, r);
    }
#endif
    return x;
}

// Carries a point through the step as if fixed to a wall (0) or collider, and gives its velocity.
// Returns false if that collider is gone.
bool ride(uint collider, inout vec x, inout vec v) {
    SiltTransform transform = SILT_IDENTITY;
    int row = -1;
#ifdef SILT_HAS_COLLIDERS
    row = silt_find_row(SILT_COLLIDERS, collider);
    if (row >= 0) {
        transform = silt_transform_of(SILT_COLLIDERS, row);
    }
#endif
    if (collider != 0u && row < 0) {
        silt_ask_about(vec3(0.0), SILT_EVERYWHERE, false);
        return false;
    }
    v = vec(silt_velocity_at(transform, silt_vec3(x), world.dt));
#if defined(SILT_HAS_DEFORMING) && defined(SILT_HAS_COLLIDERS)
    if (row >= 0 && silt_shape_of(row).deforms) {
        vec3 p = silt_unrotate(transform.rotation, silt_vec3(x + v * world.dt) - transform.origin);
        vec3 moved = silt_follow_surface(silt_before(silt_shape_of(row), world.dt), p, world.dt) - p;
        v += vec(silt_rotate(transform.rotation, moved)) / world.dt;
    }
#endif
    x += v * world.dt;
    return true;
}
