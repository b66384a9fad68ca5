// Where a moving sphere first meets a closed wall or a collider.
//
// A collider is met in its own frame, along the straight line from where the sphere is in that
// frame now to where it will be in it at the end of the step. However the collider moves, each
// path there starts where the last one ended, so nothing can pass through.

const int SILT_NOTHING = -2; // in place of a collider's row
const int SILT_WALL = -1;

struct SiltHit {
    float fraction; // of the path
    vec3 normal;
    float depth; // how far the sphere has to be moved back along the normal
    int row;
};

// Set by a sweep that starts in, or perhaps in, a collider.
bool silt_overlapping = false;

#ifdef SILT_HAS_DEFORMING
// What deformation adds to the velocity of the surface, where the last sweep met it.
vec3 silt_hit_flow = vec3(0.0);
#endif

// The overlap that is let pass: far above rounding, and far below what can be seen.
float silt_slop(vec3 x, float r) { return max(r / 128.0, 8e-6 * silt_max_component(abs(x))); }

const float SILT_EVERYWHERE = 1e18;

#ifdef SILT_SKIPS_COLLIDERS
vec4 silt_asked = vec4(0.0);
vec4 silt_swept_from = vec4(0.0); // w is 1 if one sweep from here is all that has been asked

// That ball in two words: its radius; its centre, in radii from where the particle began; and whether only the path
// from there through its centre matters.
uvec2 silt_pack_ball(vec4 place) {
    vec3 offset = silt_asked.xyz - silt_vec3(vec(place));
    float radius = 1.01 * max(abs(silt_asked.w), silt_max_component(abs(offset)));
    bool is_path = silt_swept_from == vec4(silt_vec3(vec(place)), 1.0);
    return uvec2(floatBitsToUint(sign(silt_asked.w) * radius), packSnorm4x8(vec4(offset / max(radius, 1e-30), is_path)));
}
#endif

// Where colliders are left out, this notes a ball that holds all the space in which one would have mattered. Its
// radius is negative if it also matters whether the ball is buried in a mesh.
void silt_ask_about(vec3 x, float reach, bool buried) {
#ifdef SILT_SKIPS_COLLIDERS
    vec3 centre = silt_asked.w == 0.0 ? x : silt_asked.xyz;
    float radius = max(abs(silt_asked.w), distance(centre, x) + max(reach, 0.0) + 6.0 * silt_slop(x, reach));
    silt_asked = vec4(centre, buried || silt_asked.w < 0.0 ? -radius : radius);
    silt_swept_from.w = 0.0;
#endif
}

void silt_ask_about_path(vec3 x, vec3 travel, float r) {
#ifdef SILT_SKIPS_COLLIDERS
    bool is_first = silt_asked.w == 0.0;
    silt_ask_about(x + 0.5 * travel, 0.5 * length(travel) + r, world.silt_check_buried);
    silt_swept_from = vec4(x, is_first);
#endif
}

#ifdef SILT_HAS_COLLIDERS
SiltShape silt_shape_of(int row) {
    vec4 size = silt_floats(SILT_COLLIDERS, row, 4);
    ivec4 kind = ivec4(silt_words(SILT_COLLIDERS, row, 5));
    return SiltShape(size.xyz, size.w, kind.x, kind.y, kind.z, kind.w
                     SILT_ALSO(silt_floats(SILT_COLLIDERS, row, 9).x) SILT_ALSO(silt_words(SILT_COLLIDERS, row, 9).y != 0u));
}

// A few simple shapes are quicker to test directly, and without branching.
#ifdef SILT_HAS_MESHES
#define SILT_FEW_COLLIDERS false
#else
#define SILT_FEW_COLLIDERS (SILT_COLLIDERS.y <= 4)
#endif

bool silt_has_colliders_left(int node) { return node < (SILT_FEW_COLLIDERS ? SILT_COLLIDERS.y : SILT_NODES.y); }

// The broad phase: as silt_next_triangle, over the colliders' bounds.
int silt_next_collider(SiltRay ray, float end, inout int node) {
    if (SILT_FEW_COLLIDERS) {
        return node < SILT_COLLIDERS.y ? node++ : -1;
    }
    int found = -1;
    while (found < 0 && node < SILT_NODES.y) {
        uvec4 low = silt_words(SILT_NODES, node, 0);
        uvec4 high = silt_words(SILT_NODES, node, 1);
        bool met = silt_ray_meets(ray, end, low, high);
        node = met ? node + 1 : int(low.w);
        found = met ? int(high.w) : -1;
    }
    return found;
}

struct SiltPath {
    vec3 p, d;
    float r, slop;
    float noise; // an approach slower than this is rounding
};

