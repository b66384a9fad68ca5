// Distances to shapes, in a collider's own frame. That frame is turned and moved but never scaled,
// so a sphere stays a sphere in it: a mesh's triangles are scaled up to it, and only the boxes of
// its hierarchy are met in the mesh's own space. In 2D, z is 0 and a triangle is an edge.

const int SILT_ROUNDED_BOX = 0; // which is also a box, a capsule and a sphere
const int SILT_PLANE = 1;
const int SILT_MESH = 2;
const int SILT_CYLINDER = 3; // along y, in 3D alone

struct SiltShape {
    vec3 size;
    float rounding;
    int kind;
    int side; // 1 solid, -1 container, 0 hollow
    int at;   // of a mesh, in the geometry
    int triangles;
#ifdef SILT_HAS_DEFORMING
    float ago; // a mesh that deforms is taken this long before the frame ends
    bool deforms;
#endif
};

// A further argument or member, which only a scene with a deforming mesh pays for.
#ifdef SILT_HAS_DEFORMING
#define SILT_ALSO(more) , more
#else
#define SILT_ALSO(more)
#endif

// From a surface to a point.
struct SiltGap {
    vec3 normal;
    float width;
    bool flat_there; // the nearest point is not on an edge or corner of a triangle
};

float silt_max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Signed: negative inside. A cylinder is a rectangle in the plane through its axis and p.
SiltGap silt_convex_gap(SiltShape shape, vec3 p) {
    if (shape.kind == SILT_PLANE) {
        return SiltGap(vec3(0.0, 1.0, 0.0), p.y, true);
    }
    bool cylinder = DIMENSIONS == 3 && shape.kind == SILT_CYLINDER;
    vec3 outward = vec3(p.x, 0.0, p.z);
    p.x = cylinder ? length(outward) : p.x;
    vec3 beyond = abs(p) - shape.size;
    beyond.z = DIMENSIONS == 2 || cylinder ? -1e30 : beyond.z;
    float most = silt_max_component(beyond);
    vec3 outside = max(beyond, 0.0);
    float width = length(outside);
    vec3 face = beyond.y == most ? vec3(0, 1, 0) : beyond.x == most ? vec3(1, 0, 0) : vec3(0, 0, 1);
    vec3 normal = (width > 0.0 ? outside / width : face) * (2.0 * step(0.0, p) - 1.0);
    normal = cylinder && p.x > 1e-18 ? vec3(0.0, normal.y, 0.0) + outward * (normal.x / p.x) : normal;
    return SiltGap(normal, width + min(most, 0.0) - shape.rounding, true);
}

// A segment from p that is thickened by `margin` along each axis.
struct SiltRay {
    vec3 p;
    vec3 inverse;
    vec3 margin;
};

SiltRay silt_ray(vec3 p, vec3 d, vec3 margin) {
    vec3 safe = mix(d, vec3(1e-20), lessThan(abs(d), vec3(1e-20)));
    return SiltRay(p, 1.0 / safe, margin + 1e-6 * (abs(p) + abs(d)));
}

bool silt_ray_meets(SiltRay ray, float end, uvec4 low, uvec4 high) {
    vec3 a = (uintBitsToFloat(low.xyz) - ray.margin - ray.p) * ray.inverse;
    vec3 b = (uintBitsToFloat(high.xyz) + ray.margin - ray.p) * ray.inverse;
    a.z = DIMENSIONS == 2 ? -1e30 : a.z;
    b.z = DIMENSIONS == 2 ? 1e30 : b.z;
    return max(silt_max_component(min(a, b)), 0.0) <= min(-silt_max_component(-max(a, b)), end);
}

#ifdef SILT_HAS_MESHES
struct SiltTriangle {
    vec3 a, b, c;
};

int silt_corners_at(int at, int triangles) { return at + 4 * triangles - 2; }

SiltTriangle silt_three_from(int first, vec3 scale) {
    return SiltTriangle(scale * uintBitsToFloat(silt_geometry(first).xyz),
                        scale * uintBitsToFloat(silt_geometry(first + 1).xyz),
                        scale * uintBitsToFloat(silt_geometry(first + 2).xyz));
}

#ifdef SILT_HAS_DEFORMING
int silt_nearest_triangle = -1; // that silt_mesh_gap last found

SiltTriangle silt_corner_velocities(SiltShape shape, int index, vec3 scale) {
    SiltTriangle v = SiltTriangle(vec3(0.0), vec3(0.0), vec3(0.0));
    if (shape.deforms) {
        int shares = silt_corners_at(shape.at, shape.triangles) + 3 * shape.triangles;
        v = silt_three_from(shares + (shape.triangles + 3) / 4 + 3 * index, scale);
    }
    return v;
}

SiltTriangle silt_moved(SiltTriangle t, SiltTriangle v, float time) {
    return SiltTriangle(t.a + time * v.a, t.b + time * v.b, t.c + time * v.c);
}
#endif

SiltTriangle silt_triangle_of(SiltShape shape, int index, vec3 scale) {
    SiltTriangle t = silt_three_from(silt_corners_at(shape.at, shape.triangles) + 3 * index, scale);
#ifdef SILT_HAS_DEFORMING
    t = silt_moved(t, silt_corner_velocities(shape, index, scale), -shape.ago);
#endif
    return t;
}

// From the nearest point of an edge to a point, given as seen from the edge's start.
vec3 silt_off_edge(vec3 edge, vec3 p) {
    return p - edge * clamp(dot(p, edge) / max(dot(edge, edge), 1e-36), 0.0, 1.0);
}

vec3 silt_shorter(vec3 a, vec3 b) { return dot(a, a) <= dot(b, b) ? a : b; }

