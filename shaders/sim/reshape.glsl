// Takes particles out of the way of a collider whose shape has changed, each to the side of the
// surface that it was on. Nothing is known of how the two shapes' points correspond. But a surface
// that has passed a point is crossed once more by the rays ahead of it, and once less by those behind.

#define SILT_ROW silt_args.x
#define SILT_REACH intBitsToFloat(silt_args.y) // of both shapes, from the collider's origin

const int SILT_RAYS = 8;

// Ray k + 4 is opposite to ray k. None is along an axis or a diagonal, where edges tend to lie.
vec3 silt_aim(int k) {
#if DIMENSIONS == 2
    float angle = 0.37 + 0.7853982 * float(k & 3);
    vec3 aim = vec3(cos(angle), sin(angle), 0.0);
#else
    vec3 aim = normalize(vec3((k & 1) == 0 ? 0.53 : -0.59, 0.61, (k & 2) == 0 ? 0.57 : -0.51));
#endif
    return k < 4 ? aim : -aim;
}

// How often a ray crosses a surface, and how far along it first does so, twice. Of a shape that is
// no mesh only the count's parity is right.
int silt_crossings(SiltShape shape, vec3 p, vec3 aim, out vec2 first) {
    first = vec2(1e30);
#ifdef SILT_HAS_MESHES
    if (shape.kind == SILT_MESH) {
        int count = 0;
        SiltRay ray = silt_ray(p / shape.size, aim / shape.size, vec3(0.0));
        for (int node = 0, index = 0; (index = silt_next_triangle(shape, ray, 1e30, node)) >= 0;) {
            SiltTriangle t = silt_triangle_of(shape, index, shape.size);
            if (silt_ray_crosses(t, p, aim)) {
                vec3 normal = cross(t.b - t.a, DIMENSIONS == 2 ? vec3(0.0, 0.0, 1.0) : t.c - t.a);
                float along = dot(t.a - p, normal) / dot(aim, normal);
                first = vec2(min(first.x, along), min(first.y, max(first.x, along)));
                count++;
            }
        }
        return count;
    }
#endif
    return int(shape.kind == SILT_PLANE ? p.y * aim.y < 0.0 : silt_convex_gap(shape, p).width < 0.0);
}

// Whether p is in the space between two surfaces. A ray may leave by the gap between the rims of
// open ones, so they vote.
bool silt_is_between(SiltShape before, SiltShape after, vec3 p) {
    int odd = 0;
    vec2 unused;
    for (int k = 0; k < SILT_RAYS && k - odd < SILT_RAYS / 2; k++) {
        odd += (silt_crossings(before, p, silt_aim(k), unused) + silt_crossings(after, p, silt_aim(k), unused)) & 1;
    }
    return odd > SILT_RAYS / 2;
}

// A surface of no thickness is crossed where it is nearest. A closed wall may send the particle
// back, a little further along.
vec3 silt_follow_surface(SiltShape before, SiltShape after, SiltTransform transform, vec3 p, float r) {
    for (int k = 0; k < 8 && silt_is_between(before, after, p); k++) {
        SiltGap gap = silt_gap(after, p, 1e18);
        vec3 x = transform.origin + silt_rotate(transform.rotation, p - (gap.width + r) * gap.normal);
        p = silt_unrotate(transform.rotation, silt_vec3(inside_walls(vec(x), r)) - transform.origin);
    }
    return p;
}

#ifdef SILT_HAS_MESHES
// A thin part of a solid mesh may have passed p altogether, or so far that the nearest way out is at
// its back. One line through p could be misled by a bump that it grazes, so two must agree.
vec3 silt_follow_solid(SiltShape before, SiltShape after, vec3 p, float r) {
    bool buried = silt_is_buried(after, p);
    int gained[SILT_RAYS];
    float exits[SILT_RAYS];
    for (int k = 0; k < SILT_RAYS; k++) {
        vec2 first;
        gained[k] = -silt_crossings(before, p, silt_aim(k), first);
        gained[k] += silt_crossings(after, p, silt_aim(k), first);
        exits[k] = buried ? first.x : first.y;
    }
    int lines = 0;
    vec4 nearest = vec4(1e30);
    for (int k = 0; k < SILT_RAYS; k++) {
        if (gained[k] > 0 && gained[k ^ 4] < 0 && exits[k] < 1e30) {
            lines++;
            nearest = exits[k] < nearest.w ? vec4(silt_aim(k), exits[k]) : nearest;
        }
    }
    if (lines < 2) {
        return p;
    }
    vec3 beyond = (nearest.w + 0.25 * r) * nearest.xyz;
    vec3 normal = silt_mesh_gap(after, p + beyond, r).normal;
    if (buried && dot(silt_gap(after, p, r).normal, normal) >= 0.0) {
        return p; // the nearest way out will do
    }
    vec3 straight = p + dot(beyond, normal) * normal;
    return dot(beyond, normal) <= 0.0 || silt_is_buried(after, straight) ? p + beyond : straight;
}
#endif

vec silt_displace(vec x, float r) {
    SiltTransform transform = silt_transform_of(SILT_COLLIDERS, SILT_ROW);
    vec4 size = uintBitsToFloat(silt_before(0));
    ivec4 kind = ivec4(silt_before(1));
    SiltShape before = SiltShape(size.xyz, size.w, kind.x, kind.y, kind.z, kind.w);
    SiltShape after = silt_shape_of(SILT_ROW);
    vec3 start = silt_unrotate(transform.rotation, silt_vec3(x) - transform.origin);
    vec3 p = start;
    if (length(p) > SILT_REACH + r) {
        return x;
    }
    if (after.side == 0) {
        p = silt_follow_surface(before, after, transform, p, r);
    }
#ifdef SILT_HAS_MESHES
    if (after.side != 0 && before.side == after.side && before.kind == SILT_MESH && after.kind == SILT_MESH) {
        p = silt_follow_solid(before, after, p, r);
    }
#endif
    // What was deep in it already is where its solver lets it be.
    bool in_the_way = p != start || silt_gap(after, p, r).width < r - silt_slop(silt_vec3(x), r);
    if (!in_the_way || silt_gap(before, start, r).width < 0.0) {
        return x;
    }
    return push_out(x + vec(silt_rotate(transform.rotation, p - start)), r);
}

void silt_run(int i) {
    silt_load(i);
    silt_moved = 0.0;
    if (alive(i) && !silt_is_pinned(i)) {
        vec x = silt_displace(position(i), radius(i));
        silt_moved = distance(x, position(i));
        set_position(x);
        silt_apply_walls(silt_out0);
        SILT_GUARD_LOOPS
    }
}