const int SILT_NEWTON_STEPS = 40;

// One step of Newton's method on the distance to a convex shape. That distance is convex along the
// path, so no step passes the surface. Returns whether to go on.
//
// Edges are set back by the slop, so that a sphere sliding over a flat mesh does not trip on them.
bool silt_approach(SiltGap gap, SiltPath path, inout float t, inout SiltHit hit) {
    float clearance = gap.width - path.r + (gap.flat_there ? 0.0 : path.slop);
    float rate = -dot(gap.normal, path.d);
    silt_overlapping = silt_overlapping || clearance < -0.25 * path.slop;
    if (rate <= path.noise) {
        return false;
    }
    if (clearance <= 0.125 * path.slop) {
        hit = SiltHit(t, gap.normal, 0.0, 0);
        return false;
    }
    t += clearance / rate;
    return t < hit.fraction;
}

#ifdef SILT_HAS_DEFORMING
// The distance to a triangle that deforms is not convex, so each of Newton's steps is cut to one that is sure to
// keep three quarters of it, or of the radius. A path that runs out of steps ends there, as if it had met the triangle.
void silt_sweep_triangle(SiltShape shape, int index, SiltPath path, float left, inout SiltHit hit, inout vec3 flow) {
    SiltTriangle v = silt_corner_velocities(shape, index, shape.size);
    SiltTriangle start = silt_triangle_of(silt_before(shape, left), index, shape.size);
    SiltTriangle closing = SiltTriangle(left * v.a - path.d, left * v.b - path.d, left * v.c - path.d);
    float t = 0.0;
    for (int k = 1; t < hit.fraction; k++) {
        SiltTriangle now = silt_moved(start, v, t * left);
        vec3 p = path.p + t * path.d;
        SiltGap gap = silt_triangle_gap(now, p);
        vec3 own = silt_blend(v, silt_weights(now, p - gap.width * gap.normal));
        float clearance = gap.width - path.r + (gap.flat_there ? 0.0 : path.slop);
        float rate = dot(gap.normal, left * own - path.d);
        bool nears = rate > path.noise + 4e-6 * left * length(own);
        silt_overlapping = silt_overlapping || clearance < -0.25 * path.slop;
        if ((nears && clearance <= 0.125 * path.slop) || k == SILT_NEWTON_STEPS) {
            hit = SiltHit(t, gap.normal, 0.0, 0);
            flow = own;
        }
        float room = max(gap.width - 0.75 * min(gap.width, path.r), 0.01 * path.slop);
        t += min(silt_safe_time(now, closing, p, gap, rate, room), nears ? max(clearance, 0.0) / rate : 1.0);
    }
}
#endif

#ifdef SILT_HAS_MESHES
void silt_sweep_mesh(SiltShape shape, SiltPath path, inout SiltHit hit SILT_ALSO(float left) SILT_ALSO(inout vec3 flow)) {
    SiltRay ray =
        silt_ray(path.p / shape.size, path.d / shape.size, (path.r + path.slop) / abs(shape.size));
    for (int node = 0, index = 0; (index = silt_next_triangle(shape, ray, hit.fraction, node)) >= 0;) {
#ifdef SILT_HAS_DEFORMING
        silt_sweep_triangle(shape, index, path, left, hit, flow);
#else
        SiltTriangle triangle = silt_triangle_of(shape, index, shape.size);
        float t = 0.0;
        bool going = true;
        for (int k = 0; going && k < SILT_NEWTON_STEPS; k++) {
            going = silt_approach(silt_triangle_gap(triangle, path.p + t * path.d), path, t, hit);
        }
#endif
    }
#ifdef SILT_BIRTH
    silt_overlapping = silt_overlapping || shape.side != 0;
#else
    silt_overlapping = silt_overlapping || (shape.side != 0 && world.silt_check_buried);
#endif
}
#endif

// From inside a convex shape, Newton's method runs back from the end of the path.
void silt_sweep_within(SiltShape shape, SiltPath path, SiltGap start, inout SiltHit hit) {
    float tolerance = 0.125 * path.slop;
    bool touching = start.width + path.r >= -tolerance;
    silt_overlapping = silt_overlapping || start.width + path.r > 2.0 * tolerance;
    if (touching && dot(start.normal, path.d) > path.noise) {
        hit = SiltHit(0.0, -start.normal, 0.0, 0);
        return;
    }
    // Along a curved wall every chord leaves at once. It is followed for a tenth of a radian, and
    // the sphere is then put back.
    float least = touching ? 0.1 * shape.rounding / max(length(path.d), 1e-30) : 0.0;
    float t = hit.fraction;
    for (int k = 0; k < SILT_NEWTON_STEPS; k++) {
        SiltGap gap = silt_convex_gap(shape, path.p + t * path.d);
        float depth = gap.width + path.r;
        float rate = dot(gap.normal, path.d);
        if (k == 0 && (depth <= tolerance || rate <= path.noise)) {
            break;
        }
        if (rate > 0.0) {
            hit = SiltHit(t, -gap.normal, max(depth, 0.0), 0);
        }
        if (depth <= tolerance || t <= least || rate <= 0.0) {
            break;
        }
        t = max(t - depth / rate, least);
    }
}