// Unsigned. A triangle with no area is just its edges.
SiltGap silt_triangle_gap(SiltTriangle t, vec3 p) {
    vec3 ab = t.b - t.a;
    vec3 ap = p - t.a;
    vec3 off = silt_off_edge(ab, ap);
#if DIMENSIONS == 2
    vec3 normal = vec3(ab.y, -ab.x, 0.0);
    bool over = dot(ap, ab) > 0.0 && dot(p - t.b, ab) < 0.0;
#else
    vec3 bc = t.c - t.b;
    vec3 ca = t.a - t.c;
    off = silt_shorter(off, silt_shorter(silt_off_edge(bc, p - t.b), silt_off_edge(ca, p - t.c)));
    vec3 normal = cross(ca, ab);
    bool over = dot(normal, normal) > max(1e-8 * dot(ab, ab) * dot(ca, ca), 1e-36) &&
                dot(cross(ab, ap), normal) >= 0.0 && dot(cross(bc, p - t.b), normal) >= 0.0 &&
                dot(cross(ca, p - t.c), normal) >= 0.0;
#endif
    normal = dot(normal, normal) > 1e-36 ? normalize(normal) : vec3(0.0, 1.0, 0.0);
    float height = dot(ap, normal);
    float width = length(off);
    if (over) {
        return SiltGap(height < 0.0 ? -normal : normal, abs(height), true);
    }
    return SiltGap(width > 0.0 ? off / width : normal, width, false);
}

// Walks on from `node` to the next triangle whose box the ray meets before `end`; -1 at the last.
// There is no stack, so no depth of tree can overflow one.
int silt_next_triangle(SiltShape shape, SiltRay ray, float end, inout int node) {
    int found = -1;
    while (found < 0 && node < 2 * shape.triangles - 1) {
        uvec4 low = silt_geometry(shape.at + 2 * node);
        uvec4 high = silt_geometry(shape.at + 2 * node + 1);
        bool met = silt_ray_meets(ray, end, low, high);
        node = met ? node + 1 : int(low.w);
        found = met ? int(high.w) : -1;
    }
    return found;
}

// The nearest triangle, if there is one within `reach`. Otherwise the width is `reach`.
SiltGap silt_mesh_gap(SiltShape shape, vec3 p, float reach) {
    SiltGap nearest = SiltGap(vec3(0.0), reach, false);
    for (int node = 0;;) {
        SiltRay ball = silt_ray(p / shape.size, vec3(0.0), nearest.width / abs(shape.size));
        ball.inverse = vec3(1.0);
        int index = silt_next_triangle(shape, ball, 0.0, node);
        if (index < 0) {
            break;
        }
        SiltGap gap = silt_triangle_gap(silt_triangle_of(shape, index, shape.size), p);
        if (gap.width < nearest.width) {
            nearest = gap;
#ifdef SILT_HAS_DEFORMING
            silt_nearest_triangle = index;
#endif
        }
    }
    return nearest;
}

// Moller and Trumbore 1997, for a ray without end.
bool silt_ray_crosses(SiltTriangle t, vec3 p, vec3 d) {
    vec3 ab = t.b - t.a;
    vec3 ac = DIMENSIONS == 2 ? vec3(0.0, 0.0, 1.0) : t.c - t.a;
    vec3 h = cross(d, ac);
    vec3 q = cross(p - t.a, ab);
    float scale = dot(ab, h);
    vec3 uvt = sign(scale) * vec3(dot(p - t.a, h), dot(d, q), dot(ac, q));
    return uvt.x >= 0.0 && uvt.y >= 0.0 && uvt.x + uvt.y < abs(scale) && uvt.z > 0.0;
}

// Whether p is where a closed mesh forbids: by the parity of a ray's crossings. A ray through an
// edge may miscount, so three must agree before a particle is moved for it.
bool silt_is_buried(SiltShape shape, vec3 p) {
    bool buried = shape.side != 0;
    vec3 d = vec3(0.5377, 0.7639, 0.3568);
    for (int tries = 0; tries < 3 && buried; tries++) {
        vec3 aim = vec3(d.xy, DIMENSIONS == 2 ? 0.0 : d.z);
        SiltRay ray = silt_ray(p / shape.size, aim, vec3(0.0));
        bool inside = false;
        for (int node = 0, index = 0; (index = silt_next_triangle(shape, ray, 1e30, node)) >= 0;) {
            SiltTriangle t = silt_triangle_of(shape, index, vec3(1.0));
            inside = inside != silt_ray_crosses(t, ray.p, aim);
        }
        buried = inside == (shape.side > 0);
        d = vec3(-d.y, d.z, d.x);
    }
    return buried;
}
#endif

// WebGL has no ?: for structs.
SiltGap silt_reversed(SiltGap gap, bool reverse) {
    if (reverse) {
        gap = SiltGap(-gap.normal, -gap.width, true);
    }
    return gap;
}

// From the shape to p, along the way out: the width is negative where p is buried. It may be any
// width of `reach` or more if that is so.
SiltGap silt_gap(SiltShape shape, vec3 p, float reach) {
#ifdef SILT_HAS_MESHES
    if (shape.kind == SILT_MESH) {
        bool buried = silt_is_buried(shape, p);
        SiltGap gap = silt_mesh_gap(shape, p, buried ? 1e18 : reach);
        // On the surface itself, either normal will do: the next call sees which side it led to.
        return silt_reversed(gap, buried);
    }
#endif
    SiltGap gap = silt_convex_gap(shape, p);
    bool within = shape.side < 0 || (shape.side == 0 && gap.width < 0.0);
    return silt_reversed(gap, within);
}