// The inside of a cylinder is that of both a slab and a tube. Any other shape is its only part.
SiltShape silt_part_of(SiltShape shape, int part) {
    if (DIMENSIONS == 3 && shape.kind == SILT_CYLINDER) {
        shape.kind = SILT_ROUNDED_BOX;
        shape.rounding = part == 0 ? 0.0 : shape.size.x;
        shape.size = part == 0 ? vec3(1e18, shape.size.y, 1e18) : vec3(0.0, 1e18, 0.0);
    }
    return shape;
}

void silt_sweep_convex(SiltShape shape, SiltPath path, inout SiltHit hit) {
    SiltGap gap = silt_convex_gap(shape, path.p);
    if (shape.side < 0 || (shape.side == 0 && gap.width < 0.0)) {
        int part = 0;
        do {
            SiltShape wall = silt_part_of(shape, part);
            silt_sweep_within(wall, path, silt_convex_gap(wall, path.p), hit);
        } while (DIMENSIONS == 3 && shape.kind == SILT_CYLINDER && ++part < 2);
        return;
    }
    float t = 0.0;
    for (int k = 0; k < SILT_NEWTON_STEPS && silt_approach(gap, path, t, hit); k++) {
        gap = silt_convex_gap(shape, path.p + t * path.d);
    }
}
#endif

// Sweeps a sphere from x by `travel`, over the time that is left of the step. With no time left,
// colliders stand still. The normal is as the collider lies at the end of the step.
SiltHit silt_sweep(vec3 x, vec3 travel, float r, float left) {
    SiltHit first = SiltHit(1.0, vec3(0.0), 0.0, SILT_NOTHING);
    silt_ask_about_path(x, travel, r);
#ifdef SILT_HAS_DEFORMING
    silt_hit_flow = vec3(0.0);
#endif
    vec end = vec(x + travel);
    vec kept = inside_walls(end, r);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        if (SILT_CLOSED[axis] && (end[axis] - kept[axis]) * travel[axis] > 0.0) {
            float fraction = max((kept[axis] - x[axis]) / travel[axis], 0.0);
            if (fraction <= first.fraction) {
                first = SiltHit(fraction, vec3(0.0), 0.0, SILT_WALL);
                first.normal[axis] = -sign(travel[axis]);
            }
        }
    }
#ifdef SILT_HAS_COLLIDERS
    float slop = silt_slop(x, r);
    r = max(r, 4.0 * slop); // a sphere too small for floats to hold it off a surface
    SiltRay ray = silt_ray(x, travel, vec3(r + slop));
    for (int node = 0, row = 0; (row = silt_next_collider(ray, first.fraction, node)) >= 0;) {
        SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
        SiltShape shape = silt_shape_of(row);
        vec3 carried = silt_velocity_at(transform, x, left) * left;
        SiltPath path = SiltPath(silt_unrotate(transform.rotation, x - transform.origin + carried),
                                 silt_unrotate(transform.rotation, travel - carried), r, slop,
                                 2e-6 * (length(travel) + length(carried)) + 1e-6 * r);
        SiltHit hit = SiltHit(first.fraction, vec3(0.0), 0.0, SILT_NOTHING);
#ifdef SILT_HAS_DEFORMING
        vec3 flow = vec3(0.0);
#endif
        if (shape.kind != SILT_MESH) {
            silt_sweep_convex(shape, path, hit);
        }
#ifdef SILT_HAS_MESHES
        if (shape.kind == SILT_MESH) {
            silt_sweep_mesh(shape, path, hit SILT_ALSO(left) SILT_ALSO(flow));
        }
#endif
        if (hit.row != SILT_NOTHING) {
            first = SiltHit(hit.fraction, normalize(silt_rotate(transform.rotation, hit.normal)), hit.depth, row);
#ifdef SILT_HAS_DEFORMING
            silt_hit_flow = silt_rotate(transform.rotation, flow);
#endif
        }
    }
#endif
    return first;
}
